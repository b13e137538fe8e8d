use core::time::Duration;

/// The time as one service, or one whole frame, sees it.
///
/// *Real* time is what was passed to `tick`, less anything [dropped](Self::dropped). *Game* time
/// is that multiplied by the time scale. Both are kept in whole nanoseconds, so they never drift.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Time {
    pub(crate) delta: u64,
    pub(crate) real_delta: u64,
    /// Converted once, since nearly every service asks for it.
    pub(crate) delta_secs: f32,
    pub(crate) fixed_steps: u32,
    pub(crate) elapsed: u128,
    pub(crate) dropped: u128,
    pub(crate) frame: u64,
    pub(crate) leftover: u64,
    pub(crate) step: u64,
}

impl Time {
    #[inline]
    pub(crate) fn set_deltas(&mut self, delta: u64, real_delta: u64) {
        (self.delta, self.real_delta, self.delta_secs) = (delta, real_delta, secs(delta));
    }

    /// The game time that this call covers: the frame's, one fixed step, or one interval.
    #[inline]
    pub fn delta(&self) -> Duration {
        Duration::from_nanos(self.delta)
    }

    /// [`delta`](Self::delta) in seconds.
    #[inline]
    pub fn delta_secs(&self) -> f32 {
        self.delta_secs
    }

    /// The real time that this call covers, for what should ignore slow motion.
    #[inline]
    pub fn real_delta(&self) -> Duration {
        Duration::from_nanos(self.real_delta)
    }

    /// [`real_delta`](Self::real_delta) in seconds.
    #[inline]
    pub fn real_delta_secs(&self) -> f32 {
        secs(self.real_delta)
    }

    /// Game time since the loop began, up to the end of this frame or fixed step.
    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos_u128(self.elapsed.min(Duration::MAX.as_nanos()))
    }

    /// This frame's number, counting from 1.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// How many fixed steps this frame has.
    pub fn fixed_steps(&self) -> u32 {
        self.fixed_steps
    }

    /// How far this frame ends into the next fixed step, from 0 to 1. Draw what moves on the fixed
    /// step this far between its last two positions.
    #[inline]
    pub fn interpolation(&self) -> f32 {
        (self.leftover.min(self.step) as f64 / self.step.max(1) as f64) as f32
    }

    /// The real time that was cut from this frame for being too long. Real-time waits still count it.
    pub fn dropped(&self) -> Duration {
        Duration::from_nanos_u128(self.dropped)
    }
}

#[inline]
fn secs(nanos: u64) -> f32 {
    (nanos as f64 * 1e-9) as f32
}
