//! One registration, with its type erased.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::any::Any;
use core::cell::{Cell, OnceCell};

use crate::Service;
use crate::cache::Cache;
use crate::key::Key;

pub(crate) struct Entry {
    pub key: Key,
    /// Registration order, counted across a provider and all its scopes.
    pub serial: u64,
    /// Empty until a lazy service is built.
    pub object: OnceCell<Box<dyn Object>>,
    /// A lazy service's `Factory<T>`. It is taken out while it runs.
    pub factory: Cell<Option<Box<dyn Any>>>,
    #[cfg(feature = "call-sites")]
    pub location: &'static core::panic::Location<'static>,
}

impl Entry {
    /// The service, if it is built and is a `T`.
    #[inline(always)]
    pub fn service<T: Service + ?Sized>(&self) -> Option<Rc<T>> {
        let object: &dyn Any = &**self.object.get()?;
        object.downcast_ref().cloned()
    }

    pub fn address(&self) -> Option<usize> {
        self.object.get().map(|object| object.address())
    }
}

/// An `Rc` of a service. Several keys may lead to one object, as different types.
pub(crate) trait Object: Any {
    fn address(&self) -> usize;

    fn dispose(&self);

    fn set_cached(&self, cache: &Cache, is_present: bool);

    /// Keeps the address from being reused, without keeping the service.
    fn reserve_address(&self) -> Box<dyn Any>;
}

impl<T: Service + ?Sized> Object for Rc<T> {
    fn address(&self) -> usize {
        Rc::as_ptr(self).addr()
    }

    fn dispose(&self) {
        T::dispose(self);
    }

    fn set_cached(&self, cache: &Cache, is_present: bool) {
        cache.set(is_present.then(|| self.clone()));
    }

    fn reserve_address(&self) -> Box<dyn Any> {
        Box::new(Rc::downgrade(self))
    }
}
