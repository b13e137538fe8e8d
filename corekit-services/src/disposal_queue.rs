//! The order in which a scope's entries are disposed.

use alloc::collections::BTreeMap;
use alloc::rc::{Rc, Weak};
use alloc::vec::Vec;

use crate::entry::{Entry, UNBUILT};
use crate::scope::Scope;

/// By turn, and then by serial. Entries that leave the scope stay here, and are skipped.
#[derive(Default)]
pub(crate) struct DisposalQueue(BTreeMap<(u64, u64), Weak<Entry>>);

impl DisposalQueue {
    pub fn push(&mut self, entry: &Rc<Entry>) {
        self.0.insert((entry.turn.get(), entry.serial), Rc::downgrade(entry));
    }

    /// Every key of the latest object, oldest first, or else one factory.
    fn pop(&mut self) -> Option<Vec<Rc<Entry>>> {
        let (&(turn, serial), _) = self.0.last_key_value()?;
        let first = (turn, if turn == UNBUILT { serial } else { 0 });
        let latest = self.0.extract_if(first.., |_, _| true);
        Some(latest.filter_map(|(_, entry)| entry.upgrade()).collect())
    }
}

/// A scope that is being disposed, until this is dropped.
pub(crate) struct Disposing<'a>(&'a Scope);

impl<'a> Disposing<'a> {
    /// `None` if the scope is being disposed already.
    pub fn start(scope: &'a Scope) -> Option<Self> {
        let mut disposal = scope.disposal.borrow_mut();
        if disposal.is_some() {
            return None;
        }
        let queue = disposal.insert(DisposalQueue::default());
        scope.entries().iter().for_each(|entry| queue.push(entry));
        Some(Self(scope))
    }

    /// Takes the next object's keys, or the next factory, out of the scope.
    pub fn remove_next(&self) -> Option<Vec<Rc<Entry>>> {
        loop {
            let mut entries = self.0.disposal.borrow_mut().as_mut()?.pop()?;
            entries.retain(|entry| self.0.has(entry));
            for entry in &entries {
                self.0.remove(entry.key());
            }
            if !entries.is_empty() {
                return Some(entries);
            }
        }
    }
}

impl Drop for Disposing<'_> {
    fn drop(&mut self) {
        self.0.disposal.take();
    }
}
