//! The wait of a timer, an interval or a script, as what is left of it.

use std::time::Duration;

use corekit_game::ticking::{AccessError, Phase, Wait};

use super::Model;
use crate::op::{Home, Id};

/// In the order that timers ring.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clock {
    Game,
    Real,
    Frames,
}

#[derive(Clone, Copy)]
pub struct Countdown {
    pub clock: Clock,
    /// Nanoseconds or frames, as is `left`.
    length: i128,
    pub left: i128,
    /// The game and real time since the last call.
    since: (Duration, Duration),
}

impl Countdown {
    pub fn new(wait: Wait) -> Self {
        let nanos = wait.duration().unwrap_or_default().as_nanos() as i128;
        let (clock, length) = match wait {
            Wait::Frames(frames) | Wait::FixedFrames(frames) => (Clock::Frames, frames.into()),
            Wait::RealTime(_) => (Clock::Real, nanos),
            _ => (Clock::Game, nanos),
        };
        Self { clock, length, left: length, since: Default::default() }
    }

    /// Only real time passes while the loop is paused.
    pub fn is_due(&self, is_paused: bool) -> bool {
        self.left <= 0 && (!is_paused || self.clock == Clock::Real)
    }

    pub fn pass(&mut self, game: Duration, real: Duration, frames: u32) {
        self.since = (self.since.0 + game, self.since.1 + real);
        self.left -= match self.clock {
            Clock::Game => game.as_nanos() as i128,
            Clock::Real => real.as_nanos() as i128,
            Clock::Frames => frames.into(),
        };
    }

    /// Begins the next interval, or after a gap the first that has not passed. Returns the game and
    /// real time that the call covers.
    pub fn take_interval(&mut self, real_delta: Duration) -> (Duration, Duration) {
        let (game, real) = std::mem::take(&mut self.since);
        let is_in_gap = self.clock == Clock::Real && -self.left > real_delta.as_nanos() as i128;
        let length = self.length * if is_in_gap { 1 - self.left / self.length } else { 1 };
        self.left += length;
        match self.clock {
            Clock::Game => (Duration::from_nanos(length as u64), real),
            Clock::Real => (game, Duration::from_nanos(length as u64)),
            Clock::Frames => (game, real),
        }
    }
}

impl Model {
    /// The wait of a timer or interval, and whether fixed steps count it down.
    fn open_wait(&mut self, id: Id) -> Result<(&mut Countdown, bool), AccessError> {
        let callback = self.live(id).ok_or(AccessError::Gone)?;
        let is_fixed =
            matches!(callback.home, Home::Sleepers(Phase::Fixed) | Home::Timers(Phase::Fixed));
        let countdown = callback.countdown.as_mut().filter(|_| callback.script.is_none());
        Ok((countdown.ok_or(AccessError::WrongWait)?, is_fixed))
    }

    pub(super) fn remaining(&mut self, id: Id) -> Option<Wait> {
        let is_timer = matches!(self.live(id)?.home, Home::Timers(_));
        let (&mut Countdown { clock, left, since: (delta, real_delta), .. }, is_fixed) =
            self.open_wait(id).ok()?;
        let (time, frames) = (Duration::from_nanos(left.max(0) as u64), left.max(0) as u32);
        Some(match (clock, is_fixed) {
            (Clock::Real, _) if is_timer => Wait::RealTime(time),
            (Clock::Real, _) => Wait::RealTimeLeft { time, delta },
            (Clock::Game, false) => Wait::Time(time),
            (Clock::Game, true) => Wait::FixedTime(time),
            (Clock::Frames, false) if is_timer => Wait::Frames(frames),
            (Clock::Frames, true) if is_timer => Wait::FixedFrames(frames),
            (Clock::Frames, _) => Wait::FramesLeft { frames, delta, real_delta },
        })
    }

    pub(super) fn set_remaining(&mut self, id: Id, wait: Wait) -> Result<(), AccessError> {
        let step = self.ticker.clock.fixed_step.as_nanos();
        let (countdown, is_fixed) = self.open_wait(id)?;
        countdown.left = match (countdown.clock, wait) {
            (Clock::Frames, Wait::Frames(frames) | Wait::FixedFrames(frames)) => frames.into(),
            (Clock::Frames, Wait::FixedTime(it)) if is_fixed => {
                it.as_nanos().div_ceil(step) as i128
            }
            (Clock::Frames, _) | (_, Wait::Frames(_) | Wait::FixedFrames(_)) => {
                return Err(AccessError::WrongWait);
            }
            _ => Countdown::new(wait).left,
        };
        Ok(())
    }
}
