//! Finding what is due without looking at all that waits.

use alloc::vec::Vec;

use callback_list::Bits;

use crate::alarm::{Instant, NEVER};

/// An instant to about a millisecond, or seven digits. Rounding keeps the order, and the processor
/// compares four or more of these at a time.
type Rough = f32;

#[inline]
fn rough(instant: Instant) -> Rough {
    i64::try_from(instant >> 20)
        .map_or(if instant < 0 { Rough::MIN } else { Rough::MAX }, |it| it as Rough)
}

/// A deadline for each position of a list, on one clock.
pub(crate) struct Deadlines {
    groups: Vec<[Rough; Bits::LEN]>,
    /// For each group, and then for all: no later than the earliest. A search makes them exact.
    earliest: Vec<Rough>,
    earliest_of_all: Rough,
}

impl Deadlines {
    #[inline]
    pub fn set(&mut self, position: usize, deadline: Instant) {
        let group = position / Bits::LEN;
        if group >= self.groups.len() {
            if deadline == NEVER {
                return;
            }
            self.grow(group + 1);
        }
        let deadline = if deadline == NEVER { Rough::INFINITY } else { rough(deadline) };
        self.groups[group][position % Bits::LEN] = deadline;
        self.earliest[group] = earlier(self.earliest[group], deadline);
        self.earliest_of_all = earlier(self.earliest_of_all, deadline);
    }

    #[cold]
    fn grow(&mut self, groups: usize) {
        self.groups.resize(groups, [Rough::INFINITY; _]);
        self.earliest.resize(groups, Rough::INFINITY);
    }

    /// Forgets the deadlines from `position` on.
    pub fn truncate(&mut self, position: usize) {
        self.groups.truncate(position.div_ceil(Bits::LEN));
        self.earliest.truncate(self.groups.len());
        self.groups
            .as_flattened_mut()
            .iter_mut()
            .skip(position)
            .for_each(|it| *it = Rough::INFINITY);
    }

    /// Adds the positions that are due by `now`, and perhaps some that nearly are, in order.
    #[inline]
    pub fn find_due(&mut self, now: Instant, positions: &mut Vec<u32>) {
        let now = rough(now);
        if self.earliest_of_all <= now {
            self.search(now, positions);
        }
    }

    fn search(&mut self, now: Rough, positions: &mut Vec<u32>) {
        let mut earliest_of_all = Rough::INFINITY;
        for (index, (group, earliest)) in (0..).zip(self.groups.iter().zip(&mut self.earliest)) {
            if *earliest <= now {
                *earliest = earliest_in(group);
                let start = index * Bits::LEN as u32;
                due_in(group, now).for_each(|member| positions.push(start + member as u32));
            }
            earliest_of_all = earlier(earliest_of_all, *earliest);
        }
        self.earliest_of_all = earliest_of_all;
    }
}

/// One instruction, unlike `min`, which allows for NaN.
#[inline(always)]
fn earlier(first: Rough, second: Rough) -> Rough {
    if first < second { first } else { second }
}

#[inline(always)]
fn earliest_in(group: &[Rough; Bits::LEN]) -> Rough {
    let mut lanes = [Rough::INFINITY; 8];
    for row in group.as_chunks::<8>().0 {
        lanes = core::array::from_fn(|lane| earlier(lanes[lane], row[lane]));
    }
    lanes.into_iter().fold(Rough::INFINITY, earlier)
}

#[inline(always)]
fn due_in(group: &[Rough; Bits::LEN], now: Rough) -> Bits {
    Bits::from_fn(|member| group[member] <= now)
}

impl Default for Deadlines {
    fn default() -> Self {
        Self { groups: Vec::new(), earliest: Vec::new(), earliest_of_all: Rough::INFINITY }
    }
}
