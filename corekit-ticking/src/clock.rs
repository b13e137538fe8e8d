//! Turning the deltas that an engine reports into frames and fixed steps.

use core::{fmt, mem, num::NonZeroU64, time::Duration};

use crate::Time;

/// The fixed step of a new loop: 50 a second, which unlike 60 is a whole number of nanoseconds.
pub const DEFAULT_FIXED_STEP: Duration = Duration::from_millis(20);

/// The longest frame of a new loop. A debugger stop or a closed lid then costs one short hitch.
pub const DEFAULT_MAX_FRAME: Duration = Duration::from_millis(250);

/// The most fixed steps, or calls to one interval service, that a frame makes, whatever the scale
/// and step. More would freeze the game, so they are skipped.
pub const MAX_CATCH_UP: u32 = 10_000;

/// A time setting or delta that was refused. Nothing changed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TimeError {
    /// The time scale was NaN, negative or infinite.
    Scale(f64),
    /// The delta, in seconds, was NaN, negative or infinite.
    Delta(f32),
    /// The fixed step was zero.
    ZeroStep,
    /// The longest frame was zero.
    ZeroMaxFrame,
}

impl fmt::Display for TimeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scale(it) => write!(f, "a time scale must be finite and 0 or more, not {it}"),
            Self::Delta(it) => write!(f, "a delta must be finite and 0 or more, not {it} s"),
            Self::ZeroStep => f.write_str("the fixed step must be longer than zero"),
            Self::ZeroMaxFrame => f.write_str("the longest frame must be longer than zero"),
        }
    }
}

impl core::error::Error for TimeError {}

/// A frame's delta, from an engine that reports seconds.
///
/// # Errors
/// If `secs` is NaN, negative or infinite.
pub fn delta_from_secs(secs: f32) -> Result<Duration, TimeError> {
    if !secs.is_finite() || secs < 0.0 {
        return Err(TimeError::Delta(secs));
    }
    Ok(Duration::try_from_secs_f32(secs).unwrap_or(Duration::MAX))
}

pub(crate) fn checked_step(step: Duration) -> Result<NonZeroU64, TimeError> {
    NonZeroU64::new(saturated(step.as_nanos())).ok_or(TimeError::ZeroStep)
}

pub(crate) fn checked_scale(scale: f64) -> Result<f64, TimeError> {
    if scale.is_finite() && scale >= 0.0 { Ok(scale) } else { Err(TimeError::Scale(scale)) }
}

pub(crate) fn checked_max_frame(max_frame: Duration) -> Result<u128, TimeError> {
    if max_frame.is_zero() { Err(TimeError::ZeroMaxFrame) } else { Ok(max_frame.as_nanos()) }
}

#[inline]
fn saturated(nanos: u128) -> u64 {
    nanos.try_into().unwrap_or(u64::MAX)
}

#[inline]
fn scaled(nanos: u64, scale: f64) -> u64 {
    if scale == 1.0 { nanos } else { (nanos as f64 * scale + 0.5) as u64 }
}

/// A loop's clock as plain data, from [`TickService::clock`](crate::TickService::clock).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SavedClock {
    /// Game time since the loop began.
    pub elapsed: Duration,
    /// The part of that which no fixed step has covered yet.
    pub leftover: Duration,
    /// How many frames there have been.
    pub frame: u64,
    /// See [`set_time_scale`](crate::TickService::set_time_scale).
    pub time_scale: f64,
    /// See [`set_paused`](crate::TickService::set_paused).
    pub is_paused: bool,
    /// See [`set_fixed_step`](crate::TickService::set_fixed_step).
    pub fixed_step: Duration,
    /// See [`set_max_frame`](crate::TickService::set_max_frame).
    pub max_frame: Duration,
}

impl SavedClock {
    /// Whether [`set_clock`](crate::TickService::set_clock) would take it.
    ///
    /// # Errors
    /// If its scale, step or longest frame is one that the setters refuse.
    pub fn check(self) -> Result<(), TimeError> {
        Clock::restore(self).map(drop)
    }
}

