//! The spans of the `tracing` feature. Without it, everything here is empty.
//!
//! Cargo merges features, so a module passes `is_on` to say whether its own feature is on.
//! Fields name code, never a value such as the frame number: Tracy makes a zone of each distinct set
//! of fields, and has room for about 32,000.
#![cfg_attr(not(feature = "tracing"), allow(unused_variables))]

use crate::Site;

/// An entered span, which ends when dropped.
#[derive(Debug)]
#[non_exhaustive]
#[must_use]
pub struct Span {
    #[cfg(feature = "tracing")]
    _entered: Option<tracing::span::EnteredSpan>,
}

macro_rules! span {
    ($is_on:expr, $($span:tt)*) => {
        Span {
            #[cfg(feature = "tracing")]
            _entered: $is_on.then(|| tracing::trace_span!(target: "corekit", $($span)*).entered()),
        }
    };
}

/// The call that fired or queued an event, or began a frame.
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
    pub fn fire(self, is_on: bool, event: &'static str) -> Span {
        span!(is_on, "fire", event, at = %self.location)
    }

    /// The span of one dispatch of a signal.
    #[inline(always)]
    pub fn dispatch(self, is_on: bool, payload: &'static str) -> Span {
        span!(is_on, "dispatch", payload, at = %self.location)
    }

    /// The span of one frame of a tick loop.
    #[inline(always)]
    pub fn tick(self, is_on: bool) -> Span {
        span!(is_on, "tick", at = %self.location)
    }
}

macro_rules! callback_span {
    ($name:literal, $is_on:expr, $site:expr) => {
        span!(
            $is_on,
            $name,
            callback = $site.describe().map(|it| it.type_name),
            at = $site.describe().map(|it| tracing::field::display(it.location))
        )
    };
}

/// The span of one call to a handler.
#[inline(always)]
pub fn handler(is_on: bool, site: Site) -> Span {
    callback_span!("handler", is_on, site)
}

/// The span of one call to a service, timer or script.
#[inline(always)]
pub fn service(is_on: bool, site: Site) -> Span {
    callback_span!("service", is_on, site)
}
