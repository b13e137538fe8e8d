//! The fast path to a root provider's untagged services.
//!
//! A type's cell is at an offset known at compile time, and is never given to another type. So it
//! is reached through `&self` without a probe, which no hash map offers. A type whose cell was
//! taken first by another is found in the scope's map instead.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::any::Any;
use core::cell::{OnceCell, RefCell};

use crate::key::Key;

const CELLS: usize = 256;

pub(crate) struct Cache([OnceCell<Box<dyn Any>>; CELLS]);

type Cached<T> = RefCell<Option<Rc<T>>>;

impl Default for Cache {
    fn default() -> Self {
        Self([const { OnceCell::new() }; CELLS])
    }
}

impl Cache {
    #[inline(always)]
    pub fn get<T: ?Sized + 'static>(&self) -> Option<Rc<T>> {
        self.cell::<T>().get()?.downcast_ref::<Cached<T>>()?.borrow().clone()
    }

    /// Never drops the last handle to a service: its entry has another.
    pub fn set<T: ?Sized + 'static>(&self, service: Option<Rc<T>>) {
        let cell = self.cell::<T>().get_or_init(|| Box::new(Cached::<T>::default()));
        if let Some(cached) = cell.downcast_ref::<Cached<T>>() {
            cached.replace(service);
        }
    }

    #[inline(always)]
    fn cell<T: ?Sized + 'static>(&self) -> &OnceCell<Box<dyn Any>> {
        &self.0[Key::of::<T>(None).hash as usize % CELLS]
    }
}
