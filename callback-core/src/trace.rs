//! The spans of the `tracing` feature. Without it, everything here is empty.
//!
//! Fields name code, never a value such as the frame number: Tracy makes a zone of each distinct set
//! of fields, and has room for about 32,000.

use crate::Site;

/// An entered span, which ends when dropped.
#[derive(Debug)]
#[non_exhaustive]
#[must_use]
pub struct Span {
    #[cfg(feature = "tracing")]
    _entered: tracing::span::EnteredSpan,
}

macro_rules! span {
    ($($span:tt)*) => {
        Span {
            #[cfg(feature = "tracing")]
            _entered: tracing::info_span!(target: "corekit", $($span)*).entered(),
        }
    };
}

/// The call that fired or queued an event.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Cause {
    #[cfg(feature = "tracing")]
    location: &'static core::panic::Location<'static>,
}

impl Cause {
    /// The caller's location.
    #[inline(always)]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn here() -> Self {
        Self {
            #[cfg(feature = "tracing")]
            location: core::panic::Location::caller(),
        }
    }

    /// The span of one event on a bus.
    #[inline(always)]
    pub fn fire<E>(self) -> Span {
        span!("fire", event = core::any::type_name::<E>(), at = %self.location)
    }

    /// The span of one dispatch of a signal.
    #[inline(always)]
    pub fn dispatch<T: ?Sized>(self) -> Span {
        span!("dispatch", payload = core::any::type_name::<T>(), at = %self.location)
    }

    /// The span of one frame of a tick loop.
    #[inline(always)]
    pub fn tick(self) -> Span {
        span!("tick", at = %self.location)
    }
}

/// The span of one call to a handler.
#[inline(always)]
pub fn handler(_site: impl Fn() -> Site) -> Span {
    span!("handler", callback = _site().type_name, at = %_site().location)
}

/// The span of one call to a service or timer.
#[inline(always)]
pub fn service(_site: impl Fn() -> Site) -> Span {
    span!("service", callback = _site().type_name, at = %_site().location)
}
