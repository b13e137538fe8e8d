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

/// A frame counts as a second on its clock, so that all the clocks can be rounded alike.
const FRAME: Instant = 1_000_000_000;

/// What a wait is measured in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Measure {
    Game,
    Real,
    Frames,
    /// The loop's [`Time::elapsed`], which no block holds up.
    Elapsed,
}

impl Measure {
    pub const ALL: [Self; 4] = [Self::Game, Self::Real, Self::Frames, Self::Elapsed];

    /// The clock of `wait`, and its length on that.
    #[inline]
    pub fn of(wait: Wait) -> (Self, Instant) {
        match wait {
            Wait::Time(time) | Wait::FixedTime(time) => (Self::Game, time.as_nanos() as Instant),
            Wait::RealTime(time) | Wait::RealTimeLeft { time, .. } => {
                (Self::Real, time.as_nanos() as Instant)
            }
            Wait::Frames(frames) | Wait::FixedFrames(frames) | Wait::FramesLeft { frames, .. } => {
                (Self::Frames, Instant::from(frames) * FRAME)
            }
        }
    }
}

/// The clocks of the frames, or of the fixed steps. Only differences between readings matter.
#[derive(Default)]
pub(crate) struct Timeline {
    clocks: [Cell<Instant>; Measure::ALL.len()],
    /// The latest frame or step.
    time: Cell<Time>,
}

impl Timeline {
    #[inline]
    pub fn now(&self, measure: Measure) -> Instant {
        self.clocks[measure as usize].get()
    }

    #[inline]
    pub fn time(&self) -> Time {
        self.time.get()
    }

    #[inline]
    pub fn add(&self, measure: Measure, length: Instant) {
        self.clocks[measure as usize].update(|now| now + length);
    }

    /// Moves on by one frame or step.
    #[inline]
    pub fn advance(&self, time: &Time, is_paused: bool) {
        self.add(Measure::Game, time.delta.into());
        self.add(Measure::Real, time.real_delta.into());
        self.add(Measure::Frames, if is_paused { 0 } else { FRAME });
        self.clocks[Measure::Elapsed as usize].set(time.elapsed as Instant);
        self.time.set(*time);
    }
}

/// The countdown of a timer or an interval service.
pub(crate) struct Countdown {
    /// Counted from [`NEVER`] while it is blocked.
    pub due: Cell<Instant>,
    pub period: u64,
    /// The low bits of game and real time at the last call. Counted from [`NEVER`] likewise.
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
            last_call: [const { Cell::new(NEVER as u64) }; _],
        }
    }

    #[inline]
    pub fn set_running(&self, is_running: bool, timeline: &Timeline) {
        let signed = |shift: Instant| if is_running { shift } else { -shift };
        self.due.update(|due| due + signed(timeline.now(self.measure) - NEVER));
        for (last, measure) in self.last_call.iter().zip(Measure::ALL) {
            last.update(|last| last.wrapping_add(signed(timeline.now(measure) - NEVER) as u64));
        }
    }

    /// What `due`, or a last call, is relative to.
    fn now(&self, measure: Measure, timeline: &Timeline) -> Instant {
        if is_never(self.due.get()) { NEVER } else { timeline.now(measure) }
    }

    /// What is left, in a form that starts it again as it is now.
    pub fn remaining(&self, timeline: &Timeline, is_fixed: bool, is_timer: bool) -> Wait {
        let left = (self.due.get() - self.now(self.measure, timeline)).max(0);
        let (time, frames) = (Duration::from_nanos_u128(left as u128), (left / FRAME) as u32);
        let [delta, real_delta] = [Measure::Game, Measure::Real].map(|measure| {
            let last = self.last_call[measure as usize].get();
            Duration::from_nanos((self.now(measure, timeline) as u64).wrapping_sub(last))
        });
        match self.measure {
            Measure::Frames if !is_timer => Wait::FramesLeft { frames, delta, real_delta },
            Measure::Frames if is_fixed => Wait::FixedFrames(frames),
            Measure::Frames => Wait::Frames(frames),
            Measure::Real if !is_timer => Wait::RealTimeLeft { time, delta },
            Measure::Real => Wait::RealTime(time),
            _ if is_fixed => Wait::FixedTime(time),
            _ => Wait::Time(time),
        }
    }

    /// Returns false if one of the two counts frames, and the other time.
    pub fn set_remaining(&self, wait: Wait, timeline: &Timeline) -> bool {
        let (measure, length) = Measure::of(wait);
        if (measure == Measure::Frames) != (self.measure == Measure::Frames) {
            return false;
        }
        let since_last_call: &[Duration] = match wait {
            Wait::FramesLeft { delta, real_delta, .. } => &[delta, real_delta],
            Wait::RealTimeLeft { delta, .. } => &[delta],
            _ => &[],
        };
        for (since, measure) in since_last_call.iter().zip(Measure::ALL) {
            let last = self.now(measure, timeline) - since.as_nanos() as Instant;
            self.last_call[measure as usize].set(last as u64);
        }
        self.due.set(self.now(self.measure, timeline) + length);
        true
    }

    /// Whether it fell due in real time that a long frame dropped.
    #[inline]
    pub fn is_in_gap(&self, timeline: &Timeline) -> bool {
        let start = || timeline.now(Measure::Real) - Instant::from(timeline.time().real_delta);
        self.measure == Measure::Real && self.due.get() < start()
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
