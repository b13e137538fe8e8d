//! Marking items as removed. Settling drops them.

use alloc::rc::Rc;
use core::{cell::Ref, iter, mem};

use crate::{
    Entry, Item, List, Rules,
    entry::{BLOCK, Mark, REMOVED},
};

/// Which of a list's items to remove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Which {
    /// Every one.
    All,
    /// Those whose owners are gone.
    Orphans,
    /// Those bound to the `Rc` whose contents are at this address.
    BoundTo(usize),
}

impl Which {
    /// Those bound to `owner`.
    pub fn bound_to<O: ?Sized>(owner: &Rc<O>) -> Self {
        Self::BoundTo(Rc::as_ptr(owner).addr())
    }

    #[inline]
    pub(crate) fn covers(self, entry: &Entry<impl Item>) -> bool {
        let owner = || entry.item()?.about().owner;
        match self {
            Self::All => true,
            Self::Orphans => owner().is_some_and(|owner| !owner.is_alive),
            Self::BoundTo(address) => owner().is_some_and(|owner| owner.address == address),
        }
    }
}

impl<R: Rules> List<R> {
    /// Removes and drops items.
    pub fn remove_all(&self, which: Which) {
        self.mark_removed(which);
        self.settle();
    }

    /// Removes items, and leaves dropping them to [`settle`](Self::settle). A `Drop` may call other
    /// lists, so a removal that spans several marks them all first.
    pub fn mark_removed(&self, which: Which) {
        let retire =
            |(_, entry): (usize, Ref<Entry<R::Item>>)| self.retire(&entry, !R::CALLS_REMOVED);
        if let (Which::BoundTo(address), Some(index)) = (which, self.index.get()) {
            let keys = iter::from_fn(|| index.borrow_mut().owners.pop(address as u64));
            return keys.filter_map(|key| self.find(key)).for_each(retire);
        }
        self.live().filter(|(_, entry)| which.covers(entry)).for_each(retire);
        if let Some(index) = self.index.get() {
            let mut owners = mem::take(&mut index.borrow_mut().owners);
            owners.sweep(self.len(), |_, key| self.find(*key).is_none());
            index.borrow_mut().owners = owners;
        }
    }

    /// The entries that have not been removed, each with its position.
    pub(crate) fn live(&self) -> impl Iterator<Item = (usize, Ref<'_, Entry<R::Item>>)> {
        (0..).map_while(|at| Some((at, self.room.get(at)?))).filter(|(_, entry)| entry.is_live())
    }

    /// Marks an entry as removed. If that is `at_once`, even the dispatches under way skip it.
    #[inline]
    pub(crate) fn retire(&self, entry: &Entry<R::Item>, at_once: bool) {
        if let Some(index) = self.index.get().filter(|_| entry.is_live()) {
            index.borrow_mut().remove(entry.slot);
        }
        self.set_mark(entry, entry.mark.get() | REMOVED | (BLOCK * Mark::from(at_once)));
        self.is_changed.set(true);
    }

    #[inline]
    pub(crate) fn set_mark(&self, entry: &Entry<R::Item>, mark: Mark) {
        let was_blocked = entry.mark.replace(mark) >= BLOCK;
        if let Some(item) = entry.item().filter(|_| was_blocked != entry.is_blocked()) {
            self.rules.on_switch(entry.slot, item, was_blocked);
        }
    }
}
