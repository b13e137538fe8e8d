//! Finding what is due without looking at all that waits.

use alloc::vec::Vec;
use core::iter;

use crate::alarm::{Instant, is_never};

/// An instant to about a millisecond, or seven digits. Rounding keeps the order, and the processor
/// compares four or more of these at a time.
type Rough = f32;

const LATEST: Rough = Rough::INFINITY;

#[inline]
fn rough(instant: Instant) -> Rough {
    (instant >> 20).clamp(0, i64::MAX.into()) as i64 as Rough
}

const GROUP: usize = u32::BITS as usize;

type Group = [Rough; GROUP];

/// A deadline for each slot of a list, on one clock.
///
/// A summary is no later than the earliest deadline that it covers. A search that finds nothing due
/// under it makes it exact.
pub(crate) struct Deadlines {
    groups: Vec<Group>,
    /// One for each of `groups`, in groups of their own.
    summaries: Vec<Group>,
    /// The summary of them all.
    earliest: Rough,
}

impl Deadlines {
    #[inline]
    pub fn set(&mut self, slot: u32, deadline: Instant) {
        let (slot, group) = (slot as usize, slot as usize / GROUP);
        if group >= self.groups.len() {
            self.grow(group + 1);
        }
        let deadline = if is_never(deadline) { LATEST } else { rough(deadline) };
        self.groups.as_flattened_mut()[slot] = deadline;
        let summary = &mut self.summaries.as_flattened_mut()[group];
        if deadline < *summary {
            (*summary, self.earliest) = (deadline, self.earliest.min(deadline));
        }
    }

    #[cold]
    fn grow(&mut self, groups: usize) {
        self.groups.resize(groups, [LATEST; _]);
        self.summaries.resize(groups.div_ceil(GROUP), [LATEST; _]);
    }

    /// Adds the slots that are due by `now`, and perhaps some that nearly are.
    #[inline]
    pub fn find_due(&mut self, now: Instant, slots: &mut Vec<u32>) {
        if self.earliest <= rough(now) {
            self.search(rough(now), slots);
        }
    }

    fn search(&mut self, now: Rough, slots: &mut Vec<u32>) {
        let at_first = slots.len();
        for (top, summaries) in self.summaries.iter_mut().enumerate() {
            for index in due_in(summaries, now) {
                let (group, found) = (top * GROUP + index, slots.len());
                slots
                    .extend(due_in(&self.groups[group], now).map(|it| (group * GROUP + it) as u32));
                if slots.len() == found {
                    summaries[index] = earliest_in(&self.groups[group]);
                }
            }
        }
        if slots.len() == at_first {
            self.earliest = earliest_in(self.summaries.as_flattened());
        }
    }
}

#[inline]
fn earliest_in(deadlines: &[Rough]) -> Rough {
    deadlines.iter().copied().fold(LATEST, Rough::min)
}

/// Compares the whole group first, with no branch, so that the compiler can vectorise that.
#[inline(always)]
fn due_in(group: &Group, now: Rough) -> impl Iterator<Item = usize> + use<> {
    let mut due = (0..GROUP).fold(0, |due, index| due | u32::from(group[index] <= now) << index);
    iter::from_fn(move || {
        let index = (due != 0).then_some(due.trailing_zeros() as usize)?;
        due &= due - 1;
        Some(index)
    })
}

impl Default for Deadlines {
    fn default() -> Self {
        Self { groups: Vec::new(), summaries: Vec::new(), earliest: LATEST }
    }
}
