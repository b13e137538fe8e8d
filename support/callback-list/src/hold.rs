//! Keeping positions still without a borrow, for a caller that walks any number of lists as one.

use core::{cell::Ref, ops::Range};

use crate::{Entry, List, Outcome, Rank, Rules};

impl<R: Rules> List<R> {
    /// Puts an idle list in order, and keeps it so until [`release`](Self::release). Returns how many
    /// entries it has. Those that are added meanwhile come after them.
    #[inline]
    pub fn hold(&self) -> usize {
        if self.is_changed.get() {
            let rows = self.catch_up();
            debug_assert!(rows.is_none(), "only an idle list can be held");
        }
        self.is_held.set(true);
        self.entries().len()
    }

    /// Ends a hold, and drops what was removed meanwhile.
    #[inline]
    pub fn release(&self) {
        let _settle = self.settle_after();
        self.is_held.set(false);
    }

    /// The entries of a held list.
    #[inline]
    pub fn entries(&self) -> Ref<'_, [Entry<R::Item>]> {
        Ref::map(self.room.entries.borrow(), |entries| &entries[..])
    }

    /// Replaces the slots of live items with their positions.
    #[inline]
    pub fn slots_to_positions(&self, slots: &mut [u32]) {
        let positions = &self.index().borrow().positions;
        slots.iter_mut().for_each(|slot| *slot = positions[*slot as usize]);
    }

    /// Calls those at `positions` of a held list that rank before `end`. Returns how many that was.
    #[inline(always)]
    pub fn call_before(
        &self,
        positions: Range<usize>,
        end: Rank,
        call: impl FnMut(&R::Item) -> Outcome,
    ) -> usize {
        let entries = &self.entries()[positions.clone()];
        let count = count_before(entries, end);
        self.walk(&entries[..count], positions.start, call);
        count
    }
}

/// Costs little if the answer is all of them, or a few.
#[inline]
fn count_before<T>(entries: &[Entry<T>], end: Rank) -> usize {
    if entries.last().is_none_or(|last| last.rank() < end) {
        return entries.len();
    }
    let mut most = 1;
    while entries.get(most).is_some_and(|entry| entry.rank() < end) {
        most *= 2;
    }
    entries[..most.min(entries.len())].partition_point(|entry| entry.rank() < end)
}
