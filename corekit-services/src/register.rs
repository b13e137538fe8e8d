//! Adding, replacing and removing services.

use alloc::boxed::Box;
use alloc::rc::Rc;

use crate::entry::Entry;
use crate::key::Key;
use crate::{Service, ServiceError, ServiceProvider};

impl ServiceProvider {
    /// Registers `service` as the untagged `T`.
    ///
    /// ```
    /// # use corekit_services::{Service, ServiceError, ServiceProvider};
    /// # use std::rc::Rc;
    /// trait Audio: Service {}
    /// struct Mixer;
    /// impl Service for Mixer {}
    /// impl Audio for Mixer {}
    ///
    /// let (services, mixer) = (ServiceProvider::new(), Rc::new(Mixer));
    /// services.register(mixer.clone())?; // As its own type,
    /// services.register::<dyn Audio>(mixer)?; // and as a trait.
    /// # Ok::<(), ServiceError>(())
    /// ```
    ///
    /// # Errors
    /// [`ServiceError::Duplicate`] if this scope has that key. Nothing changes then.
    #[cfg_attr(feature = "call-sites", track_caller)]
    pub fn register<T: Service + ?Sized>(&self, service: Rc<T>) -> Result<(), ServiceError> {
        self.add(self.instance_entry(None, service))
    }

    /// Like [`register`](Self::register), under `tag`.
    ///
    /// ```
    /// # use corekit_services::{Service, ServiceError, ServiceProvider};
    /// # use std::rc::Rc;
    /// # struct Volume(u8);
    /// # impl Service for Volume {}
    /// let services = ServiceProvider::new();
    /// services.register_tagged("music", Rc::new(Volume(6)))?;
    /// services.register_tagged("voice", Rc::new(Volume(9)))?;
    /// assert_eq!(services.get_tagged::<Volume>("music")?.0, 6);
    /// # Ok::<(), ServiceError>(())
    /// ```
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
    ///
    /// ```
    /// # use corekit_services::{Service, ServiceError, ServiceProvider};
    /// # use std::rc::Rc;
    /// # struct Volume(u8);
    /// # impl Service for Volume {}
    /// let services = ServiceProvider::new();
    /// services.register(Rc::new(Volume(10)))?;
    /// let old = services.replace(Rc::new(Volume(0)));
    /// assert_eq!((old.unwrap().0, services.get::<Volume>()?.0), (10, 0));
    /// # Ok::<(), ServiceError>(())
    /// ```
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
    ///
    /// ```
    /// # use corekit_services::{Service, ServiceError, ServiceProvider};
    /// # use std::rc::Rc;
    /// # struct Volume(u8);
    /// # impl Service for Volume {}
    /// let services = ServiceProvider::new();
    /// services.register(Rc::new(Volume(10)))?;
    /// assert_eq!(services.unregister::<Volume>().unwrap().0, 10);
    /// assert!(!services.contains::<Volume>());
    /// # Ok::<(), ServiceError>(())
    /// ```
    pub fn unregister<T: Service + ?Sized>(&self) -> Option<Rc<T>> {
        self.scope.remove(Key::of::<T>(None))?.service()
    }

    /// Like [`unregister`](Self::unregister), under `tag`.
    pub fn unregister_tagged<T: Service + ?Sized>(&self, tag: &str) -> Option<Rc<T>> {
        self.scope.remove(Key::of::<T>(Some(tag)))?.service()
    }

    pub(crate) fn add(&self, entry: Entry) -> Result<(), ServiceError> {
        if self.scope.get(entry.key()).is_some() {
            return Err(ServiceError::Duplicate(entry.name()));
        }
        self.scope.insert(entry);
        Ok(())
    }

    fn swap_in(&self, entry: Entry) -> Option<Rc<Entry>> {
        let old = self.scope.remove(entry.key());
        self.scope.insert(entry);
        old
    }

    #[cfg_attr(feature = "call-sites", track_caller)]
    fn instance_entry<T: Service + ?Sized>(&self, tag: Option<&str>, service: Rc<T>) -> Entry {
        let entry = Entry::new::<T>(tag, self.scope.family.next_serial());
        entry.object.get_or_init(|| Box::new(service));
        entry
    }
}
