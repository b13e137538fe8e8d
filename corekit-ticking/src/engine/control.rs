//! What registrations, blocks and lockers do to a service.

use core::mem;

use callback_core::{Source, storage::Key, unwind::Finally};

use super::{Arrival, Engine, Entry, NONE, roster::split};
use crate::{
    AccessError,
    registration::{Borrower, Control},
};

impl<C> Source for Engine<C> {
    fn contains(&self, key: Key) -> bool {
        self.entries.borrow().get(key).is_some()
    }

    fn remove(&self, key: Key) {
        if self.contains(key) {
            self.retire(key.id);
            self.settle();
        }
    }

    fn block(&self, keys: &[Key], blocked: bool) {
        let (layout, entries) = (&*self.layout.borrow(), &mut *self.entries.borrow_mut());
        // Neighbours tend to share a locker, so each chunk's mask is written once for them all.
        let (mut chunk, mut mask) = ((NONE, 0), 0);
        let write = |(bucket, index): (u32, usize), mask| {
            if let Some(bucket) = layout.buckets.get(bucket as usize) {
                bucket.roster.set_all_awake(index, mask, !blocked);
            }
        };
        for key in keys {
            let Some(entry) = entries.get_mut(*key) else { continue };
            entry.holds = if blocked { entry.holds + 1 } else { entry.holds - 1 };
            if entry.alarm != NONE {
                core::hint::cold_path();
                self.set_running(layout, entry, entry.holds == 0);
            } else if entry.holds == u32::from(blocked) {
                let (index, bit) = split(entry.position);
                if chunk != (entry.bucket, index) {
                    core::hint::cold_path();
                    write(mem::replace(&mut chunk, (entry.bucket, index)), mem::take(&mut mask));
                }
                mask |= 1 << bit;
            }
        }
        write(chunk, mask);
    }

    fn set_priority(&self, key: Key, priority: i32) {
        if self.contains(key) {
            self.arrivals.borrow_mut().push(Arrival { id: key.id, priority, place: None });
            self.is_untidy.set(true);
            self.settle();
        }
    }
}

impl<C> Control for Engine<C> {
    fn paused(&self, key: Key, paused: Option<bool>) -> bool {
        let mut entries = self.entries.borrow_mut();
        let Some(entry) = entries.get_mut(key) else { return false };
        if let Some(paused) = paused {
            entry.holds = entry.holds & !Entry::PAUSED | if paused { Entry::PAUSED } else { 0 };
            self.set_running(&self.layout.borrow(), entry, entry.holds == 0);
        }
        entry.holds & Entry::PAUSED != 0
    }

    fn lend(&self, key: Key, body: Borrower<'_>) -> Result<(), AccessError> {
        let entry = self.entries.borrow().get(key).copied().ok_or(AccessError::Gone)?;
        let _settle = Finally(|| self.settle());
        let layout = self.layout.borrow();
        let bucket = layout.buckets.get(entry.bucket as usize).ok_or(AccessError::Busy)?;
        let mut pools = bucket.pools.try_borrow_mut().map_err(|_| AccessError::Busy)?;
        let place = bucket.roster.seats[entry.position as usize].place;
        let column = &mut pools[place.pool as usize];
        let name = column.item_name();
        body(column.service(place.index).ok_or(AccessError::Gone)?, name);
        Ok(())
    }
}
