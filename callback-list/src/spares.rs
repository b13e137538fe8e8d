use alloc::vec::Vec;
use core::any::{Any, TypeId};

use crate::{Signature, body::Boxed, run::Run};

/// What an empty box can be used for: one callback of a type, or a run of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Single(TypeId),
    Run(TypeId),
}

/// The boxes of dropped callbacks, kept so that adding their like again does not allocate.
pub(crate) struct Spares<S: Signature> {
    /// Sorting may allocate, so it waits for an addition. Removal only ever pushes here.
    unsorted: Vec<Boxed<S>>,
    sorted: Vec<(Use, Vec<Boxed<S>>)>,
}

impl<S: Signature> Spares<S> {
    /// Makes room for `count` more.
    pub fn reserve(&mut self, count: usize) {
        self.unsorted.reserve(count);
    }

    pub fn put(&mut self, body: Boxed<S>) {
        if body.is_allocated() {
            self.unsorted.push(body);
        }
    }

    pub fn take(&mut self, wanted: Use) -> Option<Boxed<S>> {
        while let Some(body) = self.unsorted.pop() {
            let found = match body.box_type() {
                single if single != TypeId::of::<Run<S>>() => Use::Single(single),
                _ => Use::Run((&*body as &dyn Any).downcast_ref::<Run<S>>()?.box_type),
            };
            if found == wanted {
                return Some(body);
            }
            match self.pile(found) {
                Some(pile) => pile.push(body),
                None => self.sorted.push((found, [body].into())),
            }
        }
        self.pile(wanted)?.pop()
    }

    fn pile(&mut self, wanted: Use) -> Option<&mut Vec<Boxed<S>>> {
        self.sorted.iter_mut().find(|(found, _)| *found == wanted).map(|(_, pile)| pile)
    }
}

impl<S: Signature> Default for Spares<S> {
    fn default() -> Self {
        Self { unsorted: Vec::new(), sorted: Vec::new() }
    }
}
