//! Finding services.

use alloc::rc::Rc;
use core::any::{TypeId, type_name};
use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;
use core::ops::Range;

use crate::entry::Entry;
use crate::key::Query;
use crate::{Service, ServiceError, ServiceKey, ServiceProvider};

impl ServiceProvider {
    /// The untagged `T` of the nearest scope that has one. A lazy service is built now.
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
        self.scope_with(Query::of::<T>(None)).is_some()
    }

    /// Like [`contains`](Self::contains), under `tag`.
    #[must_use]
    pub fn contains_tagged<T: Service + ?Sized>(&self, tag: &str) -> bool {
        self.scope_with(Query::of::<T>(Some(tag))).is_some()
    }

    /// Every tagged `T` that [`get_tagged`](Self::get_tagged) would find, with its tag, in
    /// registration order across scopes. Lazy services are built as they are reached.
    ///
    /// The provider may change during the walk: services removed meanwhile are skipped, and
    /// those added are left out.
    pub fn all_tagged<T: Service + ?Sized>(&self) -> AllTagged<'_, T> {
        let serials = 0..self.scope.family.last_serial.get() + 1;
        AllTagged { provider: self, serials, service: PhantomData }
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
            if tag.is_some() {
                if let Some(entry) = scope.registry.borrow().table.get_unverified(query) {
                    return Some(entry.service());
                }
            } else if let Some(shortcut) = scope.shortcuts.get() {
                return Some(shortcut.borrow().clone());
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
            let built = provider.scope.registry.borrow().table.get(query).map(Entry::service)?;
            Some(built.map_or_else(|| provider.build(query), Ok))
        })
    }

    fn scope_with(&self, query: Query<'_>) -> Option<&Self> {
        self.scopes().find(|provider| provider.scope.registry.borrow().table.get(query).is_some())
    }

    /// Advances `serials` past the next tagged entry of a type that no nearer scope shadows.
    fn next_tag(&self, type_id: TypeId, serials: &mut Range<u64>) -> Option<Rc<str>> {
        loop {
            let candidates = self.scopes().filter_map(|provider| {
                let registry = provider.scope.registry.borrow();
                let (serial, key) = registry.first_tagged(type_id, serials.clone())?;
                Some((serial, key.clone(), provider))
            });
            let (serial, key, owner) = candidates.min_by_key(|(serial, ..)| *serial)?;
            serials.start = serial + 1;
            if owner.ptr_eq(self) || self.scope_with(key.query()).is_some_and(|it| it.ptr_eq(owner))
            {
                return key.tag;
            }
        }
    }
}

#[cold]
fn missing(type_name: &'static str, tag: Option<&str>) -> ServiceError {
    ServiceError::Missing(ServiceKey::new(type_name, tag))
}

/// The iterator of [`ServiceProvider::all_tagged`]. Only a lazy service can yield an error.
#[must_use = "iterators are lazy"]
pub struct AllTagged<'a, T: ?Sized> {
    provider: &'a ServiceProvider,
    serials: Range<u64>,
    service: PhantomData<Rc<T>>,
}

impl<T: Service + ?Sized> Iterator for AllTagged<'_, T> {
    type Item = Result<(Rc<str>, Rc<T>), ServiceError>;

    fn next(&mut self) -> Option<Self::Item> {
        let tag = self.provider.next_tag(TypeId::of::<T>(), &mut self.serials)?;
        Some(self.provider.get_tagged(&tag).map(|service| (tag, service)))
    }
}

impl<T: Service + ?Sized> FusedIterator for AllTagged<'_, T> {}

impl<T: ?Sized> fmt::Debug for AllTagged<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AllTagged<{}>", type_name::<T>())
    }
}
