//! What registrations, blocks and lockers do to a service.

use callback_core::{Source, storage::Key, unwind::Finally};

use super::{Arrival, Engine, Entry};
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
        for key in keys {
            if let Some(entry) = entries.get_mut(*key) {
                entry.holds = if blocked { entry.holds + 1 } else { entry.holds - 1 };
                self.set_running(layout, entry, entry.holds == 0);
            }
        }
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
