//! What a timer, an interval service or a script is waiting for.

use core::{cell::Cell, time::Duration};

use crate::{Time, Wait};

/// A reading of one of a [`Timeline`]'s clocks, in nanoseconds.
pub(crate) type Instant = i128;

pub(crate) const NEVER: Instant = Instant::MAX;

/// A frame counts as a second on its clock, so that all three clocks can be rounded alike.
const FRAME: Instant = 1_000_000_000;

/// What a wait is measured in.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Measure {
    #[default]
    Game,
    Real,
    Frames,
}

impl Measure {
    pub const ALL: [Self; 3] = [Self::Game, Self::Real, Self::Frames];

    /// The clock of `wait`, and its length on that.
    #[inline]
    pub fn of(wait: Wait) -> (Self, Instant) {
        match wait {
            Wait::Time(time) | Wait::FixedTime(time) => (Self::Game, time.as_nanos() as Instant),
            Wait::RealTime(time) => (Self::Real, time.as_nanos() as Instant),
            Wait::Frames(count) => (Self::Frames, Instant::from(count) * FRAME),
        }
    }

    /// Undoes [`of`](Self::of).
    pub fn wait(self, length: Instant) -> Wait {
        let time = Duration::from_nanos_u128(length.max(0) as u128);
        match self {
            Self::Game => Wait::Time(time),
            Self::Real => Wait::RealTime(time),
            Self::Frames => Wait::Frames(time.as_secs() as u32),
        }
    }
}

/// The clocks of the frames, or of the fixed steps. Only differences between readings matter.
#[derive(Default)]
pub(crate) struct Timeline([Cell<Instant>; 3]);

impl Timeline {
    #[inline]
    pub fn now(&self, measure: Measure) -> Instant {
        self.0[measure as usize].get()
    }

    #[inline]
    pub fn add(&self, measure: Measure, length: Instant) {
        self.0[measure as usize].update(|now| now + length);
    }

    /// Moves on by one frame or step.
    #[inline]
    pub fn advance(&self, time: &Time, is_paused: bool) {
        self.add(Measure::Game, time.delta.into());
        self.add(Measure::Real, time.real_delta.into());
        self.add(Measure::Frames, if is_paused { 0 } else { FRAME });
    }
}

/// The countdown of a timer or an interval service. While that is blocked, its instants are kept
/// relative to when it stopped.
#[derive(Default)]
pub(crate) struct Countdown {
    pub due: Cell<Instant>,
    period: u64,
    /// The low bits of game and real time at the last call.
    last_call: [Cell<u64>; 2],
    pub measure: Measure,
    pub is_running: Cell<bool>,
}

impl Countdown {
    /// A countdown that has started.
    pub fn new(wait: Wait, timeline: &Timeline) -> Self {
        let (measure, length) = Measure::of(wait);
        let period = length.try_into().unwrap_or(u64::MAX);
        let countdown = Self { due: length.into(), period, measure, ..Self::default() };
        countdown.set_running(true, timeline);
        countdown
    }

    pub fn set_running(&self, is_running: bool, timeline: &Timeline) {
        self.is_running.set(is_running);
        let shift = |measure| timeline.now(measure) * if is_running { 1 } else { -1 };
        self.due.update(|due| due + shift(self.measure));
        for (last, measure) in self.last_call.iter().zip(Measure::ALL) {
            last.update(|last| last.wrapping_add(shift(measure) as u64));
        }
    }

    /// What its instants are relative to.
    pub fn now(&self, timeline: &Timeline) -> Instant {
        if self.is_running.get() { timeline.now(self.measure) } else { 0 }
    }

    #[inline]
    pub fn is_due(&self, timeline: &Timeline) -> bool {
        self.due.get() <= timeline.now(self.measure) && self.is_running.get()
    }

    /// Takes one interval off, or if `takes_all` every one that has passed, so that no time is lost.
    /// Returns the game and real time that this covers.
    #[inline]
    pub fn take_interval(&self, timeline: &Timeline, takes_all: bool) -> [u64; 2] {
        let mut length = self.period;
        if takes_all {
            core::hint::cold_path();
            let (period, late) = (self.period.into(), timeline.now(self.measure) - self.due.get());
            length = (late - late.rem_euclid(period) + period).try_into().unwrap_or(u64::MAX);
        }
        self.due.update(|due| due + Instant::from(length));
        let cover = |measure: Measure| {
            let last = &self.last_call[measure as usize];
            let since = (timeline.now(measure) as u64).wrapping_sub(last.get());
            let covered = if measure == self.measure { length } else { since };
            last.set(last.get().wrapping_add(covered));
            covered
        };
        [cover(Measure::Game), cover(Measure::Real)]
    }
}
