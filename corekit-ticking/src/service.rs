use alloc::rc::{Rc, Weak};
use core::{fmt, time::Duration};

use callback_core::Site;

use crate::{
    Fault, Registration, Schedule, Tick, Tickable, Time, TimeError, Wait,
    clock::{delta_from_secs, step_from},
    engine::{Engine, Plan},
    tickable::{Closure, Timer},
};

/// Runs services in a fixed order, lending each one a `&mut C`.
///
/// A frame is the fixed steps that are due, then the timers that are due, then the update and late
/// phases. Within a phase, services run by ascending priority, then in registration order. A clone
/// is another handle to the same loop.
pub struct TickService<C: 'static = ()>(pub(crate) Rc<Engine<C>>);

impl TickService {
    /// A loop with no services. For one with a context, use `default()`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs one frame. See [`tick_with`](Self::tick_with).
    #[track_caller]
    pub fn tick(&self, delta: Duration) {
        self.tick_with(delta, &mut ());
    }

    /// [`tick`](Self::tick), for engines that report seconds.
    ///
    /// # Errors
    /// If `secs` is NaN, negative or infinite. Nothing runs.
    #[track_caller]
    pub fn tick_secs(&self, secs: f32) -> Result<(), TimeError> {
        self.tick_secs_with(secs, &mut ())
    }
}

impl<C> TickService<C> {
    /// Runs one frame that covers `delta` of real time, lending each service `context`.
    ///
    /// A service's panic goes to the [fault hook](Self::set_fault_hook), and the others still run.
    /// A tick from inside a tick goes there too, and does nothing else.
    #[track_caller]
    pub fn tick_with(&self, delta: Duration, context: &mut C) {
        self.run_frame(delta, context);
    }

    /// [`tick_with`](Self::tick_with), for engines that report seconds.
    ///
    /// # Errors
    /// If `secs` is NaN, negative or infinite. Nothing runs.
    #[track_caller]
    pub fn tick_secs_with(&self, secs: f32, context: &mut C) -> Result<(), TimeError> {
        self.tick_with(delta_from_secs(secs)?, context);
        Ok(())
    }

    /// Adds `service`. One that is added during a tick first runs in the next, except that
    /// a fixed service added during a fixed step first runs in the next step.
    #[track_caller]
    pub fn register(&self, service: impl Tickable<C>) -> Registration {
        self.0.add(Site::of(&service), Plan::Service(service.schedule()), service)
    }

    /// Adds a closure that runs in every update.
    #[track_caller]
    pub fn register_fn(&self, service: impl FnMut(&mut Tick<C>) + 'static) -> Registration {
        self.schedule_fn(Schedule::UPDATE, service)
    }

    /// Adds a closure that runs on `schedule`.
    #[track_caller]
    pub fn schedule_fn(
        &self,
        schedule: Schedule,
        service: impl FnMut(&mut Tick<C>) + 'static,
    ) -> Registration {
        self.0.add(Site::of(&service), Plan::Service(schedule), Closure(service))
    }

    /// Calls `ring` once, in the first frame by whose end `wait` has passed.
    ///
    /// Timers ring before the update phase: those on game time, then real time, then frames, each
    /// by deadline and then in registration order. A waiting timer costs a frame nothing.
    #[track_caller]
    pub fn after(
        &self,
        wait: impl Into<Wait>,
        ring: impl FnOnce(&mut Tick<C>) + 'static,
    ) -> Registration {
        self.0.add(Site::of(&ring), Plan::Timer(wait.into()), Timer(Some(ring)))
    }

    /// How many services and timers there are, paused ones included.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no services or timers.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes every service and timer, which also frees a loop that its own services hold.
    pub fn clear(&self) {
        self.0.clear();
    }

    /// The latest frame, or the one under way.
    pub fn time(&self) -> Time {
        self.0.clock.borrow().time
    }

    /// How fast game time passes, compared with real time.
    pub fn time_scale(&self) -> f64 {
        self.0.clock.borrow().scale
    }

    /// Sets the speed of game time, from the next frame. Zero pauses it: there are no fixed steps,
    /// only real-time waits go on, and the other phases run with a delta of zero.
    ///
    /// # Errors
    /// If `scale` is NaN, negative or infinite.
    pub fn set_time_scale(&self, scale: f64) -> Result<(), TimeError> {
        if !scale.is_finite() || scale < 0.0 {
            return Err(TimeError::Scale(scale));
        }
        self.0.clock.borrow_mut().scale = scale;
        Ok(())
    }

    /// The game time that one fixed step covers.
    pub fn fixed_step(&self) -> Duration {
        Duration::from_nanos(self.0.clock.borrow().step.get())
    }

    /// Changes the step from [`DEFAULT_FIXED_STEP`](crate::DEFAULT_FIXED_STEP), from the next frame.
    ///
    /// # Errors
    /// If `step` is zero.
    pub fn set_fixed_step(&self, step: Duration) -> Result<(), TimeError> {
        self.0.clock.borrow_mut().step = step_from(step)?;
        Ok(())
    }

    /// The most real time that one frame covers. The rest is [dropped](Time::dropped).
    pub fn max_frame(&self) -> Duration {
        Duration::from_nanos_u128(self.0.clock.borrow().max_frame)
    }

    /// Changes that from [`DEFAULT_MAX_FRAME`](crate::DEFAULT_MAX_FRAME). `Duration::MAX` lifts it.
    ///
    /// # Errors
    /// If `max_frame` is zero.
    pub fn set_max_frame(&self, max_frame: Duration) -> Result<(), TimeError> {
        if max_frame.is_zero() {
            return Err(TimeError::ZeroMaxFrame);
        }
        self.0.clock.borrow_mut().max_frame = max_frame.as_nanos();
        Ok(())
    }

    /// Sends faults to `hook` in place of [`Fault::report`]. It may log, or [`Fault::rethrow`].
    ///
    /// The hook outlasts [`clear`](Self::clear), so give it a weak handle if it needs the loop.
    pub fn set_fault_hook(&self, hook: impl Fn(Fault) + 'static) {
        self.0.hook.set(hook);
    }

    /// Each service's phase and origin, in the order that they run. A timer has no phase.
    #[cfg(feature = "call-sites")]
    pub fn call_sites(&self) -> alloc::vec::Vec<(Option<crate::Phase>, crate::CallSite)> {
        self.0.call_sites()
    }

    /// A handle that does not keep the loop alive, for services and handlers to hold.
    pub fn downgrade(&self) -> WeakTickService<C> {
        WeakTickService(Rc::downgrade(&self.0))
    }
}

impl<C> Default for TickService<C> {
    fn default() -> Self {
        Self(Rc::new(Engine::new()))
    }
}

impl<C> Clone for TickService<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C> fmt::Debug for TickService<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TickService").field("len", &self.len()).finish_non_exhaustive()
    }
}

/// A handle that does not keep its [`TickService`] alive.
pub struct WeakTickService<C: 'static = ()>(Weak<Engine<C>>);

impl<C> WeakTickService<C> {
    /// The loop, unless its last strong handle is gone.
    pub fn upgrade(&self) -> Option<TickService<C>> {
        self.0.upgrade().map(TickService)
    }
}

impl<C> Clone for WeakTickService<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C> fmt::Debug for WeakTickService<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("WeakTickService")
    }
}
