//! What the handles of one provider share. Nothing here runs or drops user code.

use alloc::boxed::Box;
use alloc::rc::{Rc, Weak};
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

use crate::ServiceProvider;
use crate::cache::Cache;
use crate::entry::{Entry, Object};
use crate::family::Family;
use crate::key::Query;
use crate::registry::Registry;
use crate::sequence::Sequence;

pub(crate) struct Scope {
    /// Never borrowed while user code runs, `Drop` included.
    pub registry: RefCell<Registry>,
    /// Only a root has one: it is several times the size of a small scope.
    pub cache: Option<Box<Cache>>,
    pub parent: Option<ServiceProvider>,
    children: RefCell<Sequence<Weak<Scope>>>,
    /// Its number among its parent's children.
    serial: u64,
    pub family: Rc<Family>,
    pub is_disposing: Cell<bool>,
    pub is_global: bool,
}

impl Scope {
    pub fn root(is_global: bool) -> Rc<Self> {
        let mut root = Self::new(None, Rc::default());
        (root.cache, root.is_global) = (Some(Box::default()), is_global);
        Rc::new(root)
    }

    pub fn child_of(parent: ServiceProvider) -> Rc<Self> {
        let outer = parent.scope.clone();
        let child = Rc::new(Self::new(Some(parent), outer.family.clone()));
        outer.children.borrow_mut().push(child.serial, Rc::downgrade(&child));
        child
    }

    fn new(parent: Option<ServiceProvider>, family: Rc<Family>) -> Self {
        Self {
            registry: RefCell::default(),
            cache: None,
            parent,
            children: RefCell::default(),
            serial: family.next_serial(),
            family,
            is_disposing: Cell::new(false),
            is_global: false,
        }
    }

    /// The children there are now, latest first. Those that go before their turn are skipped.
    pub fn children(&self) -> impl Iterator<Item = ServiceProvider> + use<> {
        let children: Vec<_> = self.children.borrow().iter().rev().cloned().collect();
        children.into_iter().filter_map(|child| Some(ServiceProvider { scope: child.upgrade()? }))
    }

    pub fn has(&self, query: Query<'_>) -> bool {
        self.registry.borrow().get(query).is_some()
    }

    /// Adds an entry whose key is not here yet.
    pub fn insert(&self, entry: Entry) {
        self.update_cache(&entry, true);
        self.registry.borrow_mut().insert(Rc::new(entry), &self.family);
    }

    /// Gives a lazy entry what its factory built, unless it has lost its key meanwhile.
    pub fn fill(&self, entry: &Rc<Entry>, object: Box<dyn Object>) {
        let mut registry = self.registry.borrow_mut();
        if registry.get(entry.key.query()).is_some_and(|current| Rc::ptr_eq(current, entry)) {
            entry.object.get_or_init(|| object);
            registry.note_built(entry, &self.family);
            self.update_cache(entry, true);
        }
    }

    pub fn remove(&self, query: Query<'_>) -> Option<Rc<Entry>> {
        let entry = self.registry.borrow_mut().remove(query, &self.family)?;
        self.update_cache(&entry, false);
        Some(entry)
    }

    /// Removes what is next to be disposed: every key of one object, oldest first, or one factory.
    pub fn remove_latest(&self) -> Vec<Rc<Entry>> {
        let latest = self.registry.borrow().latest();
        for entry in &latest {
            self.remove(entry.key.query());
        }
        latest
    }

    fn update_cache(&self, entry: &Entry, is_present: bool) {
        if let (Some(cache), Some(object), None) = (&self.cache, entry.object.get(), &entry.key.tag)
        {
            object.set_cached(cache, is_present);
        }
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        if let Some(parent) = &self.parent {
            parent.scope.children.borrow_mut().remove(self.serial);
        }
        // Some are left if a panic cut the teardown short, or if the fault hook added them.
        self.registry.get_mut().addresses().for_each(|address| self.family.release(address));
    }
}
