//! Services that are built by their first lookup.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::any::Any;

use crate::entry::Entry;
use crate::{FactoryError, Service, ServiceError, ServiceProvider};

type Factory<T> = Box<dyn FnMut(&ServiceProvider) -> Result<Rc<T>, FactoryError>>;

impl ServiceProvider {
    /// Registers a factory that builds the untagged `T` when it is first looked up.
    /// The [manual](crate#lazy-services) has the rules.
    ///
    /// ```
    /// # use corekit_services::{Service, ServiceError, ServiceProvider};
    /// # use std::rc::Rc;
    /// # struct Volume(u8);
    /// # impl Service for Volume {}
    /// struct Jukebox(Rc<Volume>);
    /// impl Service for Jukebox {}
    ///
    /// let services = ServiceProvider::new();
    /// services.register_lazy(|services| Ok(Rc::new(Jukebox(services.get()?))))?;
    /// services.register(Rc::new(Volume(6)))?; // In time: the jukebox is not built yet.
    /// assert_eq!(services.get::<Jukebox>()?.0.0, 6);
    /// # Ok::<(), ServiceError>(())
    /// ```
    ///
    /// # Errors
    /// [`ServiceError::Duplicate`] if this scope has that key. Nothing changes then.
    #[cfg_attr(feature = "call-sites", track_caller)]
    pub fn register_lazy<T: Service + ?Sized>(
        &self,
        factory: impl FnMut(&Self) -> Result<Rc<T>, FactoryError> + 'static,
    ) -> Result<(), ServiceError> {
        self.add_factory::<T>(None, Box::new(factory))
    }

    /// Like [`register_lazy`](Self::register_lazy), under `tag`.
    #[cfg_attr(feature = "call-sites", track_caller)]
    pub fn register_lazy_tagged<T: Service + ?Sized>(
        &self,
        tag: &str,
        factory: impl FnMut(&Self) -> Result<Rc<T>, FactoryError> + 'static,
    ) -> Result<(), ServiceError> {
        self.add_factory::<T>(Some(tag), Box::new(factory))
    }

    #[cfg_attr(feature = "call-sites", track_caller)]
    fn add_factory<T: Service + ?Sized>(
        &self,
        tag: Option<&str>,
        factory: Factory<T>,
    ) -> Result<(), ServiceError> {
        let entry = Entry::new::<T>(tag, self.scope.family.next_serial());
        entry.factory.set(Some(Box::new(factory)));
        self.add(entry)
    }

    /// Runs the factory of an unbuilt entry of this scope.
    #[cold]
    pub(crate) fn build<T: Service + ?Sized>(
        &self,
        entry: &Rc<Entry>,
    ) -> Result<Rc<T>, ServiceError> {
        let mut build = Build::start(self, entry)?;
        let factory = build.factory.as_mut().and_then(|it| it.downcast_mut::<Factory<T>>());
        let service = factory.expect("made for this type")(self).map_err(|it| build.error(it))?;
        self.scope.fill(entry, Box::new(service.clone()));
        Ok(service)
    }
}

/// A running factory. Dropping this puts the factory back unless it has built its service.
struct Build<'a> {
    provider: &'a ServiceProvider,
    entry: &'a Rc<Entry>,
    factory: Option<Box<dyn Any>>,
}

impl<'a> Build<'a> {
    fn start(provider: &'a ServiceProvider, entry: &'a Rc<Entry>) -> Result<Self, ServiceError> {
        let mut building = provider.scope.family.building.borrow_mut();
        let Some(factory) = entry.factory.take() else {
            let path = building.iter().skip_while(|other| !Rc::ptr_eq(other, entry)).chain([entry]);
            return Err(ServiceError::Cycle(path.map(|entry| entry.name()).collect()));
        };
        building.push(entry.clone());
        Ok(Self { provider, entry, factory: Some(factory) })
    }

    fn error(&self, cause: FactoryError) -> ServiceError {
        match cause.downcast_ref() {
            // The path already names every factory on the cycle.
            Some(ServiceError::Cycle(path)) => ServiceError::Cycle(path.clone()),
            _ => ServiceError::Factory { key: self.entry.name(), cause },
        }
    }
}

impl Drop for Build<'_> {
    fn drop(&mut self) {
        self.provider.scope.family.building.borrow_mut().pop();
        if self.entry.object.get().is_none() {
            self.entry.factory.set(self.factory.take());
        }
    }
}
