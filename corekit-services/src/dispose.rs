//! Tearing a scope down.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::Any;

use crate::disposal_queue::Disposing;
use crate::entry::Entry;
use crate::{DisposeFailure, ServiceProvider};

impl ServiceProvider {
    /// Disposes and removes the services of this scope's live children and then its own, latest
    /// first, and returns those that panicked. Each scope ends empty and can be used again.
    ///
    /// The [manual](crate#disposal) has the rules for shared objects, for panics, and for using
    /// the provider from inside [`Service::dispose`](crate::Service::dispose).
    ///
    /// ```
    /// # use corekit_services::{Service, ServiceProvider};
    /// # use std::rc::Rc;
    /// # struct Map;
    /// # impl Service for Map {}
    /// let game = ServiceProvider::new();
    /// let level = game.child();
    /// level.register(Rc::new(Map))?;
    ///
    /// for failure in game.dispose_all() {
    ///     eprintln!("{failure}");
    /// }
    /// assert!(level.is_empty());
    /// # Ok::<(), corekit_services::ServiceError>(())
    /// ```
    #[must_use = "these services panicked; log them, or assert that there are none"]
    pub fn dispose_all(&self) -> Vec<DisposeFailure> {
        Teardown::default().run(self)
    }

    #[cold]
    fn drop_last_handle(&self) {
        let teardown = Teardown { only_drops: self.scope.is_global, ..Teardown::default() };
        let _failures = teardown.run(self);
        #[cfg(feature = "std")]
        if self.scope.is_global {
            // The thread is ending, and a panic would abort the process.
            _failures.into_iter().for_each(DisposeFailure::report);
        } else {
            self.raise(_failures);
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

#[derive(Default)]
struct Teardown {
    only_drops: bool,
    /// By address, since a `dispose` may register an object again that has had its turn.
    disposed: BTreeMap<usize, Box<dyn Any>>,
    failures: Vec<DisposeFailure>,
}

impl Teardown {
    fn run(mut self, provider: &ServiceProvider) -> Vec<DisposeFailure> {
        self.empty(provider);
        self.failures
    }

    fn empty(&mut self, provider: &ServiceProvider) {
        let scope = &*provider.scope;
        let Some(disposing) = Disposing::start(scope) else { return };
        let mut children_emptied_at = None;
        loop {
            // Any `dispose` may have added to a child, which then goes first again.
            while children_emptied_at != Some(scope.family.last_serial()) {
                children_emptied_at = Some(scope.family.last_serial());
                scope.children().for_each(|child| self.empty(&child));
            }
            let Some(entries) = disposing.remove_next() else { return };
            let is_held = entries[0].address().is_some_and(|address| scope.family.is_held(address));
            self.finish(entries, is_held);
        }
    }

    /// Disposes the object behind `entries`, unless another scope still holds it, and drops them.
    fn finish(&mut self, entries: Vec<Rc<Entry>>, is_held: bool) {
        let key = entries[0].name();
        let mut failure = None;
        if let Some(object) = entries[0].object.get()
            && !(is_held || self.only_drops)
            && self.disposed.insert(object.address(), object.reserve_address()).is_none()
        {
            failure = DisposeFailure::catch(&key, || object.dispose());
        }
        self.failures.extend(failure.or(DisposeFailure::catch(&key, || drop(entries))));
    }
}

#[cfg(not(feature = "std"))]
impl DisposeFailure {
    /// Without `std` nothing can be caught.
    fn catch(_: &crate::ServiceKey, run: impl FnOnce()) -> Option<Self> {
        run();
        None
    }
}
