//! The hash table behind lookups: linear probing, so a hit is usually one load and one compare.

use alloc::vec::Vec;
use core::mem;

use crate::entry::Entry;
use crate::key::{Key, Query};

#[derive(Default)]
pub(crate) struct Table {
    /// Empty or a power of two long, and at most a quarter full, which keeps probes short.
    slots: Vec<Option<Entry>>,
    len: usize,
}

impl Table {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, query: Query<'_>) -> Option<&Entry> {
        self.find(query, Query::matches).map(|(_, entry)| entry)
    }

    /// Like `get`, but leaves checking the type to the caller's downcast.
    #[inline(always)]
    pub fn get_unverified(&self, query: Query<'_>) -> Option<&Entry> {
        self.find(query, Query::matches_if_same_type).map(|(_, entry)| entry)
    }

    pub fn get_mut(&mut self, query: Query<'_>) -> Option<&mut Entry> {
        let (index, _) = self.find(query, Query::matches)?;
        self.slots[index].as_mut()
    }

    /// Adds an entry whose key is not in the table.
    pub fn insert(&mut self, entry: Entry) {
        self.len += 1;
        if self.len * 4 > self.slots.len() {
            let mut slots = Vec::new();
            slots.resize_with((self.slots.len() * 2).max(32), || None);
            for entry in mem::replace(&mut self.slots, slots).into_iter().flatten() {
                self.place(entry);
            }
        }
        self.place(entry);
    }

    pub fn remove(&mut self, query: Query<'_>) -> Option<Entry> {
        let (mut index, _) = self.find(query, Query::matches)?;
        let removed = self.slots[index].take();
        self.len -= 1;
        // The gap would hide the entries that probed past it.
        loop {
            index = self.wrap(index + 1);
            let Some(entry) = self.slots[index].take() else { return removed };
            self.place(entry);
        }
    }

    #[inline(always)]
    fn find<'q>(
        &self,
        query: Query<'q>,
        matches: impl Fn(Query<'q>, &Key) -> bool,
    ) -> Option<(usize, &Entry)> {
        let mut index = query.hash() as usize;
        loop {
            index = self.wrap(index);
            let entry = self.slots.get(index)?.as_ref()?;
            if matches(query, &entry.key) {
                return Some((index, entry));
            }
            core::hint::cold_path();
            index += 1;
        }
    }

    fn place(&mut self, entry: Entry) {
        let mut index = self.wrap(entry.key.query().hash() as usize);
        while self.slots[index].is_some() {
            index = self.wrap(index + 1);
        }
        self.slots[index] = Some(entry);
    }

    #[inline(always)]
    fn wrap(&self, index: usize) -> usize {
        index & self.slots.len().wrapping_sub(1)
    }
}
