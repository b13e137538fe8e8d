//! The provider's handles.

use alloc::rc::{Rc, Weak};
use alloc::vec::Vec;
use core::{fmt, iter};

use crate::scope::Scope;

/// Holds services by type and optional tag, and disposes them in reverse order.
///
/// A clone is another handle to the same provider. Dropping the last one acts as
/// [`dispose_all`](Self::dispose_all); a [`WeakServiceProvider`] does not count.
#[derive(Clone)]
pub struct ServiceProvider {
    pub(crate) scope: Rc<Scope>,
}

impl Default for ServiceProvider {
    fn default() -> Self {
        Self { scope: Scope::root(false) }
    }
}

impl ServiceProvider {
    /// Creates an empty provider.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Creates a scope that falls back to this provider for whatever it does not have itself.
    ///
    /// ```
    /// # use corekit_services::{Service, ServiceError, ServiceProvider};
    /// # use std::rc::Rc;
    /// # struct Volume(u8);
    /// # impl Service for Volume {}
    /// let game = ServiceProvider::new();
    /// game.register(Rc::new(Volume(10)))?;
    ///
    /// let cave = game.child();
    /// assert_eq!(cave.get::<Volume>()?.0, 10);
    /// cave.register(Rc::new(Volume(3)))?;
    /// assert_eq!((cave.get::<Volume>()?.0, game.get::<Volume>()?.0), (3, 10));
    /// # Ok::<(), ServiceError>(())
    /// ```
    #[must_use]
    pub fn child(&self) -> Self {
        Self { scope: Scope::child_of(self) }
    }

    /// The provider that this scope falls back to, through which a shadowed service is reached.
    #[must_use]
    pub fn parent(&self) -> Option<&Self> {
        self.scope.parent.as_ref()
    }

    /// The number of keys in this scope, not counting outer ones.
    #[must_use]
    pub fn len(&self) -> usize {
        self.scope.len()
    }

    /// Whether this scope has no keys of its own.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A handle that does not keep the provider alive, for services and callbacks to hold.
    ///
    /// ```
    /// # use corekit_services::{Service, ServiceError, ServiceProvider};
    /// # use std::rc::Rc;
    /// # struct Volume(u8);
    /// # impl Service for Volume {}
    /// let services = ServiceProvider::new();
    /// let weak = services.downgrade();
    /// let volume = move || Some(weak.upgrade()?.try_get::<Volume>()?.0);
    ///
    /// services.register(Rc::new(Volume(10)))?;
    /// assert_eq!(volume(), Some(10));
    /// drop(services);
    /// assert_eq!(volume(), None);
    /// # Ok::<(), ServiceError>(())
    /// ```
    #[must_use]
    pub fn downgrade(&self) -> WeakServiceProvider {
        WeakServiceProvider { scope: Rc::downgrade(&self.scope) }
    }

    /// Whether both handles lead to the same provider.
    #[must_use]
    #[inline]
    pub fn ptr_eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.scope, &other.scope)
    }

    /// This scope, then each outer one.
    #[inline]
    pub(crate) fn scopes(&self) -> impl Iterator<Item = &Self> {
        iter::successors(Some(self), |provider| provider.scope.parent.as_ref())
    }
}

impl fmt::Debug for ServiceProvider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys: Vec<_> = self.scope.entries().iter().map(|entry| entry.name()).collect();
        f.debug_struct("ServiceProvider")
            .field("keys", &keys)
            .field("parent", &self.scope.parent)
            .finish()
    }
}

/// A handle to a [`ServiceProvider`] that does not keep it alive. The default leads nowhere.
#[derive(Clone, Debug, Default)]
pub struct WeakServiceProvider {
    scope: Weak<Scope>,
}

impl WeakServiceProvider {
    /// The provider, unless it is gone. It is still there while it disposes its services.
    #[must_use]
    #[inline]
    pub fn upgrade(&self) -> Option<ServiceProvider> {
        self.scope.upgrade().map(|scope| ServiceProvider { scope })
    }
}
