//! The provider's handles and its chain of scopes.

use alloc::rc::{Rc, Weak};
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::{fmt, iter};

use crate::entry::Entry;
use crate::key::{Key, Query};
use crate::registry::Registry;
use crate::shortcuts::Shortcuts;

/// Holds services by type and optional tag, and disposes them in reverse order.
///
/// A clone is another handle to the same provider. Dropping the last one acts as
/// [`dispose_all`](Self::dispose_all), so services should hold a [`WeakServiceProvider`].
#[derive(Clone, Default)]
pub struct ServiceProvider {
    pub(crate) scope: Rc<Scope>,
}

#[derive(Default)]
pub(crate) struct Scope {
    /// Never borrowed while user code runs, `Drop` included.
    pub registry: RefCell<Registry>,
    pub shortcuts: Shortcuts,
    pub parent: Option<ServiceProvider>,
    pub family: Rc<Family>,
    pub is_disposing: Cell<bool>,
    pub is_global: bool,
}

impl Scope {
    pub fn insert(&self, entry: Entry) {
        (entry.mirror)(&self.shortcuts, Some(&entry));
        self.registry.borrow_mut().insert(entry);
    }

    pub fn remove(&self, query: Query<'_>) -> Option<Entry> {
        let entry = self.registry.borrow_mut().remove(query)?;
        (entry.mirror)(&self.shortcuts, None);
        Some(entry)
    }
}

/// What a root provider shares with all its scopes.
#[derive(Default)]
pub(crate) struct Family {
    pub last_serial: Cell<u64>,
    /// The factories that are running, outermost first.
    pub building: RefCell<Vec<Key>>,
}

impl Family {
    pub fn next_serial(&self) -> u64 {
        self.last_serial.update(|serial| serial + 1);
        self.last_serial.get()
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
    /// The child may shadow this provider's keys, never changes it, and disposes only its own
    /// services. It is a strong handle to its parent.
    #[must_use]
    pub fn child(&self) -> Self {
        let family = self.scope.family.clone();
        Self { scope: Rc::new(Scope { parent: Some(self.clone()), family, ..Scope::default() }) }
    }

    /// The provider that this scope falls back to, through which a shadowed service is reached.
    #[must_use]
    pub fn parent(&self) -> Option<&Self> {
        self.scope.parent.as_ref()
    }

    /// The number of keys in this scope, not counting outer ones.
    #[must_use]
    pub fn len(&self) -> usize {
        self.scope.registry.borrow().table.len()
    }

    /// Whether this scope has no keys of its own.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A handle that does not keep the provider alive, for services and callbacks to hold.
    #[must_use]
    pub fn downgrade(&self) -> WeakServiceProvider {
        WeakServiceProvider { scope: Rc::downgrade(&self.scope) }
    }

    /// Whether both handles lead to the same provider.
    #[must_use]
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
        let keys: Vec<_> =
            self.scope.registry.borrow().entries().iter().map(|entry| entry.key.name()).collect();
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
