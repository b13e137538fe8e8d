//! The buckets of a loop, and the order in which they run.

use alloc::vec::Vec;
use core::{any::TypeId, mem};

use callback_core::storage::{Directory, Vacancy, merge_tail};

use super::bucket::Bucket;
use crate::Phase;

/// A phase, or the one-shot timers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lane {
    Fixed,
    Timers,
    Update,
    Late,
}

pub(super) const LANES: usize = 4;

impl Lane {
    pub fn of(phase: Phase) -> Self {
        match phase {
            Phase::Fixed => Self::Fixed,
            Phase::Update => Self::Update,
            Phase::Late => Self::Late,
        }
    }
}

/// A service's lane and batch: what, with its priority, decides its bucket.
#[derive(Clone, Copy)]
pub(super) struct Group(u32);

const BATCH_BITS: u32 = 29;
const LANE_SHIFT: u32 = BATCH_BITS + i32::BITS;

impl Group {
    pub fn new(lane: Lane, batch: u32) -> Self {
        Self((lane as u32) << BATCH_BITS | batch)
    }

    #[inline]
    pub fn is_in(self, lane: Lane) -> bool {
        self.0 >> BATCH_BITS == lane as u32
    }

    /// Sorts by lane, then priority, then batch.
    #[inline]
    pub fn rank(self, priority: i32) -> i64 {
        let (lane, batch) = (self.0 >> BATCH_BITS, self.0 % (1 << BATCH_BITS));
        let priority = i64::from(priority) - i64::from(i32::MIN);
        i64::from(lane) << LANE_SHIFT | priority << BATCH_BITS | i64::from(batch)
    }
}

/// The lane, as an index, and the priority in a rank.
pub(super) fn split_rank(rank: i64) -> (usize, i32) {
    ((rank >> LANE_SHIFT) as usize, (rank >> BATCH_BITS) as i32 ^ i32::MIN)
}

pub(super) struct Layout<C: 'static> {
    pub buckets: Directory<Bucket<C>>,
    /// The rank and index of each bucket in use, and of some that are vacant. New ones are sorted
    /// in when a frame begins.
    pub order: Vec<(i64, usize)>,
    sorted: usize,
    /// Where in `order` each lane starts, and the last one ends.
    lane_starts: [usize; LANES + 1],
    /// Whether any bucket may have holes.
    pub has_holes: bool,
}

impl<C> Default for Layout<C> {
    fn default() -> Self {
        let (buckets, order) = Default::default();
        Self { buckets, order, sorted: 0, lane_starts: [0; _], has_holes: false }
    }
}

impl<C> Layout<C> {
    #[inline]
    pub fn bucket_for(&mut self, rank: i64) -> usize {
        let index = self.buckets.find_or_insert((rank, TypeId::of::<()>()), &mut Bucket::default);
        if !mem::replace(&mut self.buckets[index].is_listed, true) {
            self.order.push((rank, index));
            self.order.reserve(self.order.len() - self.sorted);
            // Bounds the order of a loop whose priorities churn while it never ticks.
            if self.order.len() > 2 * self.buckets.len() {
                self.sort();
            }
        }
        index
    }

    #[inline]
    pub fn prepare(&mut self) {
        if self.sorted < self.order.len() {
            self.sort();
        }
    }

    #[cold]
    fn sort(&mut self) {
        self.order[self.sorted..].sort_unstable();
        merge_tail(&mut self.order, self.sorted, |it| *it);
        // A vacant bucket's index may have been given to another rank, or to the same one again.
        self.order.retain(|(rank, index)| self.buckets.rank(*index) == *rank);
        self.order.dedup();
        self.find_lanes();
    }

    /// Spares frames the priorities that nobody has any more, once they far outnumber the `services`.
    #[inline]
    pub fn unlist_vacant_if_many(&mut self, services: usize) {
        if self.order.len() > 2 * services + 64 {
            self.unlist_vacant();
        }
    }

    #[cold]
    fn unlist_vacant(&mut self) {
        self.sort();
        self.order.retain(|(_, index)| {
            let bucket = &mut self.buckets[*index];
            bucket.is_listed = !bucket.is_vacant();
            bucket.is_listed
        });
        self.find_lanes();
    }

    /// Only for a sorted order.
    fn find_lanes(&mut self) {
        self.sorted = self.order.len();
        self.lane_starts = core::array::from_fn(|lane| {
            self.order.partition_point(|(rank, _)| split_rank(*rank).0 < lane)
        });
    }

    /// Every bucket that is in use, some perhaps twice.
    pub fn listed(&self) -> impl Iterator<Item = &Bucket<C>> {
        self.order.iter().map(|(_, index)| &self.buckets[*index])
    }

    #[inline]
    pub fn has(&self, lane: Lane) -> bool {
        self.lane_starts[lane as usize] != self.lane_starts[lane as usize + 1]
    }

    #[inline]
    pub fn lane(&self, lane: Lane) -> impl Iterator<Item = &Bucket<C>> {
        let (start, end) = (self.lane_starts[lane as usize], self.lane_starts[lane as usize + 1]);
        self.order[start..end].iter().map(|(_, index)| &self.buckets[*index])
    }
}
