//! Marking items as removed. Settling drops them.

use alloc::rc::Rc;
use core::{
    cell::{Ref, RefCell},
    iter, mem,
};

use crate::{
    Entry, Item, List, Owner, Rules,
    entry::{BLOCK, Mark, REMOVED},
    index::Index,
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
    pub(crate) fn covers(self, owner: impl FnOnce() -> Option<Owner>) -> bool {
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
        if R::HAS_OWNERS
            && let Some(index) = self.index.get()
        {
            return self.mark_removed_with_owners(which, index);
        }
        self.mark_each(which);
    }

    fn mark_each(&self, which: Which) {
        for (_, entry) in self.live() {
            if which.covers(|| Self::owner(&entry)) {
                self.retire(&entry, !R::CALLS_REMOVED);
            }
        }
    }

    fn mark_removed_with_owners(&self, which: Which, index: &RefCell<Index>) {
        if let Which::BoundTo(address) = which {
            let keys = iter::from_fn(|| index.borrow_mut().owners.pop(address as u64));
            for (_, entry) in keys.filter_map(|key| self.find(key)) {
                self.retire(&entry, !R::CALLS_REMOVED);
            }
        } else {
            self.mark_each(which);
            let mut owners = mem::take(&mut index.borrow_mut().owners);
            owners.sweep(self.len(), |_, key| self.find(*key).is_none());
            index.borrow_mut().owners = owners;
        }
    }

    #[inline]
    pub(crate) fn owner(entry: &Entry<R::Item>) -> Option<Owner> {
        if R::HAS_OWNERS { entry.item()?.about().owner } else { None }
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
