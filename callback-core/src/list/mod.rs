//! The re-entrant callback list: adding and removing here, removing many in `bulk`, calling in
//! `dispatch`, and the work that waits for a quiet moment in `upkeep`.

mod bulk;
mod calls;
mod dispatch;
mod ledger;
#[cfg(feature = "call-sites")]
mod listing;
mod mark;
mod order;
mod owners;
mod upkeep;

use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::{cell::RefCell, fmt};

use crate::{
    Scope, Site, Source, Subscription,
    callback::Callback,
    storage::{Key, Newcomer, Pools},
};
use calls::{Calls, Slot, new_column};
use ledger::{Entry, Ledger};
use mark::Mark;
use order::Order;
use owners::OwnerIndex;

/// Callbacks in priority order, which may add to, remove from and dispatch the list that calls them.
///
/// `ISOLATED` chooses between two sets of rules:
///
/// | | `true`, for a bus | `false`, for a signal |
/// |---|---|---|
/// | A panic or runaway | goes to the scope's hook | reaches the caller |
/// | A removed callback | is never called again | is still called by dispatches under way |
/// | A callback that consumes | ends the dispatch | is not supported |
pub struct List<T: ?Sized + 'static, C: 'static, const ISOLATED: bool> {
    ledger: Ledger,
    /// Shared by the dispatches under way, so an exclusive borrow succeeds only when there are none.
    store: RefCell<Store<dyn Calls<T, C, ISOLATED>>>,
    waiting: RefCell<WaitingRoom<dyn Calls<T, C, ISOLATED>>>,
    /// Made when a long list is first asked to remove an owner's callbacks.
    owners: RefCell<Option<Box<OwnerIndex>>>,
}

struct Store<K: ?Sized> {
    order: Order,
    pools: Pools<K>,
}

/// What must wait for the outermost dispatch to end.
struct WaitingRoom<K: ?Sized> {
    /// The ids of new and moving callbacks, with the priority that each is to join.
    arrivals: Vec<(u32, i32)>,
    pools: Pools<K>,
}

impl<T: ?Sized, C, const ISOLATED: bool> List<T, C, ISOLATED> {
    /// An empty list whose dispatches count towards the depth of `scope`.
    pub fn new(scope: Rc<Scope>) -> Rc<Self> {
        let store = Store { order: Order::default(), pools: Pools::default() };
        Rc::new(Self {
            ledger: Ledger::new(scope),
            store: RefCell::new(store),
            waiting: RefCell::new(WaitingRoom { arrivals: Vec::new(), pools: Pools::default() }),
            owners: RefCell::new(None),
        })
    }

    /// Adds `callback` at priority 0. During a dispatch, it joins when the outermost one ends.
    pub fn add<F: Callback<T, C>>(self: &Rc<Self>, site: Site, callback: F) -> Subscription {
        let owner = callback.owner();
        if owner.is_some() {
            self.sweep_if_grown();
        }
        let slot = |id| Slot { mark: Mark::new(id), callback };
        let new_column = new_column::<T, C, F, ISOLATED>;
        let key = Newcomer::lend(slot, new_column, |slot| self.add_erased(site, slot));
        if let Some(owner) = owner
            && let Some(index) = &mut *self.owners.borrow_mut()
        {
            index.insert(owner.address, key);
        }
        Subscription::new(Rc::<Self>::downgrade(self), key)
    }

    #[inline(never)]
    fn add_erased(&self, site: Site, slot: Newcomer<'_, dyn Calls<T, C, ISOLATED>>) -> Key {
        let mut entries = self.ledger.entries.borrow_mut();
        let key = entries.insert(Entry::new(site));
        if let Ok(mut store) = self.store.try_borrow_mut() {
            let place = store.pools.push(0, key.id, slot);
            entries[key.id].move_to(place, false);
            self.enlist(&mut store.order, place, 0);
        } else {
            core::hint::cold_path();
            let mut waiting = self.waiting.borrow_mut();
            entries[key.id].move_to(waiting.pools.push(0, key.id, slot), true);
            waiting.arrivals.push((key.id, 0));
            self.ledger.is_untidy.set(true);
        }
        key
    }

    /// How many callbacks there are, counting those that wait to join.
    pub fn len(&self) -> usize {
        self.ledger.entries.borrow().len()
    }

    /// Whether there are no callbacks.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether no dispatch is under way, and no callback is being dropped or waits to be.
    #[inline]
    fn is_quiet(&self) -> bool {
        self.store.try_borrow_mut().is_ok()
            && !self.ledger.is_dropping.get()
            && !self.ledger.entries.borrow().has_retired()
    }

    /// Lends the column that holds `entry`, and its index there.
    #[inline]
    fn with_column<R>(
        &self,
        entry: Entry,
        body: impl FnOnce(&dyn Calls<T, C, ISOLATED>, u32) -> R,
    ) -> R {
        let (store, waiting) = (self.store.borrow(), self.waiting.borrow());
        let pools = if entry.is_waiting() { &waiting.pools } else { &store.pools };
        body(&*pools[entry.place().pool as usize], entry.place().index)
    }

    #[inline]
    fn with_mark(&self, key: Key, body: impl FnOnce(&Mark)) {
        let Some(entry) = self.ledger.entries.borrow().get(key).copied() else { return };
        self.with_column(entry, |column, index| column.mark(index).map(body));
    }

    #[inline]
    fn retire(&self, mark: &Mark) {
        if !ISOLATED {
            self.ledger.removals.update(|removals| removals + 1);
        }
        self.ledger.retire(mark, self.ledger.removals.get());
    }
}

impl<T: ?Sized, C, const ISOLATED: bool> Source for List<T, C, ISOLATED> {
    fn contains(&self, key: Key) -> bool {
        self.ledger.entries.borrow().get(key).is_some()
    }

    fn remove(&self, key: Key) {
        if self.is_quiet() {
            // It is dropped before any other code runs, so it needs no mark.
            self.ledger.entries.borrow_mut().retire_key(key);
        } else {
            self.with_mark(key, |mark| self.retire(mark));
        }
        self.settle();
    }

    fn block(&self, keys: &[Key], blocked: bool) {
        for key in keys {
            self.with_mark(*key, |mark| mark.block(blocked));
        }
    }

    fn set_priority(&self, key: Key, priority: i32) {
        if self.contains(key) {
            self.waiting.borrow_mut().arrivals.push((key.id, priority));
            self.ledger.is_untidy.set(true);
            self.settle();
        }
    }
}

impl<T: ?Sized, C, const ISOLATED: bool> fmt::Debug for List<T, C, ISOLATED> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("List").field("len", &self.len()).finish_non_exhaustive()
    }
}
