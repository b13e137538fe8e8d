//! The lists of the targets that have callbacks for one event type.

use alloc::{rc::Rc, vec::Vec};
use core::cell::RefCell;

use callback_list::AnyList;
use hashbrown::HashMap;

/// How many emptied lists are kept, so that steady spawning does not allocate.
const SPARE_LISTS: usize = 64;

/// Lists, each with its target if it has one.
pub(crate) type AnyLists = Vec<(Option<u64>, Rc<dyn AnyList>)>;

#[derive(Default)]
pub(crate) struct Targets {
    lists: RefCell<HashMap<u64, Rc<dyn AnyList>>>,
    spares: RefCell<Vec<Rc<dyn AnyList>>>,
}

impl Targets {
    #[inline]
    pub fn get(&self, target: u64) -> Option<Rc<dyn AnyList>> {
        self.lists.borrow().get(&target).cloned()
    }

    pub fn get_or_add(&self, target: u64, new: &dyn Fn() -> Rc<dyn AnyList>) -> Rc<dyn AnyList> {
        // A spare that a fire or a removal still holds must stay empty until that is done with it.
        let spare = || self.spares.borrow_mut().pop_if(|list| Rc::strong_count(list) == 1);
        self.lists.borrow_mut().entry(target).or_insert_with(|| spare().unwrap_or_else(new)).clone()
    }

    /// Takes out the list of `target`. Whoever emptied it still has a handle to it, so it is not
    /// dropped here.
    pub fn forget(&self, target: u64, is_small: bool) {
        let (lists, spares) = (&mut *self.lists.borrow_mut(), &mut *self.spares.borrow_mut());
        let Some(list) = lists.remove(&target) else { return };
        if is_small && spares.len() < SPARE_LISTS {
            spares.push(list);
        }
        // `capacity` falls as entries are removed, so it cannot tell how big the table is.
        let needed = 2 * (lists.len() + SPARE_LISTS);
        if lists.allocation_size() > 4 * needed * size_of::<(u64, Rc<dyn AnyList>)>() {
            lists.shrink_to(needed);
        }
    }

    /// How many callbacks there are.
    pub fn len(&self) -> usize {
        self.lists.borrow().values().map(|list| list.len()).sum()
    }

    /// Adds the list of `target`, or with `None` every list.
    pub fn collect(&self, target: Option<u64>, found: &mut AnyLists) {
        if let Some(id) = target {
            return found.extend(self.get(id).map(|list| (target, list)));
        }
        let start = found.len();
        found.extend(self.lists.borrow().iter().map(|(id, list)| (Some(*id), list.clone())));
        // This decides the order of drops, which must not depend on hashes.
        found[start..].sort_unstable_by_key(|(target, _)| *target);
    }
}

impl Drop for Targets {
    fn drop(&mut self) {
        let mut in_order = Vec::new();
        self.collect(None, &mut in_order);
        self.lists.take();
    }
}
