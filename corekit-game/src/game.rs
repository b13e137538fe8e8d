use core::{fmt, time::Duration};

use crate::{
    events::{EventBus, Fault},
    services::ServiceProvider,
    ticking::{TickService, TimeError},
};

/// What the `Drop`s of a teardown may add before it takes them for endless: this many callbacks,
/// services and events, and [`HEIRS_EACH`] more for each one that its first round left behind.
const HEIRS: usize = 4096;
const HEIRS_EACH: usize = 16;

/// A composition root: one bus, one provider and one loop, advanced and torn down together.
///
/// Dropping it removes the tick services, then disposes the provider's services, which can still
/// fire events, and then clears the bus. That frees everything even where callbacks hold strong
/// handles, which is why this is an owner and not one more handle. It repeats for whatever their
/// `Drop`s add, and gives up, with a line on stderr, only on those that never stop adding.
pub struct Game<C: 'static = ()> {
    events: EventBus<C>,
    services: ServiceProvider,
    ticker: TickService<C>,
}

impl Game {
    /// An empty game. For one with a context, use `default()`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs one frame. See [`advance_with`](Self::advance_with).
    #[track_caller]
    pub fn advance(&self, delta: Duration) {
        self.advance_with(delta, &mut ());
    }

    /// [`advance`](Self::advance), for engines that report seconds.
    ///
    /// # Errors
    /// If `secs` is NaN, negative or infinite. Nothing runs.
    #[track_caller]
    pub fn advance_secs(&self, secs: f32) -> Result<(), TimeError> {
        self.advance_secs_with(secs, &mut ())
    }
}

impl<C> Game<C> {
    /// Ticks the loop, then flushes the bus, also while time is paused. What services queue is
    /// delivered in the same frame.
    #[track_caller]
    pub fn advance_with(&self, delta: Duration, context: &mut C) {
        self.ticker.tick_with(delta, context);
        self.events.flush_with(context);
    }

    /// [`advance_with`](Self::advance_with), for engines that report seconds.
    ///
    /// # Errors
    /// If `secs` is NaN, negative or infinite. Nothing runs.
    #[track_caller]
    pub fn advance_secs_with(&self, secs: f32, context: &mut C) -> Result<(), TimeError> {
        self.ticker.tick_secs_with(secs, context)?;
        self.events.flush_with(context);
        Ok(())
    }

    /// Sends the faults of both the bus and the loop to `hook`, in place of [`Fault::report`].
    ///
    /// ```
    /// # use corekit_game::prelude::*;
    /// # use std::{cell::Cell, rc::Rc, time::Duration};
    /// # struct Saved;
    /// # impl Event for Saved {}
    /// let (game, faults) = (Game::new(), Rc::new(Cell::new(0)));
    /// let counter = faults.clone();
    /// game.set_fault_hook(move |_| counter.update(|count| count + 1));
    ///
    /// game.ticker().register_fn(|_| panic!("a bad service")).detach();
    /// game.events().subscribe(|_: &Saved| panic!("a bad handler")).detach();
    /// game.events().enqueue(Saved)?;
    /// # if cfg!(feature = "std") {
    /// game.advance(Duration::from_millis(16));
    /// assert_eq!(faults.get(), 2);
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_fault_hook(&self, hook: impl Fn(Fault) + Clone + 'static) {
        self.ticker.set_fault_hook(hook.clone());
        self.events.set_fault_hook(hook);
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
        // The panic hook has printed each failure, and a drop has nobody else to tell.
        let _failures = self.services.dispose_all();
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

fn report_endless_teardown() {
    #[cfg(feature = "std")]
    {
        use std::io::Write;
        // `eprintln!` would panic in a game whose stderr is closed.
        let _ = writeln!(
            std::io::stderr(),
            "gave up emptying a dropped `Game`: its callbacks' `Drop`s keep adding more, \
             and any that hold strong handles are leaked"
        );
    }
}

impl<C> Drop for Game<C> {
    fn drop(&mut self) {
        /// Drops the fault hooks, which may hold handles too, and finishes if one of them rethrew.
        struct Finish<'a, C: 'static>(&'a Game<C>);

        impl<C> Drop for Finish<'_, C> {
            fn drop(&mut self) {
                self.0.set_fault_hook(Fault::report);
                if !self.0.tear_down() {
                    report_endless_teardown();
                }
            }
        }

        Finish(self).0.tear_down();
    }
}

impl<C> Default for Game<C> {
    fn default() -> Self {
        Self {
            events: EventBus::default(),
            services: ServiceProvider::new(),
            ticker: TickService::default(),
        }
    }
}

impl<C> fmt::Debug for Game<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game")
            .field("events", &self.events)
            .field("services", &self.services)
            .field("ticker", &self.ticker)
            .finish()
    }
}
