use alloc::rc::{Rc, Weak};
use core::{cell::Cell, fmt, time::Duration};

use callback_core::{Context, NoContext};
use callback_list::Site;

use crate::{
    Fault, Phase, Registration, Schedule, Tick, Tickable, TimeError, Wait,
    callbacks::{AnyService, Service, Timer},
    clock::delta_from_secs,
    engine::Engine,
};

/// Runs services in a fixed order, lending each one a `&mut C`.
///
/// A frame is the fixed steps that are due, then the timers that are due, then the update and late
/// phases. Within a phase, services run by ascending priority, then in registration order. A clone
/// is another handle to the same loop.
pub struct TickService<C: Context + ?Sized + 'static = ()>(pub(crate) Rc<Engine<C>>);

impl<C: Context + ?Sized> TickService<C> {
    /// A loop with no services. For one with a context, use `default()`.
    pub fn new() -> Self
    where
        (): NoContext<C>,
    {
        Self::default()
    }

    /// Runs one frame. See [`tick_with`](Self::tick_with).
    #[track_caller]
    pub fn tick(&self, delta: Duration)
    where
        (): NoContext<C>,
    {
        self.tick_with(delta, &mut <()>::nothing());
    }

    /// [`tick`](Self::tick), for engines that report seconds.
    ///
    /// # Errors
    /// If `secs` is NaN, negative or infinite. Nothing runs.
    #[track_caller]
    pub fn tick_secs(&self, secs: f32) -> Result<(), TimeError>
    where
        (): NoContext<C>,
    {
        self.tick_secs_with(secs, &mut <()>::nothing())
    }

    /// Runs one frame that covers `delta` of real time, lending each service `context`.
    ///
    /// A service's panic is a [fault](Self::set_fault_hook), and the others still run. A tick from
    /// inside a tick is one too, and does nothing else.
    #[track_caller]
    pub fn tick_with(&self, delta: Duration, context: &mut C::Of<'_>) {
        self.run_frame(delta, context, &|_, _| {}, false);
    }

    /// [`tick_with`](Self::tick_with), for engines that report seconds.
    ///
    /// # Errors
    /// If `secs` is NaN, negative or infinite. Nothing runs.
    #[track_caller]
    pub fn tick_secs_with(&self, secs: f32, context: &mut C::Of<'_>) -> Result<(), TimeError> {
        self.tick_with(delta_from_secs(secs)?, context);
        Ok(())
    }

    /// Adds `service`. One that is added during a tick first runs in the next, except that
    /// a fixed service added during a fixed step first runs in the next step.
    ///
    /// ```
    /// use corekit_ticking::{Schedule, Tick, TickService, Tickable};
    ///
    /// struct Bullet { range: f32 }
    ///
    /// impl Tickable for Bullet {
    ///     fn tick(&mut self, tick: &mut Tick) {
    ///         self.range -= 300.0 * tick.delta_secs();
    ///         if self.range <= 0.0 {
    ///             tick.unregister();
    ///         }
    ///     }
    ///
    ///     fn schedule(&self) -> Schedule {
    ///         Schedule::FIXED
    ///     }
    /// }
    ///
    /// let ticker = TickService::new();
    /// ticker.register(Bullet { range: 10.0 }).detach();
    /// ticker.tick(std::time::Duration::from_millis(40));
    /// assert!(ticker.is_empty());
    /// ```
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn register(&self, service: impl Tickable<C>) -> Registration {
        let (site, schedule, priority) =
            (Site::of(&service), service.schedule(), service.priority());
        let gate = service.locker().map(|locker| locker.as_ref().share());
        let registration =
            self.0.add(Service::new::<C>(service, Tickable::tick), site, schedule, priority);
        match gate {
            Some(gate) => registration.gated_by(&gate),
            None => registration,
        }
    }

