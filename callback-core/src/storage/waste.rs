/// Decides when closing the holes in a list has become cheaper than stepping over them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Waste {
    holes: u32,
    /// Roughly how many needless steps walks have taken since the last compaction.
    debt: u64,
}

impl Waste {
    /// Notes `count` more holes.
    #[inline]
    pub fn add(&mut self, count: u32) {
        self.holes = self.holes.saturating_add(count);
    }

    /// Notes that one hole is gone.
    #[inline]
    pub fn remove_one(&mut self) {
        self.holes -= 1;
    }

    /// Whether there is nothing to gain.
    #[inline]
    pub fn is_none(&self) -> bool {
        self.holes == 0
    }

    /// Notes a walk over `extent` places. Even one hole has a price, so every list heals in the
    /// end, within 128 walks.
    #[inline]
    pub fn charge(&mut self, extent: usize) {
        if self.holes > 0 {
            self.debt += u64::from(self.holes) + extent as u64 / 16;
        }
    }

    /// Whether to compact a list of `extent` places now. Mostly-empty lists do not wait for a walk,
    /// which bounds the storage of one that churns and is never called.
    #[inline]
    pub fn is_due(&self, extent: usize) -> bool {
        let holes = self.holes as usize;
        holes > 0 && (holes >= extent.min(extent / 2 + 4) || self.debt > 8 * extent as u64)
    }
}
