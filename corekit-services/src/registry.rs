//! One scope's entries and the orders they are walked in. Nothing here runs or drops user code.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::TypeId;
use core::cell::RefCell;

use hashbrown::HashTable;

use crate::entry::Entry;
use crate::family::Family;
use crate::key::{Map, Query, is_short};
use crate::sequence::Sequence;

/// The place of factories that never ran: before every service, so they are dropped last.
const UNBUILT: u64 = 0;

/// The tagged entries of one type. A walk over them shares this, so it need not find it again.
pub(crate) type Tagged = Rc<RefCell<Sequence<Rc<Entry>>>>;

#[derive(Default)]
pub(crate) struct Registry {
    by_key: HashTable<Rc<Entry>>,
    /// By the object's place, then by serial. Later places are disposed first.
    by_place: BTreeMap<(u64, u64), Rc<Entry>>,
    /// Each object's place, by its address. It is given with the object's first key.
    places: Map<usize, u64>,
    tagged: Map<TypeId, Tagged>,
}

impl Registry {
    pub fn len(&self) -> usize {
        self.by_key.len()
    }

    pub fn get(&self, query: Query<'_>) -> Option<&Rc<Entry>> {
        self.by_key.find(query.hash, |entry| query.matches(&entry.key))
    }

    /// Like `get`, but leaves checking the type to the caller's downcast.
    #[inline(always)]
    pub fn get_of_any_type(&self, query: Query<'_>) -> Option<&Rc<Entry>> {
        // hashbrown's probe is only inlined around a small comparison, so each kind has its own.
        let hash = query.hash;
        match query.tag {
            None => self.by_key.find(hash, |entry| entry.key.tag.is_none()),
            Some(tag) if is_short(tag) => self.by_key.find(hash, |it| query.has_ends_of(&it.key)),
            tag => self.by_key.find(hash, |entry| entry.key.tag.as_deref() == tag),
        }
    }

    /// Adds an entry whose key is not here yet.
    pub fn insert(&mut self, entry: Rc<Entry>, family: &Family) {
        if entry.key.tag.is_some() {
            let tagged = self.tagged.entry(entry.key.type_id).or_default();
            tagged.borrow_mut().push(entry.serial, entry.clone());
        }
        self.give_place(&entry, family);
        let hash = |entry: &Rc<Entry>| entry.key.query().hash;
        self.by_key.insert_unique(hash(&entry), entry, hash);
    }

    /// Moves a lazy entry that has just been built to its object's place.
    pub fn note_built(&mut self, entry: &Rc<Entry>, family: &Family) {
        self.by_place.remove(&(UNBUILT, entry.serial));
        self.give_place(entry, family);
    }

    fn give_place(&mut self, entry: &Rc<Entry>, family: &Family) {
        let place = entry.address().map_or(UNBUILT, |address| {
            *self.places.entry(address).or_insert_with(|| {
                family.hold(address);
                family.next_serial()
            })
        });
        self.by_place.insert((place, entry.serial), entry.clone());
    }

    pub fn remove(&mut self, query: Query<'_>, family: &Family) -> Option<Rc<Entry>> {
        let found = self.by_key.find_entry(query.hash, |entry| query.matches(&entry.key));
        let (entry, _) = found.ok()?.remove();
        if entry.key.tag.is_some() {
            self.tagged[&entry.key.type_id].borrow_mut().remove(entry.serial);
        }
        let address = entry.address();
        let place = address.map_or(UNBUILT, |address| self.places[&address]);
        self.by_place.remove(&(place, entry.serial));
        if let Some(address) = address
            && self.entries_at(place).next().is_none()
        {
            self.places.remove(&address);
            family.release(address);
        }
        Some(entry)
    }

    /// What is next to be disposed: every key of one object, oldest first, or one factory.
    pub fn latest(&self) -> Vec<Rc<Entry>> {
        match self.by_place.last_key_value() {
            None => Vec::new(),
            Some((&(UNBUILT, _), entry)) => Vec::from([entry.clone()]),
            Some((&(place, _), _)) => self.entries_at(place).cloned().collect(),
        }
    }

    fn entries_at(&self, place: u64) -> impl Iterator<Item = &Rc<Entry>> {
        self.by_place.range((place, 0)..(place + 1, 0)).map(|(_, entry)| entry)
    }

    /// `None` if the type never had a tagged entry here.
    #[inline]
    pub fn tagged(&self, type_id: TypeId) -> Option<&Tagged> {
        self.tagged.get(&type_id)
    }

    /// Every entry, in registration order.
    pub fn entries(&self) -> Vec<&Rc<Entry>> {
        let mut entries: Vec<_> = self.by_place.values().collect();
        entries.sort_unstable_by_key(|entry| entry.serial);
        entries
    }

    /// The objects that have a key here.
    pub fn addresses(&self) -> impl Iterator<Item = usize> {
        self.places.keys().copied()
    }
}
