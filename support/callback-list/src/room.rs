//! Storage that can grow while its entries are borrowed.

use alloc::boxed::Box;
use core::cell::{OnceCell, Ref, RefCell};

use smallvec::SmallVec;

use crate::Entry;

/// Most lists have one or two entries, and then need no allocation of their own.
pub(crate) type Entries<T> = SmallVec<[Entry<T>; 2]>;

/// Entries cannot move while one is being called, so newcomers then wait in the next room. Positions
/// count on from one room to the next.
pub(crate) struct Room<T> {
    pub entries: RefCell<Entries<T>>,
    next: OnceCell<Box<Room<T>>>,
}

impl<T> Room<T> {
    #[inline]
    pub fn new() -> Self {
        Self { entries: RefCell::default(), next: OnceCell::new() }
    }

    pub fn next(&self) -> &Self {
        self.next.get_or_init(|| Box::new(Self::new()))
    }

    #[inline]
    fn next_in_use(&self) -> Option<&Self> {
        self.next.get().map(|next| &**next).filter(|next| !next.entries.borrow().is_empty())
    }

    /// Adds `entry` after all the others, and returns its position.
    #[inline]
    pub fn push(&self, entry: Entry<T>) -> usize {
        let (mut room, mut position) = (self, 0);
        loop {
            position += room.entries.borrow().len();
            if room.next_in_use().is_none()
                && let Ok(mut entries) = room.entries.try_borrow_mut()
            {
                entries.push(entry);
                return position;
            }
            room = room.next();
        }
    }

    #[inline]
    pub fn get(&self, mut position: usize) -> Option<Ref<'_, Entry<T>>> {
        let mut room = self;
        loop {
            match Ref::filter_map(room.entries.borrow(), |entries| entries.get(position)) {
                Ok(entry) => return Some(entry),
                Err(entries) => (room, position) = (room.next.get()?, position - entries.len()),
            }
        }
    }

    /// Moves all that wait into this room. Nothing may be borrowed.
    #[inline]
    pub fn gather(&self) {
        let mut room = self;
        while let Some(next) = room.next_in_use() {
            self.entries.borrow_mut().append(&mut next.entries.borrow_mut());
            room = next;
        }
    }
}
