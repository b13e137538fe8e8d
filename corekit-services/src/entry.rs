//! One registration, with its type erased.

use alloc::boxed::Box;
use alloc::rc::{Rc, Weak};
use core::any::Any;

use crate::Service;
use crate::key::Key;
use crate::shortcuts::Shortcuts;

pub(crate) struct Entry {
    pub key: Key,
    /// An `Rc<T>`, or a lazy service's `Factory<T>` or `Building` mark.
    pub value: Box<dyn Any>,
    /// Registration order, counted across a provider and all its scopes.
    pub serial: u64,
    /// `None` until a lazy service is built.
    pub object: Option<Box<Object<dyn Dispose>>>,
    /// Brings the shortcut up to date when the entry is added (`Some`) or removed (`None`).
    pub mirror: fn(&Shortcuts, Option<&Entry>),
    #[cfg(feature = "call-sites")]
    pub location: &'static core::panic::Location<'static>,
}

impl Entry {
    #[inline(always)]
    pub fn service<T: Service + ?Sized>(&self) -> Option<Rc<T>> {
        self.value.downcast_ref::<Rc<T>>().cloned()
    }
}

/// The thing behind a key. Several keys may lead to one object.
pub(crate) struct Object<S: ?Sized> {
    pub address: u64,
    pub claim: Claim,
    /// Also keeps `address` from being reused while this lives.
    pub service: S,
}

/// What a scope decides about an object when it first sees it.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    /// Later places are disposed first.
    pub place: u64,
    /// False if an outer scope had the object first.
    pub is_owned: bool,
}

pub(crate) trait Dispose {
    fn dispose(&self);
}

impl<T: Service + ?Sized> Dispose for Weak<T> {
    fn dispose(&self) {
        if let Some(service) = self.upgrade() {
            T::dispose(&service);
        }
    }
}
