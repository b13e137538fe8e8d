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

/// Each is 32 times as short as the one below, so the top one is a few groups for 100,000 slots.
const LEVELS: usize = 3;

/// A deadline for each slot of a list, on one clock.
///
/// Above those are levels with a summary for each group below, which is no later than the group's
/// earliest. A search that finds nothing due under a summary makes it exact.
pub(crate) struct Deadlines {
    levels: [Vec<Group>; LEVELS],
    /// The summary of the top level.
    earliest: Rough,
}

impl Deadlines {
    #[inline]
    pub fn set(&mut self, slot: u32, deadline: Instant) {
        let deadline = if is_never(deadline) { LATEST } else { rough(deadline) };
        match self.levels[0].as_flattened_mut().get_mut(slot as usize) {
            Some(old) if *old <= deadline => *old = deadline,
            None if deadline == LATEST => {}
            _ => self.bring_forward(slot as usize, deadline),
        }
    }

    fn bring_forward(&mut self, mut index: usize, deadline: Rough) {
        for level in &mut self.levels {
            if index / GROUP >= level.len() {
                level.resize(index / GROUP + 1, [LATEST; _]);
            }
            let old = &mut level.as_flattened_mut()[index];
            (*old, index) = (old.min(deadline), index / GROUP);
        }
        self.earliest = self.earliest.min(deadline);
    }

    /// Adds the slots that are due by `now`, and perhaps some that nearly are.
    #[inline]
    pub fn find_due(&mut self, now: Instant, slots: &mut Vec<u32>) {
        if self.earliest < LATEST && self.earliest <= rough(now) {
            let (found, top) = (slots.len(), LEVELS - 1);
            (0..self.levels[top].len())
                .for_each(|group| self.search(top, group, rough(now), slots));
            if slots.len() == found {
                self.earliest = earliest_in(self.levels[top].as_flattened());
            }
        }
    }

    fn search(&mut self, level: usize, group: usize, now: Rough, slots: &mut Vec<u32>) {
        for index in due_in(&self.levels[level][group], now).map(|it| group * GROUP + it) {
            let found = slots.len();
            match level {
                1 => slots.extend(
                    due_in(&self.levels[0][index], now).map(|it| (index * GROUP + it) as u32),
                ),
                _ => self.search(level - 1, index, now, slots),
            }
            if slots.len() == found {
                self.levels[level].as_flattened_mut()[index] =
                    earliest_in(&self.levels[level - 1][index]);
            }
        }
    }
}

/// `min` would allow for NaN, at several times the cost.
#[inline]
fn earliest_in(deadlines: &[Rough]) -> Rough {
    deadlines.iter().copied().fold(LATEST, |least, it| if it < least { it } else { least })
}

/// Compares the whole group first, with no branch, so that the compiler can vectorise that.
#[inline(always)]
fn due_in(group: &Group, now: Rough) -> impl Iterator<Item = usize> + use<> {
    let mut due = 0;
    for (index, deadline) in group.iter().enumerate() {
        due |= u32::from(*deadline <= now) << index;
    }
    iter::from_fn(move || {
        let index = (due != 0).then_some(due.trailing_zeros() as usize)?;
        due &= due - 1;
        Some(index)
    })
}

impl Default for Deadlines {
    fn default() -> Self {
        Self { levels: Default::default(), earliest: LATEST }
    }
}
