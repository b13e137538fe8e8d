//! What a timer, an interval service or a script is waiting for.

use core::{cell::Cell, time::Duration};

use crate::{Time, Wait};

/// A reading of one of a [`Timeline`]'s clocks, in nanoseconds.
pub(crate) type Instant = i128;

/// No clock gets half as far, so what is counted from here, forwards or back, never comes either.
pub(crate) const NEVER: Instant = Instant::MAX / 2;

#[inline]
pub(crate) fn is_never(instant: Instant) -> bool {
    instant > NEVER / 2
}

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
#[derive(Clone, Default)]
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

/// The countdown of a timer or an interval service.
pub(crate) struct Countdown {
    /// Counted from [`NEVER`] while it is blocked.
    pub due: Cell<Instant>,
    pub period: u64,
    /// The low bits of game and real time at the last call. While it is blocked, relative to then.
    last_call: [Cell<u64>; 2],
    pub measure: Measure,
    /// That of its service, kept here to fill what would be padding.
    pub batch: u16,
}

impl Countdown {
    /// A countdown that has not started.
    #[inline]
    pub fn new(wait: Wait, batch: u16) -> Self {
        let (measure, length) = Measure::of(wait);
        let period = length.try_into().unwrap_or(u64::MAX);
        Self {
            due: Cell::new(NEVER + length),
            period,
            measure,
            batch,
            last_call: Default::default(),
        }
    }

    #[inline]
    pub fn set_running(&self, is_running: bool, timeline: &Timeline) {
        let signed = |shift: Instant| if is_running { shift } else { -shift };
        self.due.update(|due| due + signed(timeline.now(self.measure) - NEVER));
        for (last, measure) in self.last_call.iter().zip(Measure::ALL) {
            last.update(|last| last.wrapping_add(signed(timeline.now(measure)) as u64));
        }
    }

    /// What `due` is relative to.
    pub fn now(&self, timeline: &Timeline) -> Instant {
        if is_never(self.due.get()) { NEVER } else { timeline.now(self.measure) }
    }

    #[inline]
    pub fn is_due(&self, timeline: &Timeline) -> bool {
        self.due.get() <= timeline.now(self.measure)
    }

    /// Takes `length` off. Returns the game and real time that this covers.
    #[inline(always)]
    pub fn take(&self, length: u64, timeline: &Timeline) -> [u64; 2] {
        self.due.update(|due| due + Instant::from(length));
        let cover = |measure: Measure| {
            let now = timeline.now(measure) as u64;
            let since = now.wrapping_sub(self.last_call[measure as usize].replace(now));
            if measure == self.measure { length } else { since }
        };
        [cover(Measure::Game), cover(Measure::Real)]
    }

    /// The length of all the intervals that have passed.
    pub fn all_passed(&self, timeline: &Timeline) -> u64 {
        let (period, late) = (self.period.into(), timeline.now(self.measure) - self.due.get());
        (late - late.rem_euclid(period) + period).try_into().unwrap_or(u64::MAX)
    }
}
