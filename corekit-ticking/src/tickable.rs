//! What a service implements, and what it is given each time it runs.

use alloc::rc::Rc;
use core::{fmt, ops::Deref};

use callback_core::Context;

use crate::{Gate, Schedule, TickService, Time};

/// Something that a [`TickService`] owns and runs, lending it a `&mut C`.
///
/// Everything but `tick` is read once, at registration.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be ticked with the context `{C}`",
    note = "implement `Tickable<{C}>`, or `SharedTickable<{C}>` for what an `Rc` points to",
    note = "closures go to `register_fn`"
)]
pub trait Tickable<C: Context + ?Sized + 'static = ()>: 'static {
    /// Does one frame's, step's or interval's work. A panic is a [fault](TickService::set_fault_hook).
    fn tick(&mut self, tick: &mut Tick<C, C::Of<'_>>);

    /// Lower priorities run first within a phase; equal ones run in registration order.
    fn priority(&self) -> i32 {
        0
    }

    /// The phase and interval. For a type that comes in crowds, make it [`batched`](Schedule::batched).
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
pub trait SharedTickable<C: Context + ?Sized + 'static = ()>: 'static {
    /// See [`Tickable::tick`].
    fn tick(&self, tick: &mut Tick<C, C::Of<'_>>);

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

impl<C: Context + ?Sized, S: SharedTickable<C> + ?Sized> Tickable<C> for Rc<S> {
    #[inline]
    fn tick(&mut self, tick: &mut Tick<C, C::Of<'_>>) {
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

/// One call to a service: the lent context, the loop, and the [`Time`], which it also dereferences to.
///
/// `L` is what is lent. It needs naming only for a [`Borrowed`](crate::Borrowed) context, as in
/// `Tick<Borrowed<Frame<'static>>, Frame>`.
pub struct Tick<'a, C: Context + ?Sized + 'static = (), L: ?Sized = C> {
    /// What the caller lent to `tick_with`.
    pub context: &'a mut L,
    /// The time. Unlike the dereference, it can be read while `context` is borrowed:
    ///
    /// ```
    /// fn fall(tick: &mut corekit_ticking::Tick<Vec<f32>>) {
    ///     for height in tick.context.iter_mut() {
    ///         *height -= tick.time.delta_secs();
    ///     }
    /// }
    /// ```
    pub time: &'a Time,
    pub(crate) ticker: &'a TickService<C>,
    pub(crate) is_leaving: bool,
}

impl<'a, C: Context + ?Sized, L: ?Sized> Tick<'a, C, L> {
    /// Unregisters the running service as this call ends.
    #[inline]
    pub fn unregister(&mut self) {
        self.is_leaving = true;
        self.ticker.0.common.is_leaving.set(true);
    }

    /// The loop that is calling, so that a service can spawn others without holding a handle.
    #[inline]
    pub fn ticker(&self) -> &'a TickService<C> {
        self.ticker
    }
}

impl<C: Context + ?Sized, L: ?Sized> Deref for Tick<'_, C, L> {
    type Target = Time;

    #[inline(always)]
    fn deref(&self) -> &Time {
        self.time
    }
}

impl<C: Context + ?Sized, L: ?Sized> fmt::Debug for Tick<'_, C, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tick").field("time", self.time).finish_non_exhaustive()
    }
}
