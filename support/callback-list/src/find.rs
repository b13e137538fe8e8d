//! From a key to its callback.

use core::cmp::Ordering;

use callback_core::Key;

use crate::{
    order,
    store::{Entry, Label, Place, Store},
};

impl Store {
    /// The callback with this key, unless it has been removed.
    #[inline]
    pub fn find(&self, key: Key) -> Option<Entry<'_>> {
        let moved = self.extras.get().and_then(|it| it.records.borrow().moved.get(&key).copied());
        self.find_rank(moved.unwrap_or(key))
    }

    /// [`find`](Self::find) for many keys, which is quicker where they are in calling order. `body`
    /// is also given how many neighbours in a run, from that one on, have been found.
    #[inline]
    pub fn find_each(&self, mut keys: &[Key], mut body: impl FnMut(&Entry, usize)) {
        let mut next: Option<Entry> = None;
        while let Some((key, rest)) = keys.split_first() {
            keys = rest;
            let guess = next.take().filter(|it| it.rank == *key && it.is_live());
            let Some(mut entry) = guess.or_else(|| self.find(*key)) else { continue };
            let more = entry.run.map_or(0, |run| {
                run.count_matches(entry.place.member + 1, entry.rank.priority, keys)
            });
            body(&entry, 1 + more);
            entry.place.member += more;
            (keys, next) = (&keys[more..], self.entry_after(&entry));
        }
    }

    #[inline]
    pub fn find_rank(&self, rank: Key) -> Option<Entry<'_>> {
        let sorted = self.end() - self.extras.get().map_or(0, |extras| extras.newcomers.get());
        let labels = &self.labels[..sorted];
        let after = labels.partition_point(|it| order::is_at_most(it.rank(), rank));
        let found = after.checked_sub(1).and_then(|at| self.find_at(at, &labels[at], rank));
        found.or_else(|| self.find_newcomer(sorted, rank))
    }

    #[inline(always)]
    fn find_at<'a>(&'a self, position: usize, label: &'a Label, rank: Key) -> Option<Entry<'a>> {
        let run = self.run(label.mark.get());
        let mut entry =
            Entry { place: Place::at(position), rank: label.rank(), mark: &label.mark, run };
        if let Some(run) = run {
            entry.place.member = run.count_before(rank.serial);
            let member = run.members.get(entry.place.member)?;
            (entry.rank.serial, entry.mark) = (member.serial, &member.mark);
        }
        (entry.rank == rank && entry.is_live()).then_some(entry)
    }

    /// Searches the newcomers, which are in the order that they came.
    #[inline(never)]
    fn find_newcomer(&self, mut low: usize, rank: Key) -> Option<Entry<'_>> {
        let mut high = self.end();
        while low < high {
            let middle = low.midpoint(high);
            let label = self.label(middle);
            match order::count(label.rank()).cmp(&order::count(rank)) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return self.find_at(middle, label, rank),
                Ordering::Greater => high = middle,
            }
        }
        None
    }
}
