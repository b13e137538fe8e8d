//! What a list does once no dispatch is under way: admit, drop and compact.

use core::{any::type_name, cell::RefMut};

use super::{List, Store, calls::Calls};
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

    #[inline]
    pub(super) fn enlist(
        &self,
        store: &mut Store<dyn Calls<T, C, ISOLATED>>,
        place: Place,
        priority: i32,
    ) {
        store.order.push(place, priority);
        if !store.order.waste.is_none() {
            self.ledger.is_untidy.set(true);
        }
        // Reserved now, because compaction may happen in a frame that must not allocate.
        if store.cursors.len() < store.pools.len() {
            store.cursors.resize(store.pools.len(), 0);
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
            self.enlist(store, place, priority);
        }
        waiting.pools.compact();
    }

    /// Drops one removed callback with nothing borrowed. When none is left, tidies up instead.
    #[inline]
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
        let Store { order, pools, cursors } = store;
        let mut entries = self.ledger.entries.borrow_mut();
        cursors.fill(0);
        order.compact(&mut |run| {
            let (column, cursor) = (&pools[run.pool as usize], &mut cursors[run.pool as usize]);
            let start = *cursor;
            for mark in (run.start..run.start + run.len).filter_map(|index| column.mark(index)) {
                entries[mark.id()].move_to(Place { pool: run.pool, index: *cursor }, false);
                *cursor += 1;
            }
            (start, *cursor - start)
        });
        pools.compact();
    }
}
