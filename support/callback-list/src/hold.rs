//! Keeping positions still without a borrow, for a caller that walks any number of lists as one.

use core::cell::Ref;

use crate::{Entry, List, Rules};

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

    /// The entries that a hold or a pass covers, and perhaps some newcomers after them.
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
}
