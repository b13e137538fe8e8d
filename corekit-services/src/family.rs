//! What a root provider shares with all its scopes.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

use crate::entry::Entry;
use crate::key::Map;

#[derive(Default)]
pub(crate) struct Family {
    last_serial: Cell<u64>,
    /// How many scopes have each object, by its address.
    holders: RefCell<Map<usize, usize>>,
    /// The entries whose factories are running, outermost first.
    pub building: RefCell<Vec<Rc<Entry>>>,
    #[cfg(feature = "std")]
    pub fault_hook: RefCell<Option<crate::panics::Hook>>,
}

impl Family {
    /// It changes whenever a scope gains a key, an object or a child.
    #[inline]
    pub fn last_serial(&self) -> u64 {
        self.last_serial.get()
    }

    pub fn next_serial(&self) -> u64 {
        self.last_serial.update(|serial| serial + 1);
        self.last_serial()
    }

    pub fn hold(&self, address: usize) {
        *self.holders.borrow_mut().entry(address).or_default() += 1;
    }

    pub fn release(&self, address: usize) {
        let mut holders = self.holders.borrow_mut();
        let count = holders.get_mut(&address).expect("held by the scope that releases it");
        *count -= 1;
        if *count == 0 {
            holders.remove(&address);
        }
    }

    pub fn is_held(&self, address: usize) -> bool {
        self.holders.borrow().contains_key(&address)
    }
}
