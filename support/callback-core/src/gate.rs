//! How a locker reaches the callbacks that it gates, without either crate knowing the other.

use alloc::{
    rc::{Rc, Weak},
    vec::Vec,
};
use core::cell::{Cell, RefCell};

use crate::{Key, Source};

/// How often a gate that gains no members looks for removed ones: too seldom to slow locking down.
const TURNS_PER_PRUNE: u32 = 256;

/// The side of a locker that `gated_by` attaches to. A `ServiceLocker` is `AsRef<Gate>`.
///
/// Changes are pushed to the gated callbacks, so a dispatch or tick never polls a locker.
#[derive(Debug)]
pub struct Gate(Rc<State>);

#[derive(Debug, Default)]
struct State {
    closed: Cell<bool>,
    members: RefCell<Members>,
}

#[derive(Debug, Default)]
struct Members {
    keys: Vec<Key>,
    /// How many consecutive keys belong to each source, so that each stretch takes one call.
    stretches: Vec<(Weak<dyn Source>, usize)>,
    prune_at: usize,
    /// How often the gate has opened or closed since the last pruning.
    turns: u32,
}

impl Gate {
    /// Another handle to this gate, for a caller that is about to move what it was borrowed from.
    #[doc(hidden)]
    pub fn share(&self) -> Self {
        Self(self.0.clone())
    }

    /// Makes the entry `key` of `source` follow this gate.
    pub(crate) fn add(&self, source: &Weak<dyn Source>, key: Key) {
        let members = &mut *self.0.members.borrow_mut();
        if members.keys.len() >= members.prune_at {
            members.prune();
        }
        members.keys.push(key);
        match members.stretches.last_mut() {
            Some((last, len)) if last.ptr_eq(source) => *len += 1,
            _ => members.stretches.push((source.clone(), 1)),
        }
        if let Some(source) = source.upgrade().filter(|_| self.0.closed.get()) {
            source.block(&[key], true);
        }
    }
}

impl AsRef<Gate> for Gate {
    fn as_ref(&self) -> &Gate {
        self
    }
}

impl Members {
    /// Forgets removed callbacks, so that a gate over a churning list stays bounded.
    #[cold]
    fn prune(&mut self) {
        let (mut read, mut kept) = (0, 0);
        self.stretches.retain_mut(|(source, len)| {
            let (stretch, first) = (read..read + *len, kept);
            read = stretch.end;
            let Some(source) = source.upgrade() else { return false };
            for index in stretch {
                self.keys[kept] = self.keys[index];
                kept += usize::from(source.contains(self.keys[kept]));
            }
            *len = kept - first;
            *len > 0
        });
        self.keys.truncate(kept);
        (self.prune_at, self.turns) = (2 * kept + 8, 0);
    }
}

/// Owns a [`Gate`] and alone can close it. Dropping the owner opens the gate for good.
#[derive(Debug)]
pub struct GateOwner(Gate);

impl GateOwner {
    /// Whether the gate is closed.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.0.0.closed.get()
    }

    /// Blocks or unblocks every member. Runs no user code.
    pub fn set_closed(&self, closed: bool) {
        if self.0.0.closed.replace(closed) == closed {
            return;
        }
        let members = &mut *self.0.0.members.borrow_mut();
        members.turns += 1;
        if members.turns == TURNS_PER_PRUNE {
            members.prune();
        }
        let mut rest = &members.keys[..];
        for (source, len) in &members.stretches {
            let keys;
            (keys, rest) = rest.split_at(*len);
            if let Some(source) = source.upgrade() {
                source.block(keys, closed);
            }
        }
    }
}

impl Default for GateOwner {
    fn default() -> Self {
        Self(Gate(Rc::default()))
    }
}

impl AsRef<Gate> for GateOwner {
    fn as_ref(&self) -> &Gate {
        &self.0
    }
}

impl Drop for GateOwner {
    fn drop(&mut self) {
        self.set_closed(false);
    }
}
