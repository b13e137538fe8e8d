use alloc::rc::Rc;
use core::{any::type_name, cell::Cell, fmt, panic::Location, time::Duration};

use callback_core::{Context, Fault, FaultHook, FaultKind, NoContext, Scope, unwind::Finally};

use crate::{
    events::EventBus,
    services::ServiceProvider,
    ticking::{TickService, TimeError},
};

/// What the `Drop`s of a teardown may add before it takes them for endless: this many callbacks,
/// services and events, and [`HEIRS_EACH`] more for each one that its first round left behind.
const HEIRS: usize = 4096;
const HEIRS_EACH: usize = 16;

/// A composition root: one bus, one provider and one loop, advanced and torn down together.
///
/// Dropping it removes the tick services, then disposes the provider's scopes and services, which
/// can still fire events, and then clears the bus. That frees everything even where callbacks hold
/// strong handles, which is why this is an owner and not one more handle.
pub struct Game<C: Context + ?Sized + 'static = ()> {
    events: EventBus<C>,
    services: ServiceProvider,
    ticker: TickService<C>,
    hook: Rc<FaultHook>,
    is_advancing: Cell<bool>,
}

impl<C: Context + ?Sized> Game<C> {
    /// An empty game. For one with a context, use `default()`.
    pub fn new() -> Self
    where
        (): NoContext<C>,
    {
        Self::default()
    }

    /// Runs one frame. See [`advance_with`](Self::advance_with).
    #[track_caller]
    pub fn advance(&self, delta: Duration)
    where
        (): NoContext<C>,
    {
        self.advance_with(delta, &mut <()>::nothing());
    }

    /// [`advance`](Self::advance), for engines that report seconds.
    ///
    /// # Errors
    /// If `secs` is NaN, negative or infinite. Nothing runs.
    #[track_caller]
    pub fn advance_secs(&self, secs: f32) -> Result<(), TimeError>
    where
        (): NoContext<C>,
    {
        self.advance_secs_with(secs, &mut <()>::nothing())
    }

    /// Ticks the loop, then flushes the bus, also while time is paused. What services queue is
    /// delivered in the same frame, and what its handlers queue in the next. Each fixed step begins
    /// with the delayed events that are due. Inside a frame, this is a fault and does nothing else.
    ///
    /// ```
    /// # use corekit_game::prelude::*;
    /// # use std::time::Duration;
    /// let (game, mut frames) = (Game::<u32>::default(), 0);
    /// let _count = game.ticker().register_fn(|tick| *tick.context += 1);
    /// game.advance_with(Duration::from_millis(16), &mut frames);
    /// assert_eq!(frames, 1);
    /// ```
    #[track_caller]
    pub fn advance_with(&self, delta: Duration, context: &mut C::Of<'_>) {
        let Some(_frame) = self.begin() else { return };
        let advance_bus = |step, context: &mut C::Of<'_>| self.events.advance_with(step, context);
        self.ticker.run_frame(delta, context, &advance_bus, self.events.needs_time());
        self.events.flush_with(context);
    }

    /// An empty game for an engine that has a fixed step of its own. A frame then makes no fixed
    /// steps: call [`step_with`](Self::step_with) in each of the engine's, before the frame's `advance`.
    pub fn stepped_by_engine() -> Self {
        let game = Self::default();
        game.ticker.leave_steps_to_engine();
        game
    }

    /// Makes one fixed step of a game that is [`stepped_by_engine`](Self::stepped_by_engine), and
    /// flushes the bus. Inside a frame or a step, this is a fault and does nothing else.
    #[track_caller]
    pub fn step_with(&self, context: &mut C::Of<'_>) {
        let Some(_step) = self.begin() else { return };
        self.ticker.run_step(context, &|step, context| self.events.advance_with(step, context));
        self.events.flush_with(context);
    }

