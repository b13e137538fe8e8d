//! Services that are built by their first lookup.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::any::Any;
use core::mem;

use crate::entry::Entry;
use crate::key::{Key, Query};
use crate::{FactoryError, Service, ServiceError, ServiceProvider};

type Factory<T> = Box<dyn FnMut(&ServiceProvider) -> Result<Rc<T>, FactoryError>>;

/// Stands in for a factory while it runs.
struct Building {
    /// Its index among the running factories.
    depth: usize,
}

impl ServiceProvider {
    /// Registers a factory that builds the untagged `T` when it is first looked up.
    ///
    /// The factory is lent this provider, never the child scope that asked, so what it builds
    /// cannot depend on something shorter-lived. The service takes its place in the disposal
    /// order when the factory returns, so it is disposed before what it resolved.
    ///
    /// A factory's error or panic reaches the caller of the lookup, and the next lookup runs it
    /// again. If its key is removed while it runs, only that caller gets the service, undisposed.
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
        self.add(self.entry::<T>(tag, Box::new(factory)))
    }

    /// Runs the factory that this scope has under `query`.
    #[cold]
    pub(crate) fn build<T: Service + ?Sized>(
        &self,
        query: Query<'_>,
    ) -> Result<Rc<T>, ServiceError> {
        let mut build = Build::start(self, query)?;
        let factory = build.value.downcast_mut::<Factory<T>>().expect("an unbuilt entry's factory");
        let service = factory(self).map_err(|cause| build.error(cause))?;
        if build.is_still_registered() {
            let mut entry = self.scope.remove(query).expect("still registered");
            entry.object = Some(self.object(&service));
            entry.value = Box::new(service.clone());
            self.scope.insert(entry);
        }
        Ok(service)
    }
}

/// A running factory. Dropping this puts the factory back unless it has built its service.
struct Build<'a> {
    provider: &'a ServiceProvider,
    key: Key,
    serial: u64,
    value: Box<dyn Any>,
}

impl<'a> Build<'a> {
    fn start(provider: &'a ServiceProvider, query: Query<'_>) -> Result<Self, ServiceError> {
        let mut registry = provider.scope.registry.borrow_mut();
        let mut building = provider.scope.family.building.borrow_mut();
        let entry = registry.table.get_mut(query).expect("the lookup found this entry");
        if let Some(&Building { depth }) = entry.value.downcast_ref() {
            let path = building[depth..].iter().chain([&entry.key]);
            return Err(ServiceError::Cycle(path.map(Key::name).collect()));
        }
        let value = mem::replace(&mut entry.value, Box::new(Building { depth: building.len() }));
        building.push(entry.key.clone());
        Ok(Self { provider, key: entry.key.clone(), serial: entry.serial, value })
    }

    fn awaits_service(&self, entry: &Entry) -> bool {
        entry.serial == self.serial && entry.object.is_none()
    }

    fn is_still_registered(&self) -> bool {
        let registry = self.provider.scope.registry.borrow();
        registry.table.get(self.key.query()).is_some_and(|entry| self.awaits_service(entry))
    }

    fn error(&self, cause: FactoryError) -> ServiceError {
        match cause.downcast_ref() {
            // The path already names every factory on the cycle.
            Some(ServiceError::Cycle(path)) => ServiceError::Cycle(path.clone()),
            _ => ServiceError::Factory { key: self.key.name(), cause },
        }
    }
}

impl Drop for Build<'_> {
    fn drop(&mut self) {
        let scope = &self.provider.scope;
        scope.family.building.borrow_mut().pop();
        if let Some(entry) = scope.registry.borrow_mut().table.get_mut(self.key.query())
            && self.awaits_service(entry)
        {
            mem::swap(&mut entry.value, &mut self.value);
        }
    }
}
