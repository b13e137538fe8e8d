//! Adding, replacing and removing services.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::any::Any;

use crate::entry::{Claim, Dispose, Entry, Object};
use crate::key::{Key, Query};
use crate::{Service, ServiceError, ServiceProvider};

impl ServiceProvider {
    /// Registers `service` as the untagged `T`.
    ///
    /// # Errors
    /// [`ServiceError::Duplicate`] if this scope has that key. Nothing changes then.
    #[cfg_attr(feature = "call-sites", track_caller)]
    pub fn register<T: Service + ?Sized>(&self, service: Rc<T>) -> Result<(), ServiceError> {
        self.add(self.instance_entry(None, service))
    }

    /// Like [`register`](Self::register), under `tag`.
    #[cfg_attr(feature = "call-sites", track_caller)]
    pub fn register_tagged<T: Service + ?Sized>(
        &self,
        tag: &str,
        service: Rc<T>,
    ) -> Result<(), ServiceError> {
        self.add(self.instance_entry(Some(tag), service))
    }

    /// Registers `service` as the untagged `T` whether or not this scope has one, and returns
    /// the old service undisposed. It counts as a new registration, so it goes last in order.
    #[cfg_attr(feature = "call-sites", track_caller)]
    pub fn replace<T: Service + ?Sized>(&self, service: Rc<T>) -> Option<Rc<T>> {
        self.swap_in(self.instance_entry(None, service))?.service()
    }

    /// Like [`replace`](Self::replace), under `tag`.
    #[cfg_attr(feature = "call-sites", track_caller)]
    pub fn replace_tagged<T: Service + ?Sized>(&self, tag: &str, service: Rc<T>) -> Option<Rc<T>> {
        self.swap_in(self.instance_entry(Some(tag), service))?.service()
    }

    /// Removes this scope's untagged `T` and returns it undisposed.
    ///
    /// A lazy service that was never built is removed too, and gives `None`.
    pub fn unregister<T: Service + ?Sized>(&self) -> Option<Rc<T>> {
        self.scope.remove(Query::of::<T>(None))?.service()
    }

    /// Like [`unregister`](Self::unregister), under `tag`.
    pub fn unregister_tagged<T: Service + ?Sized>(&self, tag: &str) -> Option<Rc<T>> {
        self.scope.remove(Query::of::<T>(Some(tag)))?.service()
    }

    pub(crate) fn add(&self, entry: Entry) -> Result<(), ServiceError> {
        if self.scope.registry.borrow().table.get(entry.key.query()).is_some() {
            return Err(ServiceError::Duplicate(entry.key.name()));
        }
        self.scope.insert(entry);
        Ok(())
    }

    fn swap_in(&self, entry: Entry) -> Option<Entry> {
        let old = self.scope.remove(entry.key.query());
        self.scope.insert(entry);
        old
    }

    #[cfg_attr(feature = "call-sites", track_caller)]
    pub(crate) fn entry<T: Service + ?Sized>(
        &self,
        tag: Option<&str>,
        value: Box<dyn Any>,
    ) -> Entry {
        Entry {
            key: Key::of::<T>(tag),
            value,
            serial: self.scope.family.next_serial(),
            object: None,
            mirror: match tag {
                None => |shortcuts, entry| shortcuts.set::<T>(entry.and_then(Entry::service)),
                Some(_) => |_, _| {},
            },
            #[cfg(feature = "call-sites")]
            location: core::panic::Location::caller(),
        }
    }

    #[cfg_attr(feature = "call-sites", track_caller)]
    fn instance_entry<T: Service + ?Sized>(&self, tag: Option<&str>, service: Rc<T>) -> Entry {
        let object = Some(self.object(&service));
        Entry { object, ..self.entry::<T>(tag, Box::new(service)) }
    }

    pub(crate) fn object<T: Service + ?Sized>(&self, service: &Rc<T>) -> Box<Object<dyn Dispose>> {
        let address = Rc::as_ptr(service).addr() as u64;
        Box::new(Object { address, claim: self.claim(address), service: Rc::downgrade(service) })
    }

    fn claim(&self, address: u64) -> Claim {
        self.scope.registry.borrow().claim_on(address).unwrap_or_else(|| Claim {
            place: self.scope.family.next_serial(),
            is_owned: !self.is_in_outer_scope(address),
        })
    }

    pub(crate) fn is_in_outer_scope(&self, address: u64) -> bool {
        self.scopes().skip(1).any(|outer| outer.scope.registry.borrow().claim_on(address).is_some())
    }
}
