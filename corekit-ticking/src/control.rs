//! What a registration asks about its wait, whichever kind of list it is in.

use core::time::Duration;

use callback_core::{Context, Key};
use callback_list::{AnyList, List, Rules};

use crate::{
    AccessError, Wait,
    alarm::Measure,
    engine::Services,
    sleepers::{Sleeper, Sleepers},
};

pub(crate) trait Control: AnyList {
    fn remaining(&self, key: Key) -> Option<Wait>;

    fn set_remaining(&self, key: Key, wait: Wait) -> Result<(), AccessError>;
}

/// The rules of a list whose callbacks may have waits.
pub(crate) trait Waiting: Rules {
    fn remaining(&self, _: &Self::Data) -> Option<Wait> {
        None
    }

    /// Returns whether the callback has such a wait.
    fn set_remaining(&self, _position: usize, _: &Self::Data, _: Wait) -> bool {
        false
    }
}

impl<R: Waiting> Control for List<R> {
    fn remaining(&self, key: Key) -> Option<Wait> {
        let mut wait = None;
        self.for_each_data(&[key], |_, data| wait = self.rules.remaining(data));
        wait
    }

    fn set_remaining(&self, key: Key, wait: Wait) -> Result<(), AccessError> {
        let mut result = Err(AccessError::Gone);
        self.for_each_data(&[key], |position, data| {
            let is_set = self.rules.set_remaining(position, data, wait);
            result = if is_set { Ok(()) } else { Err(AccessError::WrongWait) };
        });
        result
    }
}

impl<C: Context + ?Sized> Waiting for Services<C> {}

impl<C: Context + ?Sized> Waiting for Sleepers<C> {
    fn remaining(&self, Sleeper { alarm, .. }: &Sleeper) -> Option<Wait> {
        let countdown = alarm.countdown()?;
        let step = || Duration::from_nanos(self.common.clock.borrow().step.get());
        Some(match countdown.measure.wait(countdown.due.get() - countdown.now(self.timeline())) {
            Wait::Time(time) if self.is_fixed => Wait::FixedTime(time),
            Wait::Frames(steps) if self.is_fixed => Wait::FixedTime(step().saturating_mul(steps)),
            wait => wait,
        })
    }

    fn set_remaining(
        &self,
        position: usize,
        Sleeper { alarm, .. }: &Sleeper,
        mut wait: Wait,
    ) -> bool {
        let Some(countdown) = alarm.countdown() else { return false };
        let counts_frames = countdown.measure == Measure::Frames;
        if let (Wait::FixedTime(time), true) = (wait, counts_frames && self.is_fixed) {
            let steps = time.as_nanos().div_ceil(self.common.clock.borrow().step.get().into());
            wait = Wait::Frames(steps.try_into().unwrap_or(u32::MAX));
        }
        let (measure, length) = Measure::of(wait);
        let fits = counts_frames == (measure == Measure::Frames);
        if fits {
            countdown.due.set(countdown.now(self.timeline()) + length);
            self.copy(position, alarm);
        }
        fits
    }
}
