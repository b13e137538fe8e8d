//! One item, with its place in the order.

use core::cell::Cell;

use callback_core::Key;

use crate::Site;

/// Where an item comes in the order of calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// Lower comes first.
    pub priority: i32,
    /// Greater for one that was added, or given its priority, later.
    pub serial: u64,
}

impl Rank {
    /// After every item.
    pub const LAST: Self = Self { priority: i32::MAX, serial: u64::MAX };
}

/// Flags, and above them a count of blocks. An item with none of these is simply called.
pub(crate) type Mark = u32;
pub(crate) const ONCE: Mark = 1;
pub(crate) const REMOVED: Mark = 2;
pub(crate) const BLOCK: Mark = 4;

/// An item in a list, or the hole that one has left.
#[derive(Debug)]
pub struct Entry<T> {
    pub(crate) priority: i32,
    pub(crate) mark: Cell<Mark>,
    pub(crate) serial: u64,
    pub(crate) slot: u32,
    /// Tells apart those that have had one slot.
    pub(crate) birth: u32,
    pub(crate) site: Site,
    pub(crate) item: Option<T>,
}

impl<T> Entry<T> {
    /// The item, unless this is a hole.
    #[inline]
    pub fn item(&self) -> Option<&T> {
        self.item.as_ref()
    }

    /// Its place in the order.
    #[inline]
    pub fn rank(&self) -> Rank {
        Rank { priority: self.priority, serial: self.serial }
    }

    /// Its key's slot, which no other item has until it is removed.
    #[inline]
    pub fn slot(&self) -> u32 {
        self.slot
    }

    /// Whether a dispatch would skip it.
    #[inline]
    pub fn is_blocked(&self) -> bool {
        self.mark.get() >= BLOCK
    }

    #[inline]
    pub(crate) fn key(&self) -> Key {
        Key { slot: self.slot, serial: self.birth.into() }
    }

    #[inline]
    pub(crate) fn is_live(&self) -> bool {
        self.mark.get() & REMOVED == 0
    }

    /// Leaves a hole of the same rank.
    #[inline]
    pub(crate) fn take(&mut self) -> Self {
        Self { mark: self.mark.replace(REMOVED | BLOCK).into(), item: self.item.take(), ..*self }
    }
}
