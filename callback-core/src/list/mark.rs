//! The state that sits beside each stored callback.

use core::{cell::Cell, num::NonZeroU32};

const LIVE: u32 = u32::MAX;
/// Set once removed. The bits below count which removal it was, or are 0 if no dispatch may call it.
const REMOVED: u32 = 1 << 31;

/// A callback's slab id, and one word of state: live, a count of blocks, or removed.
pub(super) struct Mark {
    state: Cell<u32>,
    /// Never zero, so that a hole costs no space whatever the callback captures.
    inverted_id: NonZeroU32,
}

impl Mark {
    #[inline]
    pub fn new(id: u32) -> Self {
        Self { state: Cell::new(LIVE), inverted_id: NonZeroU32::new(!id).expect("ids are small") }
    }

    #[inline]
    pub fn id(&self) -> u32 {
        !self.inverted_id.get()
    }

    /// Whether it is neither blocked nor removed.
    #[inline(always)]
    pub fn is_live(&self) -> bool {
        self.state.get() == LIVE
    }

    /// Whether a dispatch that began after `removals` removals should call it.
    #[inline]
    pub fn outlasts(&self, removals: u32) -> bool {
        self.state.get() > REMOVED | removals
    }

    /// Only for a callback that is not removed.
    #[inline]
    pub fn block(&self, blocked: bool) {
        let blocks = if self.is_live() { 0 } else { self.state.get() };
        let blocks = if blocked { blocks + 1 } else { blocks - 1 };
        self.state.set(if blocks == 0 { LIVE } else { blocks });
    }

    /// Marks it removed. Dispatches that began before removal number `ordinal` still call it,
    /// unless it is blocked.
    #[inline]
    pub fn remove(&self, ordinal: u32) {
        self.state.set(REMOVED | if self.is_live() { ordinal } else { 0 });
    }
}
