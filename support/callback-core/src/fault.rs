//! What went wrong inside a callback.

use alloc::{boxed::Box, string::String};
use core::{fmt, panic::Location};

use crate::unwind::{self, Panic};

/// What kind of [`Fault`] happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// A callback, its `Drop` or a service's `dispose` panicked.
    Panic,
    /// Dispatches nested deeper than [`max_depth`](crate::max_depth).
    Runaway,
    /// Callbacks kept causing more work of the same kind, and were stopped.
    Endless,
    /// `tick` or `advance` was called, at this place, while a frame or a service was in use.
    NestedTick(&'static Location<'static>),
    /// An event that has modifiers was fired, which cannot change it.
    Unmodified,
    /// A guard with no callback was blocked, gated or given a priority, at this place.
    NoCallback(&'static Location<'static>),
    /// A value was lost, because an [`Inbox`](crate::Inbox) was full.
    Overflow,
}

/// A failure that did not stop the other callbacks. It goes to the fault hook, or if there is none
/// becomes a panic of the outermost call.
#[derive(Debug)]
pub struct Fault {
    kind: FaultKind,
    type_name: &'static str,
    name: Option<Box<str>>,
    panic: Option<Panic>,
}

impl Fault {
    #[doc(hidden)]
    pub fn new(kind: FaultKind, type_name: &'static str) -> Self {
        Self { kind, type_name, name: None, panic: None }
    }

    #[doc(hidden)]
    pub fn panicked(type_name: &'static str, panic: Panic) -> Self {
        Self { panic: Some(panic), ..Self::new(FaultKind::Panic, type_name) }
    }

    #[doc(hidden)]
    pub fn named(self, name: Option<&str>) -> Self {
        Self { name: name.map(Into::into), ..self }
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    /// The type of the event, or of the service, that was at fault.
    pub fn type_name(&self) -> &'static str {
        self.type_name
    }

    /// The name of the signal that was at fault, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The panic's message, if there was a panic and it carried text.
    pub fn message(&self) -> Option<&str> {
        let panic = self.panic.as_ref()?;
        panic.downcast_ref::<&str>().copied().or_else(|| Some(panic.downcast_ref::<String>()?))
    }

    /// Prints the fault to stderr, so `set_fault_hook(Fault::report)` logs and plays on. Without
    /// `std` there is no stderr, so it panics.
    pub fn report(self) {
        #[cfg(feature = "std")]
        {
            use std::io::Write;
            // `eprintln!` would panic in a game whose stderr is closed.
            let _ = writeln!(std::io::stderr(), "{self}");
        }
        #[cfg(not(feature = "std"))]
        self.rethrow();
    }

    /// Turns the fault back into a panic. From a hook, that goes on from the outermost call.
    ///
    /// It never returns, but is typed so that it can be a hook.
    pub fn rethrow(self) {
        match self.panic {
            Some(panic) => unwind::resume(panic),
            None => panic!("{self}"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = fmt::from_fn(|f| match &self.name {
            Some(name) => write!(f, "{name:?}"),
            None => write!(f, "`{}`", self.type_name),
        });
        match self.kind {
            FaultKind::Panic => {
                write!(f, "a callback for {name} panicked: {}", self.message().unwrap_or("?"))
            }
            FaultKind::Runaway => write!(
                f,
                "runaway dispatch of {name}: nested more than {} deep; look for handlers that \
                 trigger each other, and send a long chain through a bus's queue with `enqueue` \
                 and `flush_all`",
                crate::max_depth()
            ),
            FaultKind::Endless => {
                write!(f, "endless chain of {name}: look for callbacks that always cause another")
            }
            FaultKind::NestedTick(at) => write!(
                f,
                "the frame at {at} was ignored: {name} is in use; tick from the main loop only"
            ),
            FaultKind::Unmodified => write!(
                f,
                "{name} was fired past its modifiers; use `propose` or `enqueue`, which can change it"
            ),
            FaultKind::Overflow => write!(
                f,
                "an inbox of {name} is full, so a value was lost; await it more often, or drop it"
            ),
            FaultKind::NoCallback(at) => write!(
                f,
                "the guard at {at} is a hold or a cleanup, so it has no callback to block, gate or move"
            ),
        }
    }
}

impl core::error::Error for Fault {}
