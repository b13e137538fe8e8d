//! The fast path of untagged lookups.
//!
//! Each type that a scope has ever had untagged keeps a cell that mirrors its entry in the
//! registry. Cells are never removed, so they are reached through `&self` at an offset known at
//! compile time, and the downcast is the only key comparison.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::any::{Any, TypeId};
use core::cell::{OnceCell, RefCell};

use crate::key::type_bits;

const BUCKETS: usize = 128;

/// A type's service, or `None` while it is absent or not yet built.
pub(crate) type Shortcut<T> = RefCell<Option<Rc<T>>>;

pub(crate) struct Shortcuts([Link; BUCKETS]);

#[derive(Default)]
struct Link {
    shortcut: OnceCell<Box<dyn Any>>,
    next: OnceCell<Box<Link>>,
}

impl Default for Shortcuts {
    fn default() -> Self {
        Self(core::array::from_fn(|_| Link::default()))
    }
}

impl Shortcuts {
    /// `None` if `T` was never set.
    #[inline(always)]
    pub fn get<T: ?Sized + 'static>(&self) -> Option<&Shortcut<T>> {
        let mut link = &self.0[bucket::<T>()];
        loop {
            if let Some(shortcut) = link.shortcut.get()?.downcast_ref() {
                return Some(shortcut);
            }
            core::hint::cold_path();
            link = link.next.get()?;
        }
    }

    /// Never drops the last handle to a service: its entry has another.
    pub fn set<T: ?Sized + 'static>(&self, service: Option<Rc<T>>) {
        let mut link = &self.0[bucket::<T>()];
        loop {
            let cell = link.shortcut.get_or_init(|| Box::new(Shortcut::<T>::default()));
            if let Some(shortcut) = cell.downcast_ref::<Shortcut<T>>() {
                *shortcut.borrow_mut() = service;
                return;
            }
            link = link.next.get_or_init(Box::default);
        }
    }
}

#[inline(always)]
fn bucket<T: ?Sized + 'static>() -> usize {
    type_bits(TypeId::of::<T>()) as usize % BUCKETS
}
