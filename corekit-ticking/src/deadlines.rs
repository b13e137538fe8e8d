//! Finding what is due without looking at all that waits.

use alloc::vec::Vec;
use core::hint::black_box;

use callback_list::Bits;

use crate::alarm::{Instant, is_never};

/// An instant to about a millisecond, or seven digits. Rounding keeps the order, and the processor
/// compares four or more of these at a time.
type Rough = f32;

const ROUGH_BITS: u32 = 20;

const LATEST: Rough = Rough::INFINITY;

#[inline]
fn rough(instant: Instant) -> Rough {
    (instant >> ROUGH_BITS).clamp(0, i64::MAX.into()) as i64 as Rough
}

type Group = [Rough; Bits::LEN];

/// A deadline for each position of a list, on one clock.
///
/// Each summary is no later than the earliest deadline that it covers. A search that finds nothing
/// due under it makes it exact.
pub(crate) struct Deadlines {
    groups: Vec<Group>,
    /// One for each of `groups`, in groups of their own.
    summaries: Vec<Group>,
    /// One for each of those groups.
    top_summaries: Vec<Rough>,
    earliest: Rough,
}

impl Deadlines {
    /// How many positions a search writes at a time, whether or not there are so many.
    pub const SLACK: usize = 8;

    #[inline(always)]
    pub fn set(&mut self, position: usize, deadline: Instant) {
        if is_never(deadline) {
            self.groups
                .as_flattened_mut()
                .get_mut(position)
                .into_iter()
                .for_each(|it| *it = LATEST);
            return;
        }
        let (group, deadline) = (position / Bits::LEN, rough(deadline));
        if group >= self.groups.len() {
            self.resize(group + 1);
        }
        self.groups.as_flattened_mut()[position] = deadline;
        let summary = &mut self.summaries.as_flattened_mut()[group];
        if deadline < *summary {
            *summary = deadline;
            let top_summary = &mut self.top_summaries[group / Bits::LEN];
            (*top_summary, self.earliest) =
                (earlier(*top_summary, deadline), earlier(self.earliest, deadline));
        }
    }

    /// Gives a way to [`set`](Self::set) a deadline that is no earlier than it was.
    #[inline]
    pub fn postponer(&mut self) -> impl FnMut(usize, Instant) {
        let all = self.groups.as_flattened_mut();
        // One that is too late for this is only found too early.
        |position, deadline| all[position] = (deadline >> ROUGH_BITS) as i64 as Rough
    }

    #[cold]
    fn resize(&mut self, groups: usize) {
        self.groups.resize(groups, [LATEST; _]);
        self.summaries.resize(groups.div_ceil(Bits::LEN), [LATEST; _]);
        self.summaries.as_flattened_mut()[groups..].fill(LATEST);
        self.top_summaries.resize(self.summaries.len(), LATEST);
    }

    /// Forgets the deadlines from `position` on.
    pub fn truncate(&mut self, position: usize) {
        if position < self.groups.len() * Bits::LEN {
            self.resize(position.div_ceil(Bits::LEN));
            self.groups.as_flattened_mut()[position..].fill(LATEST);
        }
    }

    /// Adds the positions that are due by `now`, and perhaps some that nearly are, in order.
    /// Returns whether there may be any.
    #[inline]
    pub fn find_due(&mut self, now: Instant, positions: &mut Vec<u32>) -> bool {
        let is_any = self.earliest < LATEST && self.earliest <= rough(now);
        if is_any {
            self.search(rough(now), positions);
        }
        is_any
    }

    fn search(&mut self, now: Rough, positions: &mut Vec<u32>) {
        let at_first = positions.len();
        for (top, top_summary) in self.top_summaries.iter_mut().enumerate() {
            if *top_summary <= now {
                let (summaries, found) = (&mut self.summaries[top], positions.len());
                for index in due_in(summaries, now) {
                    let group = top * Bits::LEN + index;
                    let due = due_in(&self.groups[group], now);
                    if due.is_empty() {
                        summaries[index] = earliest_in(&self.groups[group]);
                    }
                    push_all(due, group * Bits::LEN, positions);
                }
                if positions.len() == found {
                    *top_summary = earliest_in(summaries);
                }
            }
        }
        if positions.len() == at_first {
            self.earliest = self.top_summaries.iter().copied().fold(LATEST, earlier);
        }
    }
}

/// The count is unpredictable, so writing too many and taking some back beats a branch for each.
#[inline(always)]
fn push_all(mut members: Bits, start: usize, positions: &mut Vec<u32>) {
    let end = positions.len() + members.0.count_ones() as usize;
    while !members.is_empty() {
        let next = |_| (start + members.pop()) as u32;
        positions.extend((0..Deadlines::SLACK).map(next));
    }
    positions.truncate(end);
}

/// One instruction, unlike `min`, which allows for NaN.
#[inline(always)]
fn earlier(first: Rough, second: Rough) -> Rough {
    if first < second { first } else { second }
}

#[inline(always)]
fn earliest_in(group: &Group) -> Rough {
    // No deadline is negative, so their bits sort as they do, and the compiler vectorises this.
    Rough::from_bits(group.iter().fold(i32::MAX, |least, it| least.min(it.to_bits() as i32)) as u32)
}

/// The compiler vectorises this only while it cannot see that the weights are single bits.
#[inline(always)]
fn due_in(group: &Group, now: Rough) -> Bits {
    const HALF: usize = Bits::LEN / 2;
    const WEIGHTS: [u32; HALF] = {
        let (mut weights, mut bit) = ([0; _], 0);
        while bit < HALF {
            (weights[bit], bit) = (1 << bit, bit + 1);
        }
        weights
    };
    let (weights, mut low, mut high) = (black_box(&WEIGHTS), 0, 0);
    for bit in 0..HALF {
        low |= weights[bit] * u32::from(group[bit] <= now);
        high |= weights[bit] * u32::from(group[HALF + bit] <= now);
    }
    Bits(u64::from(high) << HALF | u64::from(low))
}

impl Default for Deadlines {
    fn default() -> Self {
        let (groups, summaries, top_summaries) = Default::default();
        Self { groups, summaries, top_summaries, earliest: LATEST }
    }
}
