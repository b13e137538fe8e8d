//! The order in which a list's callbacks run.

use alloc::vec::Vec;

use crate::storage::{Place, Waste, merge_tail};

/// Callbacks that are next to each other both in the order and in one column.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    pub pool: u32,
    pub start: u32,
    pub len: u32,
    pub priority: i32,
    /// Breaks ties among the runs that are not sorted in yet.
    arrival: u32,
}

impl Run {
    #[inline]
    fn absorb(&mut self, next: &Self) -> bool {
        let follows = self.pool == next.pool && self.start + self.len == next.start;
        if follows {
            self.len += next.len;
        }
        follows
    }
}

/// The runs of each column appear in the order of their indices, so when whatever stood between two
/// of them goes, they merge without a callback being copied or anything being allocated.
#[derive(Default)]
pub(super) struct Order {
    pub runs: Vec<Run>,
    /// A copy of the only run, which spares the commonest lists a load. Otherwise it is empty.
    pub sole: Run,
    /// How many runs at the end came out of priority order. Sorting waits for a dispatch, which
    /// visits every run anyway.
    unsorted: u32,
    /// Callbacks and holes.
    extent: u32,
    pub waste: Waste,
}

impl Order {
    #[inline]
    pub fn push(&mut self, place: Place, priority: i32) {
        self.append(place, priority);
        self.find_sole();
    }

    #[inline]
    fn find_sole(&mut self) {
        self.sole = if let [run] = self.runs[..] { run } else { Run::default() };
    }

    #[inline]
    fn append(&mut self, place: Place, priority: i32) {
        let arrival = self.unsorted;
        let run = Run { pool: place.pool, start: place.index, len: 1, priority, arrival };
        self.extent += 1;
        if let Some(last) = self.runs.last_mut() {
            if last.absorb(&run) {
                return;
            }
            if self.unsorted > 0 || priority < last.priority {
                self.unsorted += 1;
                // It may land beside a run of its own column, which only compaction merges.
                self.waste.add(1);
                self.runs.reserve(self.unsorted as usize + 1);
            }
        }
        self.runs.push(run);
    }

    /// Gets ready for a walk.
    pub fn prepare(&mut self) {
        self.sort();
        self.waste.charge(self.extent as usize);
    }

    fn sort(&mut self) {
        if self.unsorted > 0 {
            let split = self.runs.len() - self.unsorted as usize;
            self.runs[split..].sort_unstable_by_key(|run| (run.priority, run.arrival));
            merge_tail(&mut self.runs, split, |run| run.priority);
            self.unsorted = 0;
        }
    }

    pub fn extent(&self) -> usize {
        self.extent as usize
    }

    #[inline]
    pub fn needs_compacting(&self) -> bool {
        self.waste.is_due(self.extent as usize)
    }

    /// Drops the holes and merges the runs that then touch.
    ///
    /// `renumber` is given each run, and returns where its survivors start and how many they are.
    pub fn compact(&mut self, renumber: &mut dyn FnMut(&Run) -> (u32, u32)) {
        self.sort();
        self.extent = 0;
        self.runs.retain_mut(|run| {
            (run.start, run.len) = renumber(run);
            self.extent += run.len;
            run.len > 0
        });
        self.runs.dedup_by(|next, run| run.absorb(next));
        self.find_sole();
        self.waste = Waste::default();
    }
}
