//! Catching panics during disposal, and passing on those that have no caller to return to.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;
use core::panic::AssertUnwindSafe;
use std::io::Write;
use std::panic::{catch_unwind, resume_unwind};
use std::sync::Mutex;

use crate::{DisposeFailure, ServiceKey, ServiceProvider};

pub(crate) type Hook = Rc<dyn Fn(DisposeFailure)>;

/// A payload is neither `Clone` nor `Sync`, and an error should be both.
pub(crate) type SharedPanic = Arc<Mutex<Option<Box<dyn Any + Send>>>>;

impl DisposeFailure {
    /// Runs user code on behalf of the service under `key`.
    pub(crate) fn catch(key: &ServiceKey, run: impl FnOnce()) -> Option<Self> {
        let panic = catch_unwind(AssertUnwindSafe(run)).err()?;
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.downcast_ref().copied()).unwrap_or("(no message)").into();
        Some(Self { key: key.clone(), message, panic: Arc::new(Mutex::new(Some(panic))) })
    }

    /// The panic's payload, or the message if a clone has taken that. Needs the `std` feature.
    #[must_use]
    pub fn into_panic(self) -> Box<dyn Any + Send> {
        let payload = self.panic.lock().ok().and_then(|mut payload| payload.take());
        payload.unwrap_or_else(|| Box::new(self.message))
    }

    /// Prints the failure to stderr: the hook that logs and plays on. Needs the `std` feature.
    pub fn report(self) {
        // `eprintln!` would panic if stderr were closed.
        let _ = writeln!(std::io::stderr(), "{self}");
    }

    /// Goes on with the panic, as if no hook were set. Needs the `std` feature.
    ///
    /// It never returns, but is typed so that it can be a hook.
    pub fn rethrow(self) {
        resume_unwind(self.into_panic());
    }
}

impl ServiceProvider {
    /// Sends `hook` the failures of a scope that is disposed by being dropped. A root provider and
    /// all its scopes share one hook. Needs the `std` feature.
    ///
    /// ```
    /// # use corekit_services::{DisposeFailure, Service, ServiceProvider};
    /// # use std::rc::Rc;
    /// struct Autosave;
    /// impl Service for Autosave {
    ///     fn dispose(&self) {
    ///         panic!("the disk is full");
    ///     }
    /// }
    ///
    /// let game = ServiceProvider::new();
    /// game.set_fault_hook(DisposeFailure::report);
    /// let level = game.child();
    /// level.register(Rc::new(Autosave))?;
    /// drop(level); // Prints the failure, and the game goes on.
    /// # Ok::<(), corekit_services::ServiceError>(())
    /// ```
    pub fn set_fault_hook(&self, hook: impl Fn(DisposeFailure) + 'static) {
        self.scope.family.fault_hook.replace(Some(Rc::new(hook)));
    }

    /// Tells the hook of every failure, and then goes on with the first panic that came out of it.
    pub(crate) fn raise(&self, failures: Vec<DisposeFailure>) {
        let mut first_panic = None;
        for failure in failures {
            let hook = self.scope.family.fault_hook.borrow().clone();
            let tell = || hook.as_deref().unwrap_or(&DisposeFailure::rethrow)(failure);
            first_panic = first_panic.or(catch_unwind(AssertUnwindSafe(tell)).err());
        }
        if let Some(panic) = first_panic
            && !std::thread::panicking()
        {
            resume_unwind(panic);
        }
    }
}
