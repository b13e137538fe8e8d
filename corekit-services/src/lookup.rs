//! Finding services.

use alloc::rc::Rc;
use core::any::type_name;

use crate::cache::Cache;
use crate::key::Key;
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
        self.find(None)?.ok_or_else(|| missing(type_name::<T>(), None))
    }

    /// Like [`get`](Self::get), under `tag`. It never falls back to another tag or to none.
    #[inline(always)]
    pub fn get_tagged<T: Service + ?Sized>(&self, tag: &str) -> Result<Rc<T>, ServiceError> {
        self.find(Some(tag))?.ok_or_else(|| missing(type_name::<T>(), Some(tag)))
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
        self.find(None).ok()?
    }

    /// Like [`try_get`](Self::try_get), under `tag`.
    #[must_use]
    #[inline(always)]
    pub fn try_get_tagged<T: Service + ?Sized>(&self, tag: &str) -> Option<Rc<T>> {
        self.find(Some(tag)).ok()?
    }

    /// Whether this scope or an outer one has an untagged `T`. Builds nothing.
    #[must_use]
    pub fn contains<T: Service + ?Sized>(&self) -> bool {
        self.can_find(Key::of::<T>(None))
    }

    /// Like [`contains`](Self::contains), under `tag`.
    #[must_use]
    pub fn contains_tagged<T: Service + ?Sized>(&self, tag: &str) -> bool {
        self.can_find(Key::of::<T>(Some(tag)))
    }

    /// `None` if no scope has the key.
    #[inline(always)]
    fn find<T: Service + ?Sized>(&self, tag: Option<&str>) -> Result<Option<Rc<T>>, ServiceError> {
        let key = Key::of::<T>(tag);
        for owner in self.scopes() {
            if tag.is_none()
                && let Some(service) = owner.scope.cache.as_deref().and_then(Cache::get)
            {
                return Ok(Some(service));
            }
            let Some(found) = owner.scope.get(key) else { continue };
            if let Some(service) = found.service() {
                return Ok(Some(service));
            }
            // The factory may change the scope, which `found` borrows.
            let entry = found.clone();
            drop(found);
            return Ok(Some(owner.build(&entry)?));
        }
        Ok(None)
    }

    fn can_find(&self, key: Key<'_>) -> bool {
        self.scopes().any(|provider| provider.scope.get(key).is_some())
    }
}

#[cold]
fn missing(type_name: &'static str, tag: Option<&str>) -> ServiceError {
    ServiceError::Missing(ServiceKey::new(type_name, tag))
}
