//! Tearing a scope down.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;

use crate::{DisposeFailure, ServiceProvider};

impl ServiceProvider {
    /// Disposes and removes this scope's services, latest first, and returns those that panicked.
    ///
    /// An object is disposed once however many keys it has, in the place of its first
    /// registration. One that an outer scope also registered is only removed. Factories that
    /// never ran are dropped last. The provider ends empty and can be used again.
    ///
    /// From inside [`Service::dispose`](crate::Service::dispose), services not yet disposed still
    /// resolve, a new service is disposed next, and `dispose_all` does nothing.
    ///
    /// A panic in a service's `dispose` or `Drop` does not stop the rest. Without the `std`
    /// feature it reaches the caller instead, and calling again goes on with the next service.
    pub fn dispose_all(&self) -> Vec<DisposeFailure> {
        self.tear_down(true)
    }

    fn tear_down(&self, should_dispose: bool) -> Vec<DisposeFailure> {
        let mut failures = Vec::new();
        if self.scope.is_disposing.replace(true) {
            return failures;
        }
        let _disposing = ClearOnDrop(&self.scope.is_disposing);
        // A `dispose` may register an object again that has had its turn.
        let mut finished = BTreeMap::new();
        loop {
            let keys = self.scope.registry.borrow().latest_keys();
            let mut entries: Vec<_> =
                keys.iter().filter_map(|key| self.scope.remove(key.query())).collect();
            let Some(oldest) = entries.first_mut() else { return failures };
            let mut outcome = Ok(());
            if let Some(object) = oldest.object.take() {
                if should_dispose
                    && object.claim.is_owned
                    && !self.is_in_outer_scope(object.address)
                    && !finished.contains_key(&object.address)
                {
                    outcome = catch(|| object.service.dispose());
                }
                finished.insert(object.address, object);
            }
            if let Err(message) = outcome.and(catch(|| drop(entries))) {
                failures.push(DisposeFailure { key: keys[0].name(), message });
            }
        }
    }

    #[cold]
    fn drop_last_handle(&self) {
        let _failures = self.tear_down(!self.scope.is_global);
        #[cfg(feature = "std")]
        for failure in _failures {
            use std::io::Write;
            // There is no caller to tell, and `eprintln!` would panic if stderr were closed.
            let _ = writeln!(std::io::stderr(), "{failure}");
        }
    }
}

// On the handle and not on the scope, so that weak handles still upgrade during disposal.
impl Drop for ServiceProvider {
    #[inline]
    fn drop(&mut self) {
        if Rc::strong_count(&self.scope) == 1 {
            self.drop_last_handle();
        }
    }
}

struct ClearOnDrop<'a>(&'a Cell<bool>);

impl Drop for ClearOnDrop<'_> {
    fn drop(&mut self) {
        self.0.set(false);
    }
}

/// Runs user code, and gives the message of its panic.
#[cfg(feature = "std")]
fn catch(run: impl FnOnce()) -> Result<(), String> {
    std::panic::catch_unwind(core::panic::AssertUnwindSafe(run)).map_err(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("(no message)").into()
    })
}

#[cfg(not(feature = "std"))]
fn catch(run: impl FnOnce()) -> Result<(), String> {
    run();
    Ok(())
}
