//! The lists of the targets that have callbacks for one event type.

use alloc::{rc::Rc, vec::Vec};
use core::cell::RefCell;

use callback_core::Context;
use hashbrown::HashMap;

use crate::lists::BusList;

/// How many emptied lists are kept, so that steady spawning does not allocate.
const SPARE_LISTS: usize = 64;

pub(crate) struct Targets<C: Context + ?Sized> {
    lists: RefCell<HashMap<u64, Rc<BusList<C>>>>,
    spares: RefCell<Vec<Rc<BusList<C>>>>,
}

impl<C: Context + ?Sized> Targets<C> {
    #[inline]
    pub fn get(&self, target: u64) -> Option<Rc<BusList<C>>> {
        self.lists.borrow().get(&target).cloned()
    }

    pub fn get_or_add(&self, target: u64, new: impl FnOnce() -> Rc<BusList<C>>) -> Rc<BusList<C>> {
        // A spare that a fire or a removal still holds must stay empty until that is done with it.
        let spare = || self.spares.borrow_mut().pop_if(|list| Rc::strong_count(list) == 1);
        let lists = &mut *self.lists.borrow_mut();
        // A table that is over half full grows at a moment that its hashes choose, even in a steady game.
        if Self::slots(lists) < 3 * lists.len() {
            lists.reserve(2 * lists.len());
        }
        lists.entry(target).or_insert_with(|| spare().unwrap_or_else(new)).clone()
    }

    /// Takes out the list of `target`. Whoever emptied it still has a handle to it, so it is not
    /// dropped here.
    pub fn forget(&self, target: u64, is_small: bool) {
        let (lists, spares) = (&mut *self.lists.borrow_mut(), &mut *self.spares.borrow_mut());
        let Some(list) = lists.remove(&target) else { return };
        if is_small && spares.len() < SPARE_LISTS {
            spares.push(list);
        }
        let needed = 3 * (lists.len() + SPARE_LISTS);
        if Self::slots(lists) > 4 * needed {
            lists.shrink_to(needed);
        }
    }

    /// `capacity` falls as entries are removed, so it cannot tell how big the table is.
    fn slots(lists: &HashMap<u64, Rc<BusList<C>>>) -> usize {
        lists.allocation_size() / size_of::<(u64, Rc<BusList<C>>)>()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.lists.borrow().is_empty()
    }

    /// How many callbacks there are.
    pub fn len(&self) -> usize {
        self.lists.borrow().values().map(|list| list.len()).sum()
    }

    /// Adds every list, by target. That decides the order of drops, which must not follow hashes.
    pub fn collect(&self, found: &mut Vec<Rc<BusList<C>>>) {
        let start = found.len();
        found.extend(self.lists.borrow().values().cloned());
        found[start..].sort_unstable_by_key(|list| list.rules.target.get());
    }
}

impl<C: Context + ?Sized> Default for Targets<C> {
    fn default() -> Self {
        Self { lists: RefCell::default(), spares: RefCell::default() }
    }
}
