//! Reading and changing a loop's clock.

use core::{cell::RefCell, time::Duration};

use callback_core::Context;

use crate::{
    SavedClock, TickService, Time, TimeError,
    clock::{Clock, checked_max_frame, checked_scale, checked_step},
};

impl<C: Context + ?Sized> TickService<C> {
    fn own_clock(&self) -> &RefCell<Clock> {
        &self.0.common.clock
    }

    /// The fixed step or frame that is under way, or else the latest frame.
    pub fn time(&self) -> Time {
        if self.0.is_in_step.get() {
            self.0.common.steps.time()
        } else {
            self.own_clock().borrow().time
        }
    }

    /// How fast game time passes while it is not paused, compared with real time.
    pub fn time_scale(&self) -> f64 {
        self.own_clock().borrow().scale
    }

    /// Sets the speed of game time, from the next frame. Zero has the effect of a
    /// [pause](Self::set_paused).
    ///
    /// # Errors
    /// If `scale` is NaN, negative or infinite.
    pub fn set_time_scale(&self, scale: f64) -> Result<(), TimeError> {
        self.own_clock().borrow_mut().scale = checked_scale(scale)?;
        Ok(())
    }

    /// Whether [`set_paused`](Self::set_paused) is in effect.
    pub fn is_paused(&self) -> bool {
        self.own_clock().borrow().is_paused
    }

    /// Stops or restarts game time from the next frame, and keeps the scale. While it is stopped
    /// there are no fixed steps, only real-time waits go on, and the other phases run with a delta
    /// of zero.
    ///
    /// ```
    /// let ticker = corekit_ticking::TickService::new();
    /// ticker.set_time_scale(0.25).expect("a valid scale");
    /// ticker.set_paused(true);
    /// ticker.set_paused(false);
    /// assert_eq!(ticker.time_scale(), 0.25);
    /// ```
    pub fn set_paused(&self, is_paused: bool) {
        self.own_clock().borrow_mut().is_paused = is_paused;
    }

    /// The game time that one fixed step covers.
    pub fn fixed_step(&self) -> Duration {
        self.clock().fixed_step
    }

    /// Changes the step from [`DEFAULT_FIXED_STEP`](crate::DEFAULT_FIXED_STEP), from the next frame.
    ///
    /// # Errors
    /// If `step` is zero.
    pub fn set_fixed_step(&self, step: Duration) -> Result<(), TimeError> {
        self.own_clock().borrow_mut().step = checked_step(step)?;
        Ok(())
    }

    /// The most real time that one frame covers. The rest is [dropped](Time::dropped).
    pub fn max_frame(&self) -> Duration {
        self.clock().max_frame
    }

    /// Changes that from [`DEFAULT_MAX_FRAME`](crate::DEFAULT_MAX_FRAME). `Duration::MAX` lifts it.
    ///
    /// # Errors
    /// If `max_frame` is zero.
    pub fn set_max_frame(&self, max_frame: Duration) -> Result<(), TimeError> {
        self.own_clock().borrow_mut().max_frame = checked_max_frame(max_frame)?;
        Ok(())
    }

    /// The clock as plain data, for a save game.
    ///
    /// ```
    /// # use corekit_ticking::TickService;
    /// # use std::time::Duration;
    /// let (first, second) = (TickService::new(), TickService::new());
    /// first.tick(Duration::from_millis(30));
    /// second.set_clock(first.clock()).expect("a valid clock");
    /// second.tick(Duration::from_millis(10));
    /// assert_eq!(second.time().fixed_steps(), 1);
    /// ```
    pub fn clock(&self) -> SavedClock {
        self.own_clock().borrow().save()
    }

    /// Restores a saved clock, so that the next frames make the steps that would have followed it.
    /// Waits keep the time that they have left, and a frame under way makes no more fixed steps.
    ///
    /// # Errors
    /// If its scale, step or longest frame is one that the setters refuse. Nothing changes.
    pub fn set_clock(&self, clock: SavedClock) -> Result<(), TimeError> {
        let (mut restored, own) = (Clock::restore(clock)?, self.own_clock());
        restored.ahead = own.borrow().ahead;
        own.replace(restored);
        Ok(())
    }
}