pub(crate) struct Clock {
    pub scale: f64,
    pub is_paused: bool,
    /// In nanoseconds, as `max_frame` is.
    pub step: NonZeroU64,
    pub max_frame: u128,
    /// The latest frame.
    pub time: Time,
    /// How many of that frame's fixed steps have yet to begin.
    steps_left: u32,
    /// If the engine calls for the steps: how much of the coming frame they have covered.
    pub ahead: Option<u64>,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            scale: 1.0,
            is_paused: false,
            step: checked_step(DEFAULT_FIXED_STEP).expect("not zero"),
            max_frame: DEFAULT_MAX_FRAME.as_nanos(),
            time: Time::default(),
            steps_left: 0,
            ahead: None,
        }
    }
}

impl Clock {
    /// Begins a frame, and returns it and its scale. `runs_steps` says whether anything runs in
    /// fixed steps.
    #[inline(always)]
    pub fn advance(&mut self, reported: Duration, runs_steps: bool) -> (Time, f64) {
        let (reported, scale) =
            (reported.as_nanos(), if self.is_paused { 0.0 } else { self.scale });
        let mut real_delta = saturated(reported.min(self.max_frame));
        let mut delta = scaled(real_delta, scale);
        let most = self.step.get().saturating_mul(MAX_CATCH_UP.into());
        if runs_steps && delta > most {
            (delta, real_delta) = (most, scaled(most, scale.recip()).min(real_delta));
        }
        let mut time = self.time;
        let uncounted = delta.saturating_sub(self.ahead.as_mut().map_or(0, mem::take));
        let due = time.leftover.saturating_add(uncounted);
        // A step that was shortened during a pause may be due already; it waits for time to resume.
        let is_stepless = scale == 0.0 || self.ahead.is_some();
        let (steps, leftover) =
            if is_stepless { (0, due) } else { (due / self.step, due % self.step) };
        time.set_deltas(delta, real_delta);
        time.fixed_steps = steps.min(MAX_CATCH_UP.into()) as u32;
        time.elapsed += u128::from(uncounted);
        time.dropped = reported - u128::from(real_delta);
        (time.frame, time.leftover, time.step) =
            (time.frame.wrapping_add(1), leftover, self.step.get());
        self.steps_left = if runs_steps { time.fixed_steps } else { 0 };
        self.time = time;
        (time, scale)
    }

    /// Makes one step due, by taking the time that it lacks from the coming frame.
    pub fn call_for_step(&mut self) {
        let (time, step) = (&mut self.time, self.step.get());
        let lacking = step.saturating_sub(time.leftover);
        time.elapsed += u128::from(lacking);
        (time.leftover, time.step) = (time.leftover.saturating_sub(step), step);
        self.ahead = self.ahead.map(|ahead| ahead.saturating_add(lacking));
        self.steps_left = 1;
    }

    /// Begins the frame's next fixed step, and returns the time as that sees it.
    #[inline]
    pub fn next_step(&mut self, scale: f64) -> Option<Time> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        let mut time = self.time;
        time.set_deltas(time.step, scaled(time.step, scale.recip()));
        time.elapsed = time.elapsed.saturating_sub(self.not_stepped().into());
        Some(time)
    }

    /// The game time that has passed, and that no fixed step has begun to cover.
    #[inline]
    fn not_stepped(&self) -> u64 {
        self.time.step.saturating_mul(self.steps_left.into()).saturating_add(self.time.leftover)
    }

    pub fn save(&self) -> SavedClock {
        SavedClock {
            elapsed: self.time.elapsed(),
            leftover: Duration::from_nanos(self.not_stepped()),
            frame: self.time.frame,
            time_scale: self.scale,
            is_paused: self.is_paused,
            fixed_step: Duration::from_nanos(self.step.get()),
            max_frame: Duration::from_nanos_u128(self.max_frame),
        }
    }

    pub fn restore(saved: SavedClock) -> Result<Self, TimeError> {
        let step = checked_step(saved.fixed_step)?;
        let time = Time {
            elapsed: saved.elapsed.as_nanos(),
            leftover: saturated(saved.leftover.as_nanos()),
            frame: saved.frame,
            step: step.get(),
            ..Time::default()
        };
        let (scale, max_frame) =
            (checked_scale(saved.time_scale)?, checked_max_frame(saved.max_frame)?);
        Ok(Self { scale, is_paused: saved.is_paused, step, max_frame, time, ..Self::default() })
    }
}
