//! The spans of the `tracing` feature. Without it, everything here is empty.
//!
//! Cargo merges features, so each span also asks whether the module that opens it has the feature.
//! Fields name code, never a value such as the frame number: Tracy makes a zone of each distinct set
//! of fields, and has room for about 32,000.
#![cfg_attr(not(feature = "tracing"), allow(unused_variables))]

use crate::{Signature, Site};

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
    pub fn fire<S: Signature>(self) -> Span {
        span!(S::IS_TRACED, "fire", event = S::type_name(), at = %self.location)
    }

    /// The span of one dispatch of a signal.
    #[inline(always)]
    pub fn dispatch<S: Signature>(self) -> Span {
        span!(S::IS_TRACED, "dispatch", payload = S::type_name(), at = %self.location)
    }

    /// The span of one frame of a tick loop.
    #[inline(always)]
    pub fn tick<S: Signature>(self) -> Span {
        span!(S::IS_TRACED, "tick", at = %self.location)
    }
}

macro_rules! callback_span {
    ($name:literal, $signature:ty, $site:expr) => {
        span!(
            <$signature>::IS_TRACED,
            $name,
            callback = $site.describe().map(|it| it.type_name),
            at = $site.describe().map(|it| tracing::field::display(it.location))
        )
    };
}

/// The span of one call to a handler.
#[inline(always)]
pub fn handler<S: Signature>(site: Site) -> Span {
    callback_span!("handler", S, site)
}

/// The span of one call to a service, timer or script.
#[inline(always)]
pub fn service<S: Signature>(site: Site) -> Span {
    callback_span!("service", S, site)
}
