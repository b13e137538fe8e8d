//! What registrations, blocks and lockers do to a service.

use core::mem;

use callback_core::{
    Source,
    storage::{Key, Slab},
    unwind::Finally,
};

use super::{
    Arrival, Engine, Entry, NONE,
    layout::Layout,
    roster::{CHUNK, split},
};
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
        self.block_each(layout, entries, keys, blocked);
    }

    fn set_priority(&self, key: Key, priority: i32) {
        if self.contains(key) {
            self.arrivals.borrow_mut().push(Arrival { id: key.id, priority, place: None });
            self.is_untidy.set(true);
            self.settle();
        }
    }
}

impl<C> Engine<C> {
    /// Neighbours tend to share a locker, so each chunk's mask is written once for them all.
    #[inline(never)]
    fn block_each(
        &self,
        layout: &Layout<C>,
        entries: &mut Slab<Entry>,
        keys: &[Key],
        blocked: bool,
    ) {
        let (step, changes_at) = if blocked { (1, 1) } else { (-1, 0) };
        let write = |chunk: u64, mask| {
            if let Some(bucket) = layout.buckets.get((chunk >> u32::BITS) as usize) {
                bucket.roster.set_all_awake(split(chunk as u32).0, mask, !blocked);
            }
        };
        // A bucket and a position in one word, so that one comparison tells chunks apart.
        let (mut chunk, mut mask) = (u64::MAX, 0);
        for key in keys {
            let Some(entry) = entries.get_mut(*key) else { continue };
            entry.holds = entry.holds.wrapping_add_signed(step);
            if entry.alarm != NONE {
                core::hint::cold_path();
                self.set_running(layout, entry, entry.holds == 0);
            } else if entry.holds == changes_at {
                let seat = u64::from(entry.bucket) << u32::BITS | u64::from(entry.position);
                if seat ^ chunk >= CHUNK.into() {
                    core::hint::cold_path();
                    write(mem::replace(&mut chunk, seat), mem::take(&mut mask));
                }
                mask |= 1 << (entry.position % CHUNK);
            }
        }
        write(chunk, mask);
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
