//! What is done to many callbacks at once.

use alloc::rc::Rc;

use crate::{AnyList, Owner};

/// Which of a list's callbacks to remove.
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

    fn covers(self, owner: impl FnOnce() -> Option<Owner>) -> bool {
        match self {
            Self::All => true,
            Self::Orphans => owner().is_some_and(|owner| !owner.is_alive),
            Self::BoundTo(address) => owner().is_some_and(|owner| owner.address == address),
        }
    }
}

impl dyn AnyList {
    /// Removes and drops callbacks.
    pub fn remove_all(&self, which: Which) {
        self.mark_removed(which);
        self.settle();
    }

    /// Removes callbacks, and leaves dropping them to `settle`. A `Drop` may call
    /// other lists, so a removal that spans several marks them all first.
    pub fn mark_removed(&self, which: Which) {
        let parts = &self.parts();
        let store = &*parts.store.borrow();
        let records = store.extras.get().map(|extras| &extras.records);
        if let (Which::BoundTo(address), Some(records)) = (which, records) {
            let keys = records.borrow_mut().owners.take(address);
            return keys
                .filter_map(|key| store.find(key))
                .for_each(|it| self.retire(parts, store, &it, false));
        }
        let doomed = store.live().filter(|entry| which.covers(|| store.owner(entry.place)));
        doomed.for_each(|entry| self.retire(parts, store, &entry, false));
        if let Some(records) = records {
            let mut owners = core::mem::take(&mut records.borrow_mut().owners);
            owners.retain(store.len(), |_, key| store.find(*key).is_some());
            records.borrow_mut().owners = owners;
        }
    }

    /// Whether `remove_all` would remove anything.
    pub fn has_any(&self, which: Which) -> bool {
        let store = self.parts().store.borrow();
        store.live().any(|entry| which.covers(|| store.owner(entry.place)))
    }
}
