//! One scope's entries and the orders they are walked in. Nothing here runs or drops user code.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::any::TypeId;
use core::ops::Range;

use crate::entry::{Claim, Entry};
use crate::key::{Key, Query, type_bits};
use crate::table::Table;

/// Keys sorted by a group, then by serial.
type Index = BTreeMap<(u64, u64), Key>;

/// The place of factories that never ran: before every service, so they are dropped last.
const UNBUILT: u64 = 0;

#[derive(Default)]
pub(crate) struct Registry {
    pub table: Table,
    by_place: Index,
    by_address: Index,
    tagged_by_type: Index,
}

impl Registry {
    pub fn insert(&mut self, entry: Entry) {
        for (index, group) in self.indexes_of(&entry).into_iter().flatten() {
            index.insert((group, entry.serial), entry.key.clone());
        }
        self.table.insert(entry);
    }

    pub fn remove(&mut self, query: Query<'_>) -> Option<Entry> {
        let entry = self.table.remove(query)?;
        for (index, group) in self.indexes_of(&entry).into_iter().flatten() {
            index.remove(&(group, entry.serial));
        }
        Some(entry)
    }

    /// Every key of the object that is next to be disposed, oldest first.
    pub fn latest_keys(&self) -> Vec<Key> {
        match self.by_place.last_key_value() {
            None => Vec::new(),
            Some((&(UNBUILT, _), key)) => Vec::from([key.clone()]),
            Some((&(place, _), _)) => group(&self.by_place, place, ALL).cloned().collect(),
        }
    }

    pub fn claim_on(&self, address: u64) -> Option<Claim> {
        let key = group(&self.by_address, address, ALL).next()?;
        Some(self.table.get(key.query())?.object.as_ref()?.claim)
    }

    /// The serial and key of the oldest tagged entry of a type among `serials`.
    #[inline]
    pub fn first_tagged(&self, type_id: TypeId, serials: Range<u64>) -> Option<(u64, &Key)> {
        let bits = type_bits(type_id);
        let rest = self.tagged_by_type.range((bits, serials.start)..);
        rest.take_while(|(at, _)| **at < (bits, serials.end))
            .find_map(|(&(_, serial), key)| (key.type_id == type_id).then_some((serial, key)))
    }

    /// Every entry, in registration order.
    pub fn entries(&self) -> Vec<&Entry> {
        let mut entries: Vec<&Entry> =
            self.by_place.values().filter_map(|key| self.table.get(key.query())).collect();
        entries.sort_unstable_by_key(|entry| entry.serial);
        entries
    }

    fn indexes_of(&mut self, entry: &Entry) -> [Option<(&mut Index, u64)>; 3] {
        let (object, key) = (entry.object.as_ref(), &entry.key);
        [
            Some((&mut self.by_place, object.map_or(UNBUILT, |object| object.claim.place))),
            object.map(|object| (&mut self.by_address, object.address)),
            key.tag.as_ref().map(|_| (&mut self.tagged_by_type, type_bits(key.type_id))),
        ]
    }
}

const ALL: Range<u64> = 0..u64::MAX;

fn group(index: &Index, group: u64, serials: Range<u64>) -> impl Iterator<Item = &Key> {
    index.range((group, serials.start)..(group, serials.end)).map(|(_, key)| key)
}
