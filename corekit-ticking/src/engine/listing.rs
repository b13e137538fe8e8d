//! Listing a loop's services by where they were registered.

use alloc::vec::Vec;

use callback_core::in_final_order;

use super::{Engine, NONE, layout::split_rank};
use crate::{CallSite, Phase};

impl<C> Engine<C> {
    pub fn call_sites(&self) -> Vec<(Option<Phase>, CallSite)> {
        const PHASES: [Option<Phase>; 4] =
            [Some(Phase::Fixed), None, Some(Phase::Update), Some(Phase::Late)];
        let (layout, entries) = (self.layout.borrow(), self.entries.borrow());
        let mut rows = Vec::new();
        for (index, bucket) in layout.buckets.iter().enumerate() {
            let ids = bucket.roster.seats.iter().map(|seat| seat.id);
            rows.extend(ids.filter(|id| *id != NONE).map(|id| (id, layout.buckets.rank(index))));
        }
        let arrivals = self.arrivals.borrow();
        rows.extend(arrivals.iter().map(|it| (it.id, entries[it.id].group.rank(it.priority))));
        in_final_order(rows, |id, rank| {
            let (entry, (lane, priority)) = (entries.get(entries.key(id)?)?, split_rank(rank));
            Some((PHASES[lane], entry.site.describe(priority, entry.holds > 0)))
        })
    }
}
