//! Walking a list one item at a time, so that two can be merged.

use core::{cell::Ref, fmt, slice};

use crate::{Entry, List, Outcome, Rank, Rules, index::Rows, settle::Settle};

/// One walk over the items that a list had when it began. The list settles as the last one ends.
pub struct Pass<'a, R: Rules> {
    // The borrow must end before the list settles.
    entries: Ref<'a, [Entry<R::Item>]>,
    list: Settle<'a, R>,
    next: usize,
    /// The order to call in, if the entries are out of date and cannot be rearranged.
    rows: Option<Rows>,
}

impl<R: Rules> List<R> {
    /// Begins a walk.
    #[inline]
    pub fn pass(&self) -> Pass<'_, R> {
        let rows = if self.is_changed.get() { self.catch_up() } else { None };
        let entries = self.entries();
        Pass { entries, list: self.settle_after(), next: 0, rows }
    }
}

impl<R: Rules> Pass<'_, R> {
    /// The rank of the next item, if there is one.
    #[inline]
    pub fn next_rank(&self) -> Option<Rank> {
        match &self.rows {
            None => self.entries.get(self.next).map(Entry::rank),
            Some(rows) => rows.get(self.next).map(|(rank, _)| *rank),
        }
    }

    /// Passes over the next item.
    #[inline]
    pub fn skip(&mut self) {
        self.next += 1;
    }

    /// Calls the next item, which there must be. Returns whether it consumed the value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn call_next(&mut self, call: impl FnMut(&R::Item) -> Outcome) -> bool {
        let (list, waiting);
        let position = self.rows.as_ref().map_or(self.next, |rows| rows[self.next].1 as usize);
        (list, self.next) = (self.list.0, self.next + 1);
        let entry = match self.entries.get(position) {
            Some(entry) => entry,
            None => {
                waiting = list.room.get(position).expect("entries stay during a pass");
                &waiting
            }
        };
        list.walk(slice::from_ref(entry), call)
    }
}

impl<R: Rules> Drop for Pass<'_, R> {
    #[inline]
    fn drop(&mut self) {
        if let Some(rows) = self.rows.take() {
            self.list.0.index().borrow_mut().give_back(rows);
        }
    }
}

impl<R: Rules> fmt::Debug for Pass<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pass").field("next_rank", &self.next_rank()).finish_non_exhaustive()
    }
}
