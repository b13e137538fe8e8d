//! Finding what is due without looking at all that waits.

use alloc::vec::Vec;

use callback_list::Bits;

use crate::alarm::{Instant, NEVER};

/// An instant to about a millisecond, or seven digits. Rounding keeps the order, and the processor
/// compares four or more of these at a time.
type Rough = f32;

const LATEST: Rough = Rough::INFINITY;

#[inline]
fn rough(instant: Instant) -> Rough {
    (instant >> 20).clamp(0, i64::MAX.into()) as i64 as Rough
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
    #[inline]
    pub fn set(&mut self, position: usize, deadline: Instant) {
        if deadline == NEVER {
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

    /// [`set`](Self::set), for a deadline that is no earlier than it was.
    #[inline]
    pub fn postpone(&mut self, position: usize, deadline: Instant) {
        self.groups.as_flattened_mut()[position] = rough(deadline);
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
    #[inline]
    pub fn find_due(&mut self, now: Instant, positions: &mut Vec<u32>) {
        if self.earliest < LATEST && self.earliest <= rough(now) {
            self.search(rough(now), positions);
        }
    }

    fn search(&mut self, now: Rough, positions: &mut Vec<u32>) {
        self.earliest = LATEST;
        for (top, top_summary) in self.top_summaries.iter_mut().enumerate() {
            if *top_summary <= now {
                let summaries = &mut self.summaries[top];
                let found = positions.len();
                for index in due_in(summaries, now) {
                    let group = top * Bits::LEN + index;
                    let (deadlines, start) = (&self.groups[group], group * Bits::LEN);
                    let due = due_in(deadlines, now);
                    if due.is_empty() {
                        summaries[index] = earliest_in(deadlines);
                    }
                    due.for_each(|member| positions.push((start + member) as u32));
                }
                if positions.len() == found {
                    *top_summary = earliest_in(summaries);
                }
            }
            self.earliest = earlier(self.earliest, *top_summary);
        }
    }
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

#[inline(always)]
fn due_in(group: &Group, now: Rough) -> Bits {
    Bits::from_fn(|member| group[member] <= now)
}

impl Default for Deadlines {
    fn default() -> Self {
        let (groups, summaries, top_summaries) = Default::default();
        Self { groups, summaries, top_summaries, earliest: LATEST }
    }
}
