//! The bookkeeping that may change while a list is dispatching.

use alloc::rc::Rc;
use core::cell::{Cell, RefCell};

use super::mark::Mark;
use crate::{
    Fault, FaultKind, Scope, Site,
    storage::{Place, Slab},
    unwind::Panic,
};

/// Where a subscription's callback is stored.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// The top bit of `pool` says that it is in the waiting room; a flag would cost four bytes.
    place: Place,
    #[cfg_attr(not(any(feature = "call-sites", feature = "tracing")), allow(dead_code))]
    pub site: Site,
}

const WAITING: u32 = 1 << 31;

impl Entry {
    #[inline]
    pub fn new(site: Site) -> Self {
        Self { place: Place::default(), site }
    }

    #[inline]
    pub fn place(&self) -> Place {
        Place { pool: self.place.pool & !WAITING, ..self.place }
    }

    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.place.pool & WAITING != 0
    }

    #[inline]
    pub fn move_to(&mut self, place: Place, is_waiting: bool) {
        self.place = Place { pool: place.pool | if is_waiting { WAITING } else { 0 }, ..place };
    }
}

/// None of this is borrowed while user code runs.
pub(super) struct Ledger {
    pub scope: Rc<Scope>,
    pub entries: RefCell<Slab<Entry>>,
    /// Whether there is any upkeep to do: the only thing that a dispatch checks.
    pub is_untidy: Cell<bool>,
    pub is_dropping: Cell<bool>,
    /// A clock that counts the removals whose callbacks are still stored.
    pub removals: Cell<u32>,
    /// That clock when the innermost dispatch began.
    pub removals_at_start: Cell<u32>,
    /// The id of the callback that last panicked in a run of several.
    pub panicked: Cell<u32>,
    /// The length at which adding an owner-bound callback next sweeps out the orphans.
    pub sweep_at: Cell<usize>,
}

impl Ledger {
    pub fn new(scope: Rc<Scope>) -> Self {
        Self {
            scope,
            entries: RefCell::default(),
            is_untidy: Cell::new(false),
            is_dropping: Cell::new(false),
            removals: Cell::new(0),
            removals_at_start: Cell::new(0),
            panicked: Cell::new(0),
            sweep_at: Cell::new(16),
        }
    }

    /// Removes a callback as removal number `ordinal`; 0 hides it from dispatches under way too.
    pub fn retire(&self, mark: &Mark, ordinal: u32) {
        mark.remove(ordinal);
        self.entries.borrow_mut().retire(mark.id());
        self.is_untidy.set(true);
    }

    #[cold]
    pub fn report_panic(&self, type_name: &'static str, panic: Panic) {
        self.scope.hook.raise(Fault::new(FaultKind::Panic, type_name, Some(panic)));
    }
}
