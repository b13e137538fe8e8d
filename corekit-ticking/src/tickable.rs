//! What a service implements, and what it is given each time it runs.

use alloc::rc::Rc;
use core::{fmt, ops::Deref};

use crate::{Gate, Schedule, TickService, Time};

/// Something that a [`TickService`] owns and runs, lending it a `&mut C`.
///
/// Everything but `tick` is read once, at registration.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be ticked with the context `{C}`",
    note = "implement `Tickable<{C}>`, or `SharedTickable<{C}>` for what an `Rc` points to",
    note = "closures go to `register_fn`"
)]
pub trait Tickable<C: 'static = ()>: 'static {
    /// Does one frame's, step's or interval's work. A panic goes to the loop's fault hook.
    fn tick(&mut self, tick: &mut Tick<C>);

    /// Lower priorities run first within a phase; equal ones run in registration order.
    fn priority(&self) -> i32 {
        0
    }

    /// The phase, interval and batching.
    fn schedule(&self) -> Schedule {
        Schedule::UPDATE
    }

    /// A locker of the service's own, which keeps it from running while locked.
    fn locker(&self) -> Option<&dyn AsRef<Gate>> {
        None
    }
}

/// [`Tickable`] through `&self`, for a service in an `Rc` that others call during the frame.
///
/// No borrow is held while it ticks, so it can fire events whose handlers call back into it.
pub trait SharedTickable<C: 'static = ()>: 'static {
    /// See [`Tickable::tick`].
    fn tick(&self, tick: &mut Tick<C>);

    /// See [`Tickable::priority`].
    fn priority(&self) -> i32 {
        0
    }

    /// See [`Tickable::schedule`].
    fn schedule(&self) -> Schedule {
        Schedule::UPDATE
    }

    /// See [`Tickable::locker`].
    fn locker(&self) -> Option<&dyn AsRef<Gate>> {
        None
    }
}

impl<C: 'static, S: SharedTickable<C> + ?Sized> Tickable<C> for Rc<S> {
    #[inline]
    fn tick(&mut self, tick: &mut Tick<C>) {
        S::tick(self, tick);
    }

    fn priority(&self) -> i32 {
        S::priority(self)
    }

    fn schedule(&self) -> Schedule {
        S::schedule(self)
    }

    fn locker(&self) -> Option<&dyn AsRef<Gate>> {
        S::locker(self)
    }
}

pub(crate) struct Closure<F>(pub F);

impl<C: 'static, F: FnMut(&mut Tick<C>) + 'static> Tickable<C> for Closure<F> {
    #[inline]
    fn tick(&mut self, tick: &mut Tick<C>) {
        (self.0)(tick);
    }
}

pub(crate) struct Timer<F>(pub Option<F>);

impl<C: 'static, F: FnOnce(&mut Tick<C>) + 'static> Tickable<C> for Timer<F> {
    fn tick(&mut self, tick: &mut Tick<C>) {
        if let Some(ring) = self.0.take() {
            ring(tick);
        }
    }
}

/// One call to a service: the lent context, the loop, and by dereference the [`Time`].
pub struct Tick<'a, C: 'static = ()> {
    /// What the caller lent to `tick_with`.
    pub context: &'a mut C,
    pub(crate) time: &'a Time,
    pub(crate) ticker: &'a TickService<C>,
    pub(crate) is_leaving: bool,
}

impl<'a, C> Tick<'a, C> {
    /// Unregisters the running service as this call returns.
    #[inline]
    pub fn unregister(&mut self) {
        self.is_leaving = true;
    }

    /// The loop that is calling, so that a service can spawn others without holding a handle.
    #[inline]
    pub fn ticker(&self) -> &'a TickService<C> {
        self.ticker
    }
}

impl<C> Deref for Tick<'_, C> {
    type Target = Time;

    #[inline]
    fn deref(&self) -> &Time {
        self.time
    }
}

impl<C> fmt::Debug for Tick<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tick").field("time", self.time).finish_non_exhaustive()
    }
}
