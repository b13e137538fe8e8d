//! Listing a list's callbacks by where they were added.

use alloc::vec::Vec;

use super::List;
use crate::{CallSite, in_final_order};

impl<T: ?Sized, C, const ISOLATED: bool> List<T, C, ISOLATED> {
    /// Where each callback was added, in the order that they run.
    pub fn call_sites(&self) -> Vec<CallSite> {
        let (store, entries) = (self.store.borrow(), self.ledger.entries.borrow());
        let placed = store.order.runs.iter().flat_map(|run| {
            let column = &store.pools[run.pool as usize];
            (run.start..run.start + run.len)
                .filter_map(|index| Some((column.mark(index)?.id(), run.priority)))
        });
        let rows = placed.chain(self.waiting.borrow().arrivals.iter().copied()).collect();
        in_final_order(rows, |id, priority| {
            let entry = *entries.get(entries.key(id)?)?;
            let is_live = self.with_column(entry, |column, at| Some(column.mark(at)?.is_live()))?;
            Some(entry.site.describe(priority, !is_live))
        })
    }
}
