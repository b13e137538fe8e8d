//! What a root provider shares with all its scopes.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

use crate::entry::Entry;

#[derive(Default)]
pub(crate) struct Family {
    last_serial: Cell<u64>,
    /// By an object's address, and then the id of a scope that has it.
    holdings: RefCell<BTreeMap<(usize, u64), Holding>>,
    /// The entries whose factories are running, outermost first.
    pub building: RefCell<Vec<Rc<Entry>>>,
    #[cfg(feature = "std")]
    pub fault_hook: RefCell<Option<crate::panics::Hook>>,
}

/// One scope's hold on one object.
struct Holding {
    keys: usize,
    turn: u64,
}

impl Family {
    /// It changes whenever a scope gains a key, an object or a child.
    pub fn last_serial(&self) -> u64 {
        self.last_serial.get()
    }

    pub fn next_serial(&self) -> u64 {
        self.last_serial.update(|serial| serial + 1);
        self.last_serial()
    }

    /// Counts a key for an object, and returns the turn that came with its first in that scope.
    pub fn hold(&self, address: usize, scope: u64) -> u64 {
        let mut holdings = self.holdings.borrow_mut();
        let first = || Holding { keys: 0, turn: self.next_serial() };
        let holding = holdings.entry((address, scope)).or_insert_with(first);
        holding.keys += 1;
        holding.turn
    }

    pub fn release(&self, address: usize, scope: u64) {
        let mut holdings = self.holdings.borrow_mut();
        let holding = holdings.get_mut(&(address, scope)).expect("each built entry is counted");
        holding.keys -= 1;
        if holding.keys == 0 {
            holdings.remove(&(address, scope));
        }
    }

    /// Whether any scope has a key for the object.
    pub fn is_held(&self, address: usize) -> bool {
        self.holdings.borrow().range((address, 0)..=(address, u64::MAX)).next().is_some()
    }
}
