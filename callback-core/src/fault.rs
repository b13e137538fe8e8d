//! Reporting what went wrong inside a callback.

use alloc::{rc::Rc, string::String};
use core::{cell::RefCell, fmt, panic::Location};

use crate::{
    MAX_DEPTH,
    unwind::{self, Panic},
};

/// What kind of [`Fault`] happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// A callback, or its `Drop`, panicked.
    Panic,
    /// Dispatches nested more than 128 deep.
    Runaway,
    /// `tick` was called, at this place, while the loop or one of its services was in use.
    NestedTick(&'static Location<'static>),
}

/// A failure in one callback, handed to the fault hook so that the others can still run.
#[derive(Debug)]
pub struct Fault {
    kind: FaultKind,
    type_name: &'static str,
    panic: Option<Panic>,
}

impl Fault {
    #[doc(hidden)]
    pub fn new(kind: FaultKind, type_name: &'static str, panic: Option<Panic>) -> Self {
        Self { kind, type_name, panic }
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    /// The type of the event, or of the service, that was at fault.
    pub fn type_name(&self) -> &'static str {
        self.type_name
    }

    /// The panic's message, if there was a panic and it carried text.
    pub fn message(&self) -> Option<&str> {
        let panic = self.panic.as_ref()?;
        panic.downcast_ref::<&str>().copied().or_else(|| Some(panic.downcast_ref::<String>()?))
    }

    /// The default hook: prints the fault to stderr. Without `std` there is no stderr, so it panics.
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

    /// Turns the fault back into a panic, which each enclosing fire or tick then sees in turn.
    ///
    /// It never returns, but is typed so that it can be a hook: `set_fault_hook(Fault::rethrow)`.
    pub fn rethrow(self) {
        match self.panic {
            Some(panic) => unwind::resume(panic),
            None => panic!("{self}"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.type_name;
        match self.kind {
            FaultKind::Panic => {
                write!(f, "a callback for `{name}` panicked: {}", self.message().unwrap_or("?"))
            }
            FaultKind::Runaway => write!(
                f,
                "runaway dispatch of `{name}`: nested more than {MAX_DEPTH} deep; \
                 look for handlers that trigger each other"
            ),
            FaultKind::NestedTick(at) => write!(
                f,
                "the `tick` at {at} was ignored: `{name}` is in use; tick from the main loop only"
            ),
        }
    }
}

impl core::error::Error for Fault {}

/// Where faults go: [`Fault::report`] until a hook is set.
#[derive(Default)]
pub struct FaultHook(RefCell<Option<Hook>>);

type Hook = Rc<dyn Fn(Fault)>;

impl FaultHook {
    /// Replaces the hook, which may be running.
    pub fn set(&self, hook: impl Fn(Fault) + 'static) {
        self.0.replace(Some(Rc::new(hook)));
    }

    /// Hands `fault` to the hook.
    #[cold]
    pub fn raise(&self, fault: Fault) {
        let hook = self.0.borrow().clone();
        // One handle is stored and one is ours, so any other belongs to an enclosing call.
        let is_running = |hook: &Hook| Rc::strong_count(hook) > 2;
        match hook {
            // A hook that ticks would be told of its own tick, without end.
            Some(hook) if is_running(&hook) && matches!(fault.kind, FaultKind::NestedTick(_)) => {
                fault.report();
            }
            Some(hook) => hook(fault),
            None => fault.report(),
        }
    }
}

impl fmt::Debug for FaultHook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FaultHook").finish_non_exhaustive()
    }
}
