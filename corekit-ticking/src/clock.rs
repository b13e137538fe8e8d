//! Turning the deltas that an engine reports into frames and fixed steps.

use core::{fmt, num::NonZeroU64, time::Duration};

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

pub(crate) fn delta_from_secs(secs: f32) -> Result<Duration, TimeError> {
    if !secs.is_finite() || secs < 0.0 {
        return Err(TimeError::Delta(secs));
    }
    Ok(Duration::try_from_secs_f32(secs).unwrap_or(Duration::MAX))
}

pub(crate) fn step_from(step: Duration) -> Result<NonZeroU64, TimeError> {
    NonZeroU64::new(saturated(step.as_nanos())).ok_or(TimeError::ZeroStep)
}

#[inline]
fn saturated(nanos: u128) -> u64 {
    nanos.try_into().unwrap_or(u64::MAX)
}

#[inline]
fn scaled(nanos: u64, scale: f64) -> u64 {
    if scale == 1.0 { nanos } else { (nanos as f64 * scale + 0.5) as u64 }
}

pub(crate) struct Clock {
    pub scale: f64,
    /// In nanoseconds, as `max_frame` is.
    pub step: NonZeroU64,
    pub max_frame: u128,
    /// The latest frame.
    pub time: Time,
}

impl Default for Clock {
    fn default() -> Self {
        let step = step_from(DEFAULT_FIXED_STEP).expect("not zero");
        Self { scale: 1.0, step, max_frame: DEFAULT_MAX_FRAME.as_nanos(), time: Time::default() }
    }
}

impl Clock {
    /// Begins a frame. `runs_steps` says whether fixed steps cost anything.
    #[inline]
    pub fn advance(&mut self, reported: Duration, runs_steps: bool) -> Time {
        let reported = reported.as_nanos();
        let mut real_delta = saturated(reported.min(self.max_frame));
        let mut delta = scaled(real_delta, self.scale);
        let most = self.step.get().saturating_mul(MAX_CATCH_UP.into());
        if runs_steps && delta > most {
            (delta, real_delta) = (most, scaled(most, self.scale.recip()).min(real_delta));
        }
        let last = &self.time;
        let due = last.leftover.saturating_add(delta);
        // A step that was shortened during a pause may be due already; it waits for time to resume.
        let (steps, leftover) =
            if self.scale == 0.0 { (0, due) } else { (due / self.step, due % self.step) };
        let time = Time {
            fixed_steps: steps.min(MAX_CATCH_UP.into()) as u32,
            elapsed: last.elapsed + u128::from(delta),
            dropped: reported - u128::from(real_delta),
            frame: last.frame + 1,
            leftover,
            step: self.step.get(),
            ..last.with_deltas(delta, real_delta)
        };
        self.time = time;
        time
    }
}

/// The time as each fixed step of `frame` sees it.
pub(crate) fn fixed_steps(frame: Time, scale: f64) -> impl Iterator<Item = Time> {
    let time = frame.with_deltas(frame.step, scaled(frame.step, scale.recip()));
    (0..frame.fixed_steps).rev().map(move |later_steps| {
        let ahead = frame.step.saturating_mul(later_steps.into()).saturating_add(frame.leftover);
        Time { elapsed: frame.elapsed.saturating_sub(ahead.into()), ..time }
    })
}
