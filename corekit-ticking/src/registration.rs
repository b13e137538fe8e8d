use alloc::rc::{Rc, Weak};
use core::{
    any::type_name,
    cell::{Cell, RefCell},
    fmt,
};

use callback_core::Key;

use crate::{
    Block, Gate, Subscription, Wait,
    lists::{Control, Kind, LoopList},
};

/// Keeps a service, timer or script in its loop, and unregisters it when dropped.
///
/// Unregistering, pausing and blocking take effect at once, even during a tick. It does not keep
/// the loop alive, and does nothing once the loop or the service is gone.
#[must_use = "dropping a registration unregisters its service; keep it, or call `detach()`"]
pub struct Registration {
    subscription: Subscription,
    control: Weak<dyn Control>,
    key: Key,
    /// A pause is one block, which outlasts the guard.
    is_paused: Cell<bool>,
}

impl Registration {
    #[inline]
    pub(crate) fn new<K: Kind>(list: &Rc<LoopList<K>>, key: Key) -> Self {
        let (subscription, control) = (list.guard(key), Rc::<LoopList<K>>::downgrade(list));
        Self { subscription, control, key, is_paused: Cell::new(false) }
    }

    /// Removes the service now, as dropping the guard does.
    pub fn unregister(self) {}

    /// Gives up the guard. The service stays until it unregisters itself or the loop is cleared.
    #[inline]
    pub fn detach(self) {
        self.subscription.detach();
    }

    /// Whether the service is still registered. A paused one is; a timer that has rung is not.
    pub fn is_active(&self) -> bool {
        self.subscription.is_active()
    }

    /// Skips the service until [`resume`](Self::resume). It keeps its place and gets no catch-up.
    pub fn pause(&self) {
        self.set_paused(true);
    }

    /// Undoes [`pause`](Self::pause), however often that was called. Lockers and blocks still apply.
    pub fn resume(&self) {
        self.set_paused(false);
    }

    /// Whether [`pause`](Self::pause) is in effect.
    pub fn is_paused(&self) -> bool {
        self.is_paused.get() && self.is_active()
    }

    fn set_paused(&self, is_paused: bool) {
        if self.is_paused.replace(is_paused) != is_paused
            && let Some(control) = self.control.upgrade()
        {
            control.block(&[self.key], is_paused);
        }
    }

    /// What a timer, or a service on an interval, has left to wait. `None` for anything else, and
    /// once it is gone.
    ///
    /// Passing it to [`after`](crate::TickService::after) or [`set_remaining`](Self::set_remaining)
    /// continues the wait in a loaded game.
    ///
    /// ```
    /// # use corekit_ticking::{TickService, Wait};
    /// # use std::time::Duration;
    /// let ticker = TickService::new();
    /// let fuse = ticker.after(Duration::from_millis(500), |_| println!("boom"));
    /// ticker.tick(Duration::from_millis(200));
    /// assert_eq!(fuse.remaining().and_then(Wait::duration), Some(Duration::from_millis(300)));
    /// ```
    pub fn remaining(&self) -> Option<Wait> {
        self.control.upgrade()?.remaining(self.key)
    }

    /// Changes what a timer, or a service on an interval, has left to wait. It stays on its own
    /// clock, and later intervals keep their length.
    ///
    /// # Errors
    /// If it is gone or has no wait, or `wait` is in frames and it counts time, or the reverse.
    pub fn set_remaining(&self, wait: impl Into<Wait>) -> Result<(), AccessError> {
        self.control.upgrade().ok_or(AccessError::Gone)?.set_remaining(self.key, wait.into())
    }

    /// Skips the service until every [`Block`] on it is dropped.
    pub fn block(&self) -> Block {
        self.subscription.block()
    }

    /// Skips the service whenever `locker` is locked, also after [`detach`](Self::detach).
    pub fn gated_by(self, locker: &(impl AsRef<Gate> + ?Sized)) -> Self {
        Self { subscription: self.subscription.gated_by(locker), ..self }
    }

    /// Moves the service to the end of `priority`, from the next tick or fixed step.
    pub fn set_priority(&self, priority: i32) {
        self.subscription.set_priority(priority);
    }

    /// [`set_priority`](Self::set_priority), chained onto the call that registers.
    pub fn with_priority(self, priority: i32) -> Self {
        self.set_priority(priority);
        self
    }

    /// Lends the service to `body`, which names its type: `with(|regen: &mut Regen| regen.hp)`.
    ///
    /// `body` may use the loop as a running service may.
    ///
    /// # Errors
    /// If the service is gone, is not an `S`, or is ticking; see [`AccessError`].
    pub fn with<S: 'static, R>(&self, body: impl FnOnce(&mut S) -> R) -> Result<R, AccessError> {
        let control = self.control.upgrade().ok_or(AccessError::Gone)?;
        let (mut body, mut result) = (Some(body), Err(AccessError::Gone));
        control.inspect(self.key, &mut |about| {
            let (expected, found) = (type_name::<S>(), about.type_name.unwrap_or_default());
            let service = about.state.and_then(|state| state.downcast_ref::<RefCell<S>>());
            result =
                service.ok_or(AccessError::WrongType { expected, found }).and_then(|service| {
                    let mut service = service.try_borrow_mut().map_err(|_| AccessError::Busy)?;
                    body.take().map(|body| body(&mut service)).ok_or(AccessError::Gone)
                });
        });
        result
    }
}

impl From<Registration> for Subscription {
    fn from(registration: Registration) -> Self {
        registration.subscription
    }
}

impl fmt::Debug for Registration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registration")
            .field("is_active", &self.is_active())
            .field("is_paused", &self.is_paused())
            .finish()
    }
}

/// Why a [`Registration`] could not reach its service or its wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AccessError {
    /// The service or its loop is gone.
    Gone,
    /// The service is ticking, or lent already.
    Busy,
    /// The service has no wait, or one that is not counted in that way.
    WrongWait,
    /// The service is of another type.
    WrongType {
        /// The type that was asked for.
        expected: &'static str,
        /// The type that was registered.
        found: &'static str,
    },
}

impl fmt::Display for AccessError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gone => f.write_str("the service is no longer registered"),
            Self::Busy => f.write_str(
                "the service is ticking or lent; reach it between ticks, or share it as an `Rc` \
                 that implements `SharedTickable`",
            ),
            Self::WrongWait => f.write_str(
                "only a timer or an interval has a wait, and time cannot stand for frames or the reverse",
            ),
            Self::WrongType { expected, found } => {
                write!(f, "the service is a `{found}`, not a `{expected}`")
            }
        }
    }
}

impl core::error::Error for AccessError {}
