use alloc::rc::Weak;
use core::{
    any::{Any, type_name},
    fmt,
};

use callback_core::storage::Key;

use crate::{Block, Gate, Subscription};

/// What a registration can ask of its loop beyond what a subscription can.
pub(crate) trait Control {
    /// Whether the service is paused, after setting that to `paused` if given.
    fn paused(&self, key: Key, paused: Option<bool>) -> bool;

    /// Lends the service, with its type's name.
    fn lend(&self, key: Key, body: Borrower<'_>) -> Result<(), AccessError>;
}

pub(crate) type Borrower<'a> = &'a mut dyn FnMut(&mut dyn Any, &'static str);

/// Keeps a service or timer in its loop, and unregisters it when dropped.
///
/// Unregistering, pausing and blocking take effect at once, even during a tick. It does not keep
/// the loop alive, and does nothing once the loop or the service is gone.
#[must_use = "dropping a registration unregisters its service; keep it, or call `detach()`"]
pub struct Registration {
    pub(crate) subscription: Subscription,
    pub(crate) control: Weak<dyn Control>,
    pub(crate) key: Key,
}

impl Registration {
    /// Removes the service now, as dropping the guard does.
    pub fn unregister(self) {}

    /// Gives up the guard. The service stays until it unregisters itself or the loop is cleared.
    pub fn detach(self) {
        self.subscription.detach();
    }

    /// Whether the service is still registered. A paused one is; a timer that has rung is not.
    pub fn is_active(&self) -> bool {
        self.subscription.is_active()
    }

    /// Skips the service until [`resume`](Self::resume). It keeps its place and gets no catch-up.
    pub fn pause(&self) {
        self.paused(Some(true));
    }

    /// Undoes [`pause`](Self::pause), however often that was called. Lockers and blocks still apply.
    pub fn resume(&self) {
        self.paused(Some(false));
    }

    /// Whether [`pause`](Self::pause) is in effect.
    pub fn is_paused(&self) -> bool {
        self.paused(None)
    }

    fn paused(&self, paused: Option<bool>) -> bool {
        self.control.upgrade().is_some_and(|control| control.paused(self.key, paused))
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
    /// If the service is gone, is not an `S`, or may be ticking; see [`AccessError`].
    pub fn with<S: 'static, R>(&self, body: impl FnOnce(&mut S) -> R) -> Result<R, AccessError> {
        let control = self.control.upgrade().ok_or(AccessError::Gone)?;
        let (mut body, mut result) = (Some(body), Err(AccessError::Gone));
        control.lend(self.key, &mut |service, found| {
            result = match (service.downcast_mut(), body.take()) {
                (Some(service), Some(body)) => Ok(body(service)),
                _ => Err(AccessError::WrongType { expected: type_name::<S>(), found }),
            };
        })?;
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

/// Why [`Registration::with`] could not lend a service.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AccessError {
    /// The service or its loop is gone.
    Gone,
    /// A service of the same phase and priority is ticking or lent, or this one has yet to join.
    Busy,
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
                "the service may be ticking; reach it between ticks, or share it as an `Rc` \
                 that implements `SharedTickable`",
            ),
            Self::WrongType { expected, found } => {
                write!(f, "the service is a `{found}`, not a `{expected}`")
            }
        }
    }
}

impl core::error::Error for AccessError {}