    /// Adds a closure that runs in every update.
    ///
    /// ```
    /// let (ticker, mut x) = (corekit_ticking::TickService::<f32>::default(), 0.0);
    /// let _walk = ticker.register_fn(|tick| *tick.context += 8.0 * tick.time.delta_secs());
    /// ticker.tick_with(std::time::Duration::from_millis(250), &mut x);
    /// assert_eq!(x, 2.0);
    /// ```
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn register_fn(
        &self,
        service: impl FnMut(&mut Tick<C, C::Of<'_>>) + 'static,
    ) -> Registration {
        let (site, service) = (
            Site::of(&service),
            AnyService::new(Service::new::<C>(service, |closure, tick| closure(tick))),
        );
        self.0.add_to_phase(service, site, Phase::Update, 0, None)
    }

    /// Adds a closure that runs on `schedule`.
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn schedule_fn(
        &self,
        schedule: Schedule,
        service: impl FnMut(&mut Tick<C, C::Of<'_>>) + 'static,
    ) -> Registration {
        let site = Site::of(&service);
        self.0.add(Service::new::<C>(service, |closure, tick| closure(tick)), site, schedule, 0)
    }

    /// Calls `ring` once, in the first frame by whose end `wait` has passed.
    ///
    /// One that is started in a fixed step rings at the end of a fixed step instead, the same one at
    /// any frame rate, unless it waits for real time. A waiting timer costs a frame nothing.
    ///
    /// ```
    /// # use std::time::Duration;
    /// let (ticker, mut has_shield) = (corekit_ticking::TickService::<bool>::default(), true);
    /// ticker.after(Duration::from_millis(100), |tick| *tick.context = false).detach();
    /// ticker.tick_with(Duration::from_millis(100), &mut has_shield);
    /// assert!(!has_shield);
    /// ```
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn after(
        &self,
        wait: impl Into<Wait>,
        ring: impl FnOnce(&mut Tick<C, C::Of<'_>>) + 'static,
    ) -> Registration {
        let (site, timer) = (Site::of(&ring), AnyService::new(Timer(Cell::new(Some(ring)))));
        self.0.add_timer(timer, site, wait.into())
    }

    /// How many services, timers and scripts there are, paused ones included.
    pub fn len(&self) -> usize {
        self.0.lists().map(|list| list.len()).sum()
    }

    /// Whether there are no services, timers or scripts.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes every service, timer and script, which also frees a loop that its own services hold.
    pub fn clear(&self) {
        self.0.clear();
    }

    /// Sends faults to `hook`, such as [`Fault::report`]. With no hook, the first is a panic of the
    /// outermost call.
    ///
    /// The hook outlasts [`clear`](Self::clear), so give it a weak handle if it needs the loop.
    pub fn set_fault_hook(&self, hook: impl Fn(Fault) + 'static) {
        self.0.common.hook.set(hook);
    }

    /// Each service's phase and origin, in the order that they run. A timer has no phase.
    #[cfg(feature = "call-sites")]
    pub fn call_sites(&self) -> alloc::vec::Vec<(Option<Phase>, crate::CallSite)> {
        self.0.call_sites()
    }

    /// A handle that does not keep the loop alive, for services and handlers to hold.
    pub fn downgrade(&self) -> WeakTickService<C> {
        WeakTickService(Rc::downgrade(&self.0))
    }
}

impl<C: Context + ?Sized> Default for TickService<C> {
    fn default() -> Self {
        Self(Rc::new(Engine::new()))
    }
}

impl<C: Context + ?Sized> Clone for TickService<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: Context + ?Sized> fmt::Debug for TickService<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TickService").field("len", &self.len()).finish_non_exhaustive()
    }
}

/// A handle that does not keep its [`TickService`] alive.
pub struct WeakTickService<C: Context + ?Sized + 'static = ()>(Weak<Engine<C>>);

impl<C: Context + ?Sized> WeakTickService<C> {
    /// The loop, unless its last strong handle is gone.
    pub fn upgrade(&self) -> Option<TickService<C>> {
        self.0.upgrade().map(TickService)
    }
}

impl<C: Context + ?Sized> Clone for WeakTickService<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: Context + ?Sized> fmt::Debug for WeakTickService<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("WeakTickService")
    }
}
