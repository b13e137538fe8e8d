//! One registration, with its type erased.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::any::{Any, TypeId, type_name};
use core::cell::{Cell, OnceCell};

use crate::cache::Cache;
use crate::key::Key;
use crate::{Service, ServiceKey};

/// The turn of factories that never ran, which go after every service.
pub(crate) const UNBUILT: u64 = 0;

pub(crate) struct Entry {
    pub type_id: TypeId,
    type_name: &'static str,
    pub tag: Option<Rc<str>>,
    /// Registration order, counted across a provider and all its scopes.
    pub serial: u64,
    /// Higher turns are disposed first. A scope's keys for one object share a turn.
    pub turn: Cell<u64>,
    /// Empty until a lazy service is built.
    pub object: OnceCell<Box<dyn Object>>,
    /// A lazy service's `Factory<T>`. It is taken out while it runs.
    pub factory: Cell<Option<Box<dyn Any>>>,
    #[cfg(feature = "call-sites")]
    pub location: &'static core::panic::Location<'static>,
}

impl Entry {
    /// An entry with neither an object nor a factory yet.
    #[cfg_attr(feature = "call-sites", track_caller)]
    pub fn new<T: Service + ?Sized>(tag: Option<&str>, serial: u64) -> Self {
        Self {
            type_id: TypeId::of::<T>(),
            type_name: type_name::<T>(),
            tag: tag.map(Rc::from),
            serial,
            turn: Cell::new(UNBUILT),
            object: OnceCell::new(),
            factory: Cell::new(None),
            #[cfg(feature = "call-sites")]
            location: core::panic::Location::caller(),
        }
    }

    pub fn key(&self) -> Key<'_> {
        Key::new(self.type_id, self.tag.as_deref())
    }

    #[inline]
    pub fn matches(&self, key: Key<'_>) -> bool {
        self.type_id == key.type_id && self.tag.as_deref() == key.tag
    }

    pub fn name(&self) -> ServiceKey {
        ServiceKey::new(self.type_name, self.tag.as_deref())
    }

    /// The service, if it is built and is a `T`.
    #[inline]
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
