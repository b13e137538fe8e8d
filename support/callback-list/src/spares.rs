use alloc::vec::Vec;
use core::any::TypeId;

use crate::body::AnyBox;

/// The boxes of dropped callbacks, kept so that adding their like again does not allocate.
#[derive(Default)]
pub(crate) struct Spares {
    /// Sorting may allocate, so it waits for an addition. Removal only ever pushes here.
    unsorted: Vec<AnyBox>,
    sorted: Vec<(TypeId, Vec<AnyBox>)>,
}

impl Spares {
    /// Makes room for `count` more.
    pub fn reserve(&mut self, count: usize) {
        self.unsorted.reserve(count);
    }

    #[inline]
    pub fn put(&mut self, body: AnyBox) {
        if body.is_allocated() {
            self.unsorted.push(body);
        }
    }

    #[inline]
    pub fn take(&mut self, wanted: TypeId) -> Option<AnyBox> {
        self.unsorted.pop_if(|body| body.box_type() == wanted).or_else(|| self.search(wanted))
    }

    #[inline(never)]
    fn search(&mut self, wanted: TypeId) -> Option<AnyBox> {
        while let Some(body) = self.unsorted.pop() {
            let found = body.box_type();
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

    fn pile(&mut self, wanted: TypeId) -> Option<&mut Vec<AnyBox>> {
        self.sorted.iter_mut().find(|(found, _)| *found == wanted).map(|(_, pile)| pile)
    }
}