    /// Marks a frame or step as under way until the guard is dropped, unless one is already.
    #[inline]
    #[track_caller]
    fn begin(&self) -> Option<impl Sized> {
        if self.ticker.is_busy() || self.is_advancing.replace(true) {
            let fault = Fault::new(FaultKind::NestedTick(Location::caller()), type_name::<Self>());
            FaultHook::raise(Some(&self.hook), fault);
            return None;
        }
        Some((Finally(|| self.is_advancing.set(false)), Scope::new(Some(&self.hook))))
    }

    /// [`advance_with`](Self::advance_with), for engines that report seconds.
    ///
    /// # Errors
    /// If `secs` is NaN, negative or infinite. Nothing runs.
    #[track_caller]
    pub fn advance_secs_with(&self, secs: f32, context: &mut C::Of<'_>) -> Result<(), TimeError> {
        self.advance_with(crate::ticking::delta_from_secs(secs)?, context);
        Ok(())
    }

    /// Sends the faults of the bus, the loop and the provider to `hook`, with those of whatever they
    /// call that has no hook of its own. With no hook, the first fault is a panic of the outermost call.
    ///
    /// ```
    /// # use corekit_game::prelude::*;
    /// let game = Game::new();
    /// game.set_fault_hook(Fault::report); // print to stderr, and play on
    /// game.ticker().register_fn(|_| panic!("a bad service")).detach();
    /// # #[cfg(feature = "std")]
    /// game.advance(std::time::Duration::from_millis(16));
    /// ```
    pub fn set_fault_hook(&self, hook: impl Fn(Fault) + Clone + 'static) {
        self.ticker.set_fault_hook(hook.clone());
        self.events.set_fault_hook(hook.clone());
        self.hook.set(hook);
    }

    /// The bus.
    #[inline]
    pub fn events(&self) -> &EventBus<C> {
        &self.events
    }

    /// The provider.
    #[inline]
    pub fn services(&self) -> &ServiceProvider {
        &self.services
    }

    /// The loop.
    #[inline]
    pub fn ticker(&self) -> &TickService<C> {
        &self.ticker
    }

    /// Returns how much the `Drop`s added meanwhile.
    fn clear_once(&self) -> usize {
        self.ticker.clear();
        let _failures = self.services.dispose_all();
        #[cfg(feature = "std")]
        _failures.into_iter().for_each(|failure| raise(&self.hook, failure));
        self.events.clear();
        self.ticker.len() + self.services.len() + self.events.len()
    }

    /// Returns whether the game ended empty.
    fn tear_down(&self) -> bool {
        let mut left = self.clear_once();
        let mut allowance = HEIRS + HEIRS_EACH * left;
        while (1..=allowance).contains(&left) {
            allowance -= left;
            left = self.clear_once();
        }
        left == 0
    }
}

#[cfg(feature = "std")]
fn raise(hook: &FaultHook, failure: crate::services::DisposeFailure) {
    FaultHook::raise(Some(hook), Fault::panicked(failure.key.type_name, failure.into_panic()));
}

impl<C: Context + ?Sized> Drop for Game<C> {
    fn drop(&mut self) {
        let _scope = Scope::new(None);
        let is_empty = self.tear_down();
        if !is_empty {
            FaultHook::raise(Some(&self.hook), Fault::new(FaultKind::Endless, type_name::<Self>()));
        }
        // The hooks may hold handles too.
        self.set_fault_hook(Fault::rethrow);
        #[cfg(feature = "std")]
        self.services.set_fault_hook(crate::services::DisposeFailure::rethrow);
        if is_empty {
            self.tear_down();
        }
    }
}

impl<C: Context + ?Sized> Default for Game<C> {
    fn default() -> Self {
        let (services, hook) = (ServiceProvider::new(), Rc::<FaultHook>::default());
        #[cfg(feature = "std")]
        {
            let hook = hook.clone();
            services.set_fault_hook(move |failure| raise(&hook, failure));
        }
        let (events, ticker, is_advancing) = Default::default();
        Self { events, services, ticker, hook, is_advancing }
    }
}

impl<C: Context + ?Sized> fmt::Debug for Game<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game")
            .field("events", &self.events)
            .field("services", &self.services)
            .field("ticker", &self.ticker)
            .finish()
    }
}
