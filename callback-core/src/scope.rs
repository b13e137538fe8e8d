//! What the lists of one bus, signal or signal group share.

use core::cell::Cell;

use crate::FaultHook;

/// How deeply dispatches may nest within one [`Scope`].
pub const MAX_DEPTH: u32 = 128;

/// A nesting depth and a fault hook, shared by lists whose handlers may trigger each other.
#[derive(Debug)]
pub struct Scope {
    pub(crate) depth: Cell<u32>,
    /// Zero after a runaway, so that one comparison covers both reasons not to dispatch.
    limit: Cell<u32>,
    /// Where the isolated lists of this scope report.
    pub hook: FaultHook,
}

impl Scope {
    /// How many dispatches are under way.
    pub fn depth(&self) -> u32 {
        self.depth.get()
    }

    /// Whether a dispatch that began now would go ahead.
    #[inline]
    pub fn admits(&self) -> bool {
        self.has_room() || self.recover()
    }

    #[inline(always)]
    pub(crate) fn has_room(&self) -> bool {
        self.depth.get() < self.limit.get()
    }

    /// Ends a runaway here, on the next dispatch, which spares every dispatch a check as it returns.
    #[cold]
    fn recover(&self) -> bool {
        if self.depth.get() == 0 {
            self.limit.set(MAX_DEPTH);
        }
        self.has_room()
    }

    /// Refuses dispatches until the outermost one ends. True if they were not refused already.
    pub(crate) fn trip(&self) -> bool {
        self.limit.replace(0) != 0
    }
}

impl Default for Scope {
    fn default() -> Self {
        Self { depth: Cell::new(0), limit: Cell::new(MAX_DEPTH), hook: FaultHook::default() }
    }
}
