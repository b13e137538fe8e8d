//! A list in the order of serial numbers, which a walk can rejoin after any change.

use alloc::vec::Vec;

/// Removal leaves a hole, until half the list is holes. Unlike a `BTreeMap`, it is small while it
/// is short, and a walk need not search at each step.
pub(crate) struct Sequence<T> {
    items: Vec<(u64, Option<T>)>,
    holes: usize,
}

impl<T> Default for Sequence<T> {
    fn default() -> Self {
        Self { items: Vec::new(), holes: 0 }
    }
}

impl<T> Sequence<T> {
    /// `serial` must be the highest so far.
    pub fn push(&mut self, serial: u64, item: T) {
        self.items.push((serial, Some(item)));
    }

    pub fn remove(&mut self, serial: u64) {
        let index = self.search(serial);
        self.items[index].1 = None;
        self.holes += 1;
        if self.holes * 2 > self.items.len() {
            self.items.retain(|(_, item)| item.is_some());
            self.holes = 0;
        }
    }

    /// The first item whose serial is at least `serial`, and the index after it. As the `guess`
    /// of a call for the very next serial, that saves a search unless the holes were closed since.
    #[inline(always)]
    pub fn first_from(&self, serial: u64, guess: usize) -> Option<(&T, usize)> {
        let mut index = match self.items.get(guess.wrapping_sub(1)) {
            Some(&(previous, _)) if previous + 1 == serial => guess,
            _ if serial == 0 => 0,
            _ => self.search(serial),
        };
        loop {
            let (_, item) = self.items.get(index)?;
            index += 1;
            if let Some(item) = item {
                return Some((item, index));
            }
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.items.iter().filter_map(|(_, item)| item.as_ref())
    }

    fn search(&self, serial: u64) -> usize {
        self.items.partition_point(|item| item.0 < serial)
    }
}
