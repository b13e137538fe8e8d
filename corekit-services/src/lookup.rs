//! Finding services.

use alloc::rc::Rc;
use core::any::type_name;

use crate::key::Query;
use crate::{Service, ServiceError, ServiceKey, ServiceProvider};

impl ServiceProvider {
    /// The untagged `T` of the nearest scope that has one. A lazy service is built now.
    ///
    /// ```
    /// # use corekit_services::{Service, ServiceError, ServiceProvider};
    /// # use std::rc::Rc;
    /// # struct Volume(u8);
    /// # impl Service for Volume {}
    /// let services = ServiceProvider::new();
    /// assert!(matches!(services.get::<Volume>(), Err(ServiceError::Missing(_))));
    /// services.register(Rc::new(Volume(10)))?;
    /// let volume: Rc<Volume> = services.get()?;
    /// assert_eq!(volume.0, 10);
    /// # Ok::<(), ServiceError>(())
    /// ```
    ///
    /// # Errors
    /// [`ServiceError::Missing`], or for a lazy service [`ServiceError::Factory`] or
    /// [`ServiceError::Cycle`].
    #[inline(always)]
    pub fn get<T: Service + ?Sized>(&self) -> Result<Rc<T>, ServiceError> {
        self.require(None)
    }

    /// Like [`get`](Self::get), under `tag`. It never falls back to another tag or to none.
    #[inline(always)]
    pub fn get_tagged<T: Service + ?Sized>(&self, tag: &str) -> Result<Rc<T>, ServiceError> {
        self.require(Some(tag))
    }

    /// Like [`get`](Self::get), for a service that may well be absent: a miss does not allocate.
    ///
    /// A lazy service whose factory fails is `None` too; `get` says why.
    ///
    /// ```
    /// # use corekit_services::{Service, ServiceError, ServiceProvider};
    /// # use std::rc::Rc;
    /// # struct Volume(u8);
    /// # impl Service for Volume {}
    /// let services = ServiceProvider::new();
    /// assert_eq!(services.try_get::<Volume>().map_or(5, |volume| volume.0), 5);
    /// # Ok::<(), ServiceError>(())
    /// ```
    #[must_use]
    #[inline(always)]
    pub fn try_get<T: Service + ?Sized>(&self) -> Option<Rc<T>> {
        self.ready(None)?.or_else(|| self.search(None)?.ok())
    }

    /// Like [`try_get`](Self::try_get), under `tag`.
    #[must_use]
    #[inline(always)]
    pub fn try_get_tagged<T: Service + ?Sized>(&self, tag: &str) -> Option<Rc<T>> {
        self.ready(Some(tag))?.or_else(|| self.search(Some(tag))?.ok())
    }

    /// Whether this scope or an outer one has an untagged `T`. Builds nothing.
    #[must_use]
    pub fn contains<T: Service + ?Sized>(&self) -> bool {
        self.can_find(Query::of::<T>(None))
    }

    /// Like [`contains`](Self::contains), under `tag`.
    #[must_use]
    pub fn contains_tagged<T: Service + ?Sized>(&self, tag: &str) -> bool {
        self.can_find(Query::of::<T>(Some(tag)))
    }

    #[inline(always)]
    fn require<T: Service + ?Sized>(&self, tag: Option<&str>) -> Result<Rc<T>, ServiceError> {
        match self.ready(tag).flatten() {
            Some(service) => Ok(service),
            // Unwrapped and wrapped again so that a hit's result can stay in registers.
            None => Ok(self.search(tag).unwrap_or_else(|| Err(missing(type_name::<T>(), tag)))?),
        }
    }

    /// The fast path: a service that is already built, or `None` if no scope can have one. On
    /// `Some(None)`, `search` has the last word.
    #[inline(always)]
    fn ready<T: Service + ?Sized>(&self, tag: Option<&str>) -> Option<Option<Rc<T>>> {
        let query = Query::of::<T>(tag);
        let mut scope = &*self.scope;
        loop {
            if tag.is_none()
                && let Some(service) = scope.cache.as_deref().and_then(|cache| cache.get())
            {
                return Some(Some(service));
            }
            if let Some(entry) = scope.registry.borrow().get_of_any_type(query) {
                return Some(entry.service());
            }
            core::hint::cold_path();
            scope = &scope.parent.as_ref()?.scope;
        }
    }

    #[cold]
    #[inline(never)]
    fn search<T: Service + ?Sized>(
        &self,
        tag: Option<&str>,
    ) -> Option<Result<Rc<T>, ServiceError>> {
        let query = Query::of::<T>(tag);
        self.scopes().find_map(|provider| {
            let entry = provider.scope.registry.borrow().get(query)?.clone();
            Some(entry.service().map_or_else(|| provider.build(&entry), Ok))
        })
    }

    fn can_find(&self, query: Query<'_>) -> bool {
        self.scopes().any(|provider| provider.scope.has(query))
    }
}

#[cold]
fn missing(type_name: &'static str, tag: Option<&str>) -> ServiceError {
    ServiceError::Missing(ServiceKey::new(type_name, tag))
}
