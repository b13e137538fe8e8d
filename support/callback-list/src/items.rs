//! The only storage that is compiled for each signature. The rest of a list reaches it through traits.

use alloc::{boxed::Box, vec::Vec};
use core::{any::Any, mem};

use crate::{
    Rules,
    body::{AnyBody, AnyBox, Boxed, Nothing},
    waiting::Waiting,
};

/// What is at one position, beside its label.
pub(crate) struct Item<R: Rules> {
    pub body: Boxed<R::Signature>,
    pub data: R::Data,
}

impl<R: Rules> Default for Item<R> {
    #[inline]
    fn default() -> Self {
        Self { body: Box::new(Nothing), data: R::Data::default() }
    }
}

/// An item for each label, and then empty ones. With no length to keep, it is a word smaller than a
/// small vector.
pub(crate) enum Items<R: Rules> {
    Inline([Item<R>; 2]),
    Spilled(Vec<Item<R>>),
}

impl<R: Rules> Items<R> {
    #[inline(always)]
    pub fn all(&self) -> &[Item<R>] {
        match self {
            Self::Inline(items) => items,
            Self::Spilled(items) => items,
        }
    }

    #[inline]
    pub fn all_mut(&mut self) -> &mut [Item<R>] {
        match self {
            Self::Inline(items) => items,
            Self::Spilled(items) => items,
        }
    }

    #[inline]
    pub fn set(&mut self, position: usize, item: Item<R>) {
        if position >= self.all().len() {
            self.make_room(position + 1);
        }
        self.all_mut()[position] = item;
    }
}

pub(crate) trait AnyItems {
    fn body(&self, position: usize) -> &dyn AnyBody;

    fn body_mut(&mut self, position: usize) -> &mut dyn AnyBody;

    /// Leaves an empty item.
    fn take(&mut self, position: usize) -> AnyBox;

    fn put(&mut self, position: usize, body: AnyBox);

    /// Swaps `count` items from `first` on with those from `second` on, last first.
    fn swap(&mut self, first: usize, second: usize, count: usize);

    fn make_room(&mut self, len: usize);

    /// A run has no room for each member's data.
    fn forms_runs(&self) -> bool;

    fn new_later(&self) -> Box<dyn AnyLater>;

    /// Moves the items that wait in `later` to `position` and on.
    fn take_waiting(&mut self, later: &mut dyn AnyLater, position: usize);
}

impl<R: Rules> AnyItems for Items<R> {
    fn body(&self, position: usize) -> &dyn AnyBody {
        &*self.all()[position].body
    }

    fn body_mut(&mut self, position: usize) -> &mut dyn AnyBody {
        &mut *self.all_mut()[position].body
    }

    fn take(&mut self, position: usize) -> AnyBox {
        mem::take(&mut self.all_mut()[position]).body
    }

    fn put(&mut self, position: usize, body: AnyBox) {
        body.restore(&mut self.all_mut()[position].body);
    }

    fn swap(&mut self, first: usize, second: usize, count: usize) {
        swap(self.all_mut(), first, second, count);
    }

    #[inline(never)]
    fn make_room(&mut self, len: usize) {
        if len <= self.all().len() {
            return;
        }
        let mut spilled = Vec::with_capacity(len.next_power_of_two());
        spilled.resize_with(spilled.capacity(), Item::default);
        spilled.iter_mut().zip(self.all_mut()).for_each(|(new, old)| mem::swap(new, old));
        *self = Self::Spilled(spilled);
    }

    fn forms_runs(&self) -> bool {
        size_of::<R::Data>() == 0
    }

    fn new_later(&self) -> Box<dyn AnyLater> {
        Box::new(Later::<R> { waiting: Waiting::default(), extra: R::Extra::default() })
    }

    fn take_waiting(&mut self, later: &mut dyn AnyLater, mut position: usize) {
        let later: &mut Later<R> =
            (later as &mut dyn Any).downcast_mut().expect("made by this list");
        later.waiting.drain(|item| {
            self.set(position, item);
            position += 1;
        });
    }
}

pub(crate) fn swap<T>(items: &mut [T], first: usize, second: usize, count: usize) {
    (0..count).rev().for_each(|offset| items.swap(first + offset, second + offset));
}

/// The part of a list's extras that depends on its rules.
pub(crate) struct Later<R: Rules> {
    /// Items that were added while callbacks were running.
    pub waiting: Waiting<Item<R>>,
    pub extra: R::Extra,
}

pub(crate) trait AnyLater: Any {
    fn body(&self, index: usize) -> &dyn AnyBody;
}

impl<R: Rules> AnyLater for Later<R> {
    fn body(&self, index: usize) -> &dyn AnyBody {
        &*self.waiting.get(index).body
    }
}
