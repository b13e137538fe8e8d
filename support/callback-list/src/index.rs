//! What only a long list needs, or one that is added to or rearranged while it runs.

use alloc::{collections::VecDeque, vec::Vec};

use callback_core::Key;
use slab::Slab;

use crate::{MultiMap, Rank};

/// Ranks, each with its entry's position.
pub(crate) type Rows = Vec<(Rank, u32)>;

#[inline(never)]
pub(crate) fn sort(rows: &mut Rows) {
    rows.sort_unstable();
}

#[derive(Default)]
pub(crate) struct Index {
    /// By slot. Its length is the number of live items.
    pub positions: Slab<u32>,
    /// The positions whose items wait to be dropped.
    pub removed: VecDeque<u32>,
    /// Changes of priority that wait.
    pub moves: Vec<(Key, Rank)>,
    /// How many entries at the end are out of order.
    pub unordered: usize,
    /// How many holes dispatches have stepped over since those were last closed.
    pub holes_passed: usize,
    /// The bound items, by their owner's address.
    pub owners: MultiMap<Key>,
    /// Empty, and kept for their memory.
    pub spare_rows: Vec<Rows>,
}

impl Index {
    /// Takes each live item's slot and position, and the positions of those that wait to be dropped.
    pub fn new(slots: Vec<(usize, u32)>, removed: VecDeque<u32>, owners: MultiMap<Key>) -> Self {
        Self { positions: Slab::from_iter(slots), removed, owners, ..Self::default() }
    }

    /// Notes a newcomer, and reserves what removing it will need.
    #[inline]
    pub fn add(&mut self, position: usize, is_in_order: bool) {
        self.positions.insert(position as u32);
        self.removed.reserve(position + 1 - self.removed.len());
        self.unordered += usize::from(!is_in_order || self.unordered > 0);
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) {
        self.removed.push_back(self.positions.remove(slot as usize));
    }

    /// How many entries wait to be put in their place.
    #[inline]
    pub fn misplaced(&self) -> usize {
        self.unordered + self.moves.len()
    }

    pub fn take_rows(&mut self) -> Rows {
        self.spare_rows.pop().unwrap_or_default()
    }

    pub fn give_back(&mut self, mut rows: Rows) {
        rows.clear();
        self.spare_rows.push(rows);
    }
}
