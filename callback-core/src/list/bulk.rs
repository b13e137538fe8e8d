//! Removing many of a list's callbacks at once.

use core::ops::Range;

use super::{List, calls::Calls, mark::Mark};
use crate::{
    callback::{Doomed, Owner},
    storage::Key,
};

/// A list that has never been longer than this finds an owner's callbacks without an index.
const SCANNED: u32 = 32;

impl<T: ?Sized, C, const ISOLATED: bool> List<T, C, ISOLATED> {
    /// Removes the `doomed` callbacks.
    pub fn remove_all(&self, doomed: Doomed) {
        self.retire_all(doomed);
        self.settle();
    }

    /// Removes the `doomed` callbacks, but drops none until [`settle`](Self::settle), so that
    /// several lists can be emptied before any `Drop` runs.
    pub fn retire_all(&self, doomed: Doomed) {
        let is_long = self.ledger.entries.borrow().id_limit() > SCANNED;
        match doomed {
            Doomed::BoundTo(address) if is_long => self.retire_indexed(address),
            _ => self.scan(&mut |_, mark, owner| {
                if doomed.covers(owner) {
                    self.retire(mark);
                }
            }),
        }
    }

    fn retire_indexed(&self, address: *const ()) {
        let mut owners = self.owners.borrow_mut();
        let index = owners.get_or_insert_default();
        if index.is_full() {
            index.reset(self.extent());
            self.scan(&mut |key, _, owner| {
                if let Some(owner) = owner {
                    index.insert(owner.address, key);
                }
            });
        }
        index.take(address, |key| self.with_mark(key, |mark| self.retire(mark)));
    }

    /// Keeps orphans from piling up in a list that is never dispatched.
    pub(super) fn sweep_if_grown(&self) {
        if self.len() >= self.ledger.sweep_at.get() {
            self.remove_all(Doomed::Orphans);
            // During a dispatch the swept stay stored, and the next sweep must pay for passing them.
            let gap = self.len().max(self.extent() / 4) + 16;
            self.ledger.sweep_at.set(self.len() + gap);
        }
    }

    /// How many places a scan passes, holes and removed callbacks included.
    fn extent(&self) -> usize {
        self.store.borrow().order.extent() + self.waiting.borrow().arrivals.len()
    }

    /// Visits each callback that is not removed.
    fn scan(&self, visit: &mut dyn FnMut(Key, &Mark, Option<Owner>)) {
        let mut scan_column = |column: &dyn Calls<T, C, ISOLATED>, indices: Range<u32>| {
            for index in indices {
                let Some(mark) = column.mark(index) else { continue };
                let Some(key) = self.ledger.entries.borrow().key(mark.id()) else { continue };
                visit(key, mark, column.owner(index));
            }
        };
        let store = self.store.borrow();
        for run in &store.order.runs {
            scan_column(&*store.pools[run.pool as usize], run.start..run.start + run.len);
        }
        for column in self.waiting.borrow().pools.iter() {
            scan_column(&**column, 0..column.extent());
        }
    }
}

/// Dropping the columns whole would abort the process if two callbacks' `Drop`s panicked.
impl<T: ?Sized, C, const ISOLATED: bool> Drop for List<T, C, ISOLATED> {
    fn drop(&mut self) {
        if !self.is_empty() {
            self.remove_all(Doomed::All);
        }
    }
}
