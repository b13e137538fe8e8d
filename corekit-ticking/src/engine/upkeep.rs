//! What a loop does once no service is running: admit, drop and compact.

use core::cell::{Cell, RefMut};

use callback_core::{Fault, FaultKind, storage::Pools, unwind};

use super::{
    Arrival, Engine, NONE,
    layout::{Lane, Layout},
};

impl<C> Engine<C> {
    /// Fixed services join between steps, so that a simulation is the same at any frame rate.
    #[inline]
    pub(super) fn end_step(&self) {
        if self.arrivals.borrow().len() > self.passed_over.get() {
            self.admit_arrivals(Some(Lane::Fixed));
            self.layout.borrow_mut().prepare();
        }
    }

    #[inline]
    pub(super) fn end_frame(&self) {
        if self.layout.borrow().has_holes {
            self.heal(&mut self.layout.borrow_mut());
        }
        self.settle();
    }

    #[inline(never)]
    fn heal(&self, layout: &mut Layout<C>) {
        layout.has_holes = false;
        for position in 0..layout.order.len() {
            let (_, index) = layout.order[position];
            if !layout.buckets[index].waste.is_none() {
                layout.buckets[index].charge();
                self.compact_if_due(layout, index as u32);
            }
        }
    }

    #[inline]
    fn compact_if_due(&self, layout: &mut Layout<C>, bucket: u32) {
        let Some(bucket) = layout.buckets.get_mut(bucket as usize) else { return };
        bucket.trim();
        if bucket.needs_compacting() {
            let entries = &mut *self.entries.borrow_mut();
            bucket.compact(|id, position| entries[id].position = position);
        }
        layout.has_holes |= !bucket.waste.is_none();
    }

    /// Does all outstanding upkeep, or nothing if the loop is in use.
    #[inline]
    pub(super) fn settle(&self) {
        if self.is_untidy.get() && self.layout.try_borrow_mut().is_ok() {
            if !self.arrivals.borrow().is_empty() {
                self.admit_arrivals(None);
            }
            unwind::unless_nested(&self.is_dropping, || self.drop_retired());
        }
    }

    #[inline(never)]
    fn admit_arrivals(&self, only: Option<Lane>) {
        let mut arrivals = self.arrivals.borrow_mut();
        let (layout, waiting) = (&mut *self.layout.borrow_mut(), &mut *self.waiting.borrow_mut());
        let is_due = |it: &mut Arrival| {
            only.is_none_or(|lane| self.entries.borrow()[it.id].group.is_in(lane))
        };
        let first = if only.is_some() { self.passed_over.get() } else { 0 };
        for Arrival { id, priority, place } in arrivals.extract_if(first.., is_due) {
            let entry = self.entries.borrow()[id];
            let place = place.unwrap_or_else(|| {
                let bucket = &mut layout.buckets[entry.bucket as usize];
                let place = bucket.vacate(entry.position);
                bucket.pools.get_mut().transfer(place, waiting, 0)
            });
            self.seat(layout, id, priority, |pools| waiting.transfer(place, pools, 0));
            self.compact_if_due(layout, entry.bucket);
        }
        self.passed_over.set(arrivals.len());
        if arrivals.is_empty() {
            waiting.compact();
        }
    }

    /// Drops the unregistered services one at a time, with nothing borrowed.
    fn drop_retired(&self) {
        let (mut last_bucket, dropping) = (NONE, Cell::new(""));
        let drop_next = || {
            let mut layout = self.layout.borrow_mut();
            self.compact_if_due(&mut layout, last_bucket);
            let reclaimed = self.entries.borrow_mut().reclaim().copied();
            let Some(entry) = reclaimed else {
                layout.unlist_vacant_if_many(self.len());
                self.is_untidy.set(false);
                return false;
            };
            if entry.alarm != NONE {
                self.alarms.borrow_mut().remove(entry.alarm);
            }
            last_bucket = entry.bucket;
            let mut bucket = RefMut::map(layout, |it| &mut it.buckets[entry.bucket as usize]);
            let place = bucket.vacate(entry.position);
            let pools = RefMut::map(bucket, |bucket| bucket.pools.get_mut());
            dropping.set(pools[place.pool as usize].item_name());
            Pools::discard(pools, place);
            true
        };
        unwind::drain(drop_next, |panic| {
            self.hook.raise(Fault::new(FaultKind::Panic, dropping.get(), Some(panic)));
        });
    }
}
