//! Stable names for entries that move.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

const END: u32 = u32::MAX;

/// Names one entry of a [`Slab`], and nothing once that entry is retired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    /// The entry's index, which is reused after it is reclaimed.
    pub id: u32,
    generation: u32,
}

/// A generational slab that removes in two steps: `retire` at once, `reclaim` when it is safe.
///
/// Neither step allocates, since the queues are threaded through the entries.
#[derive(Debug)]
pub struct Slab<T> {
    entries: Vec<Entry<T>>,
    len: u32,
    free: u32,
    first_retired: u32,
    last_retired: u32,
}

#[derive(Debug)]
struct Entry<T> {
    /// Even while the entry is live.
    generation: u32,
    next: u32,
    value: T,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), len: 0, free: END, first_retired: END, last_retired: END }
    }
}

impl<T> Slab<T> {
    /// How many entries are live.
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether no entry is live.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// One past the highest id ever used.
    pub fn id_limit(&self) -> u32 {
        self.entries.len() as u32
    }

    /// Adds an entry.
    ///
    /// # Panics
    /// Past 2³¹ entries.
    #[inline]
    pub fn insert(&mut self, value: T) -> Key {
        self.len += 1;
        let id = self.free;
        if let Some(entry) = self.entries.get_mut(id as usize) {
            self.free = entry.next;
            *entry = Entry { generation: entry.generation + 1, next: END, value };
            return Key { id, generation: entry.generation };
        }
        let id = self.id_limit();
        assert!(id < 1 << 31, "too many callbacks in one list");
        self.entries.push(Entry { generation: 0, next: END, value });
        Key { id, generation: 0 }
    }

    /// The entry, if it is live.
    #[inline]
    pub fn get(&self, key: Key) -> Option<&T> {
        let entry = self.entries.get(key.id as usize)?;
        (entry.generation == key.generation).then_some(&entry.value)
    }

    /// The entry, if it is live.
    #[inline]
    pub fn get_mut(&mut self, key: Key) -> Option<&mut T> {
        let entry = self.entries.get_mut(key.id as usize)?;
        (entry.generation == key.generation).then_some(&mut entry.value)
    }

    /// The key of the live entry at `id`.
    #[inline]
    pub fn key(&self, id: u32) -> Option<Key> {
        let generation = self.entries.get(id as usize)?.generation;
        generation.is_multiple_of(2).then_some(Key { id, generation })
    }

    /// Makes the entry's key stale, if it is not yet. The value stays readable by id until reclaimed.
    #[inline]
    pub fn retire(&mut self, id: u32) {
        let entry = &mut self.entries[id as usize];
        if !entry.generation.is_multiple_of(2) {
            return;
        }
        entry.generation += 1;
        self.len -= 1;
        match self.entries.get_mut(self.last_retired as usize) {
            Some(last) => last.next = id,
            None => self.first_retired = id,
        }
        self.last_retired = id;
    }

    /// [`retire`](Self::retire), unless `key` is stale. Returns whether it was live.
    #[inline]
    pub fn retire_key(&mut self, key: Key) -> bool {
        let is_live = self.get(key).is_some();
        if is_live {
            self.retire(key.id);
        }
        is_live
    }

    /// Whether any entry waits to be reclaimed.
    #[inline]
    pub fn has_retired(&self) -> bool {
        self.first_retired != END
    }

    /// Frees the entry that was retired first, and returns its value.
    #[inline]
    pub fn reclaim(&mut self) -> Option<&T> {
        let id = self.first_retired;
        let entry = self.entries.get_mut(id as usize)?;
        self.first_retired = entry.next;
        if entry.next == END {
            self.last_retired = END;
        }
        // An id that has run out of generations is abandoned, so no old key can match again.
        if entry.generation != u32::MAX {
            entry.next = self.free;
            self.free = id;
        }
        Some(&entry.value)
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: u32) -> &T {
        &self.entries[id as usize].value
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, id: u32) -> &mut T {
        &mut self.entries[id as usize].value
    }
}
