//! What a list does once no dispatch is under way: admit, drop and compact.

use core::{any::type_name, cell::RefMut};

use super::{List, Store, calls::Calls, order::Order};
use crate::{
    storage::{Place, Pools},
    unwind,
};

impl<T: ?Sized, C, const ISOLATED: bool> List<T, C, ISOLATED> {
    /// Does all outstanding upkeep, or nothing if the list is dispatching.
    #[inline(never)]
    pub fn settle(&self) {
        let Ok(mut store) = self.store.try_borrow_mut() else { return };
        if !self.waiting.borrow().arrivals.is_empty() {
            self.admit_arrivals(&mut store);
        }
        drop(store);
        let on_panic = |panic| match ISOLATED {
            true => self.ledger.report_panic(type_name::<T>(), panic),
            false => unwind::resume(panic),
        };
        unwind::unless_nested(&self.ledger.is_dropping, || {
            unwind::drain(|| self.drop_one_or_finish(), on_panic);
        });
    }

    #[inline(always)]
    pub(super) fn enlist(&self, order: &mut Order, place: Place, priority: i32) {
        order.push(place, priority);
        if !order.waste.is_none() {
            self.ledger.is_untidy.set(true);
        }
    }

    #[inline(never)]
    fn admit_arrivals(&self, store: &mut Store<dyn Calls<T, C, ISOLATED>>) {
        let waiting = &mut *self.waiting.borrow_mut();
        let mut entries = self.ledger.entries.borrow_mut();
        for (id, priority) in waiting.arrivals.drain(..) {
            let mut place = entries[id].place();
            if !entries[id].is_waiting() {
                place = store.pools.transfer(place, &mut waiting.pools, 0);
                store.order.waste.add(1);
            }
            place = waiting.pools.transfer(place, &mut store.pools, priority.into());
            entries[id].move_to(place, false);
            self.enlist(&mut store.order, place, priority);
        }
        waiting.pools.compact();
    }

    /// Drops one removed callback with nothing borrowed. When none is left, tidies up instead.
    #[inline(always)]
    fn drop_one_or_finish(&self) -> bool {
        let mut store = self.store.borrow_mut();
        let reclaimed = self.ledger.entries.borrow_mut().reclaim().map(|entry| entry.place());
        if let Some(place) = reclaimed {
            store.order.waste.add(1);
            Pools::discard(RefMut::map(store, |store| &mut store.pools), place);
            return true;
        }
        if store.order.needs_compacting() {
            self.compact(&mut store);
        }
        self.ledger.removals.set(0);
        self.ledger.is_untidy.set(!store.order.waste.is_none());
        false
    }

    #[inline(never)]
    fn compact(&self, store: &mut Store<dyn Calls<T, C, ISOLATED>>) {
        let Store { order, pools } = store;
        let mut entries = self.ledger.entries.borrow_mut();
        order.compact(&mut |run| {
            let moved = pools.shift(run.pool, run.start..run.start + run.len);
            let column = &pools[run.pool as usize];
            for index in moved.clone() {
                let id = column.mark(index).expect("no holes are left").id();
                entries[id].move_to(Place { pool: run.pool, index }, false);
            }
            (moved.start, moved.end - moved.start)
        });
    }
}
