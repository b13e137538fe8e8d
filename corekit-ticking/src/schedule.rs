//! When a service runs.

use core::time::Duration;

use crate::alarm::Measure;

/// The parts of a frame, in the order that they run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    /// Once for each whole fixed step of game time: not at all in some frames, often in others.
    Fixed,
    /// Once a frame, after the fixed steps and the one-shot timers.
    #[default]
    Update,
    /// Once a frame, last.
    Late,
}

/// How long a timer, or a service between calls, waits. A `Duration` converts to game time.
///
/// The wait stands still while its registration is paused, blocked or behind a locked locker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Wait {
    /// Game time, which follows the time scale.
    Time(Duration),
    /// Real time, which does not.
    RealTime(Duration),
    /// Runs of the phase: frames, or fixed steps. Those at a time scale of zero do not count.
    Frames(u32),
    /// Game time, for a timer that rings in a fixed step wherever it is started. It is what such a
    /// timer has [left](crate::Registration::remaining), so that a loaded game starts it right.
    FixedTime(Duration),
    /// The frames of such a timer, which are fixed steps.
    FixedFrames(u32),
    /// What an interval in frames has [left](crate::Registration::remaining).
    FramesLeft {
        /// How many frames, or steps, until its next call.
        frames: u32,
        /// The game time since its last call, which the next one covers too.
        delta: Duration,
        /// The same in real time.
        real_delta: Duration,
    },
    /// What an interval in real time has left.
    RealTimeLeft {
        /// How long until its next call.
        time: Duration,
        /// The game time since its last call, which the next one covers too.
        delta: Duration,
    },
}

impl Wait {
    /// How long it is, unless it counts frames.
    pub fn duration(self) -> Option<Duration> {
        match self {
            Self::Time(time)
            | Self::RealTime(time)
            | Self::FixedTime(time)
            | Self::RealTimeLeft { time, .. } => Some(time),
            Self::Frames(_) | Self::FixedFrames(_) | Self::FramesLeft { .. } => None,
        }
    }
}

impl From<Duration> for Wait {
    fn from(time: Duration) -> Self {
        Self::Time(time)
    }
}

/// A service's phase, interval and batching. The default is every update.
///
/// ```
/// # use corekit_ticking::{Schedule, Wait};
/// let bullets = Schedule::FIXED.batched();
/// let pathfinding = Schedule::UPDATE.every(Wait::Frames(10));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Schedule {
    pub(crate) phase: Phase,
    pub(crate) interval: Option<Wait>,
    pub(crate) is_batched: bool,
}

impl Schedule {
    /// Every fixed step.
    pub const FIXED: Self = Self::of(Phase::Fixed);
    /// Every frame.
    pub const UPDATE: Self = Self::of(Phase::Update);
    /// Every frame, after the updates.
    pub const LATE: Self = Self::of(Phase::Late);

    const fn of(phase: Phase) -> Self {
        Self { phase, interval: None, is_batched: false }
    }

    /// Runs the service, in its usual place, each time that `interval` has passed.
    ///
    /// Its delta is one interval, and on the other clock the time since its last call. When one
    /// frame covers several intervals it is called for each, up to
    /// [`MAX_CATCH_UP`](crate::MAX_CATCH_UP) times, so the frame rate does not change the count. Real
    /// time that a long frame drops makes just one call, which covers it all. An
    /// interval of zero means no interval.
    pub fn every(self, interval: impl Into<Wait>) -> Self {
        Self { interval: Some(interval.into()).filter(|wait| Measure::of(*wait).1 > 0), ..self }
    }

    /// Keeps the service beside the others of its type, and ticks them in one inlined loop. For a crowd
    /// that is several times as fast, and spawning does not allocate whatever the type's size.
    ///
    /// Within a phase and priority, unbatched services run first. Then comes each batched type, in
    /// the order that the types were first registered with this loop, each in registration order.
    pub const fn batched(self) -> Self {
        Self { is_batched: true, ..self }
    }
}
