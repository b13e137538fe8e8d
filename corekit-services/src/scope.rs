//! What the handles of one provider share.
//!
//! No method here runs or drops user code, so nothing is borrowed while that can reach the scope.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::rc::{Rc, Weak};
use alloc::vec::Vec;
use core::any::TypeId;
use core::cell::{Ref, RefCell};
use core::ops::Range;

use hashbrown::HashTable;

use crate::ServiceProvider;
use crate::cache::Cache;
use crate::disposal_queue::DisposalQueue;
use crate::entry::{Entry, Object};
use crate::family::Family;
use crate::key::Key;

pub(crate) struct Scope {
    id: u64,
    entries: RefCell<HashTable<Rc<Entry>>>,
    /// The tagged entries by type and serial, so that a walk can go on after any change.
    tagged: RefCell<BTreeMap<(TypeId, u64), Rc<Entry>>>,
    /// Only a root has one: it is several times the size of a small scope.
    pub cache: Option<Box<Cache>>,
    /// There only while the scope is being disposed.
    pub disposal: RefCell<Option<DisposalQueue>>,
    pub parent: Option<ServiceProvider>,
    children: RefCell<BTreeMap<u64, Weak<Scope>>>,
    pub family: Rc<Family>,
    pub is_global: bool,
}

impl Scope {
    pub fn root(is_global: bool) -> Rc<Self> {
        let mut root = Self::new(None, Rc::default());
        (root.cache, root.is_global) = (Some(Box::default()), is_global);
        Rc::new(root)
    }

    pub fn child_of(parent: &ServiceProvider) -> Rc<Self> {
        let child = Rc::new(Self::new(Some(parent.clone()), parent.scope.family.clone()));
        parent.scope.children.borrow_mut().insert(child.id, Rc::downgrade(&child));
        child
    }

    fn new(parent: Option<ServiceProvider>, family: Rc<Family>) -> Self {
        Self {
            id: family.next_serial(),
            entries: RefCell::default(),
            tagged: RefCell::default(),
            cache: None,
            disposal: RefCell::default(),
            parent,
            children: RefCell::default(),
            family,
            is_global: false,
        }
    }

    /// The children there are now, latest first. Those that go meanwhile are skipped.
    pub fn children(&self) -> impl Iterator<Item = ServiceProvider> + use<> {
        let children: Vec<_> = self.children.borrow().values().rev().cloned().collect();
        children.into_iter().filter_map(|child| Some(ServiceProvider { scope: child.upgrade()? }))
    }

    pub fn len(&self) -> usize {
        self.entries.borrow().len()
    }

    /// Every entry, in registration order.
    pub fn entries(&self) -> Vec<Rc<Entry>> {
        let mut entries: Vec<_> = self.entries.borrow().iter().cloned().collect();
        entries.sort_unstable_by_key(|entry| entry.serial);
        entries
    }

    /// The caller lets go of the result before it runs user code.
    #[inline(always)]
    pub fn get(&self, key: Key<'_>) -> Option<Ref<'_, Rc<Entry>>> {
        let entries = self.entries.borrow();
        Ref::filter_map(entries, |entries| entries.find(key.hash, |it| it.matches(key))).ok()
    }

    /// Whether `entry` has not been removed or replaced.
    pub fn has(&self, entry: &Rc<Entry>) -> bool {
        self.get(entry.key()).is_some_and(|current| Rc::ptr_eq(&current, entry))
    }

    /// The oldest tagged entry of a type among `serials`.
    pub fn first_tagged(&self, type_id: TypeId, serials: &Range<u64>) -> Option<Rc<Entry>> {
        let range = (type_id, serials.start)..(type_id, serials.end);
        self.tagged.borrow().range(range).next().map(|(_, entry)| entry.clone())
    }

    /// Adds an entry whose key is not here yet.
    pub fn insert(&self, entry: Entry) {
        let entry = Rc::new(entry);
        if entry.tag.is_some() {
            self.tagged.borrow_mut().insert((entry.type_id, entry.serial), entry.clone());
        }
        self.give_turn(&entry);
        self.update_cache(&entry, true);
        let hash = |entry: &Rc<Entry>| entry.key().hash;
        self.entries.borrow_mut().insert_unique(hash(&entry), entry, hash);
    }

    /// Gives a lazy entry what its factory built, unless it has lost its key meanwhile.
    pub fn fill(&self, entry: &Rc<Entry>, object: Box<dyn Object>) {
        if self.has(entry) {
            entry.object.get_or_init(|| object);
            self.give_turn(entry);
            self.update_cache(entry, true);
        }
    }

    fn give_turn(&self, entry: &Rc<Entry>) {
        if let Some(address) = entry.address() {
            entry.turn.set(self.family.hold(address, self.id));
        }
        if let Some(queue) = &mut *self.disposal.borrow_mut() {
            queue.push(entry);
        }
    }

    pub fn remove(&self, key: Key<'_>) -> Option<Rc<Entry>> {
        let mut entries = self.entries.borrow_mut();
        let (entry, _) = entries.find_entry(key.hash, |it| it.matches(key)).ok()?.remove();
        self.tagged.borrow_mut().remove(&(key.type_id, entry.serial));
        if let Some(address) = entry.address() {
            self.family.release(address, self.id);
        }
        self.update_cache(&entry, false);
        Some(entry)
    }

    fn update_cache(&self, entry: &Entry, is_present: bool) {
        if let (Some(cache), Some(object), None) = (&self.cache, entry.object.get(), &entry.tag) {
            object.set_cached(cache, is_present);
        }
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        if let Some(parent) = &self.parent {
            parent.scope.children.borrow_mut().remove(&self.id);
        }
        // Some are left if a panic cut the disposal short, or if the fault hook added them.
        for address in self.entries.get_mut().iter().filter_map(|entry| entry.address()) {
            self.family.release(address, self.id);
        }
    }
}
