use alloc::vec::Vec;
use core::iter;

use hashbrown::HashMap;

/// Sweeps come no closer together than this many insertions.
const SWEEP_AFTER: usize = 32;

/// Any number of values for each key, in one array, so that a new key does not allocate.
///
/// It is for values that go stale unseen. They are forgotten in bulk, when a sweep is due.
#[derive(Debug)]
pub struct MultiMap<T> {
    rows: Vec<Row<T>>,
    /// Each key's newest row.
    newest: HashMap<u64, usize>,
    /// How many rows have been added since the last sweep, and how many make the next one due.
    added: usize,
    allowance: usize,
}

#[derive(Debug)]
struct Row<T> {
    key: u64,
    value: Option<T>,
    earlier: Option<usize>,
}

impl<T> MultiMap<T> {
    /// Adds a value. Returns whether it is time to [`sweep`](Self::sweep).
    pub fn insert(&mut self, key: u64, value: T) -> bool {
        let earlier = self.newest.insert(key, self.rows.len());
        self.rows.push(Row { key, value: Some(value), earlier });
        self.added += 1;
        self.added >= self.allowance + SWEEP_AFTER
    }

    /// Takes the newest value of `key`.
    pub fn pop(&mut self, key: u64) -> Option<T> {
        let row = &mut self.rows[self.newest.remove(&key)?];
        if let Some(earlier) = row.earlier {
            self.newest.insert(key, earlier);
        }
        row.value.take()
    }

    /// The values of `key`, newest first.
    pub fn get(&self, key: u64) -> impl Iterator<Item = &T> {
        let row = |index: Option<usize>| self.rows.get(index?);
        let rows = iter::successors(row(self.newest.get(&key).copied()), move |it| row(it.earlier));
        rows.filter_map(|row| row.value.as_ref())
    }

    /// Gives back the memory of a large map that has no values left.
    pub fn release_if_empty(&mut self) {
        if self.newest.is_empty() && self.rows.capacity() > 8 * SWEEP_AFTER {
            *self = Self::default();
        }
    }

    /// Every value, oldest first.
    pub fn into_values(self) -> impl DoubleEndedIterator<Item = T> {
        self.rows.into_iter().filter_map(|row| row.value)
    }

    /// Drops the values that are stale. The next sweep is due after `cost` insertions, or as many as
    /// there are values left.
    pub fn sweep(&mut self, cost: usize, mut is_stale: impl FnMut(u64, &mut T) -> bool) {
        self.rows.retain_mut(|row| row.value.as_mut().is_some_and(|it| !is_stale(row.key, it)));
        self.newest.clear();
        for (index, row) in self.rows.iter_mut().enumerate() {
            row.earlier = self.newest.insert(row.key, index);
        }
        (self.added, self.allowance) = (0, cost.max(self.rows.len()));
    }
}

impl<T> Default for MultiMap<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), newest: HashMap::new(), added: 0, allowance: 0 }
    }
}
