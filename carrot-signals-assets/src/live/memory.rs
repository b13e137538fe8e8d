//! The last value of a signal that has an `initial`.

use std::{
    any::Any,
    cell::{Cell, Ref, RefCell},
    rc::Rc,
};

use callback_core::Context;

use super::stored::Stored;

pub(super) struct Memory<C: Context + ?Sized> {
    /// The name of its payload.
    pub payload: Rc<str>,
    /// Whether it has been given a value since it was made or reset.
    pub is_set: Cell<bool>,
    /// Made when the game first observes it.
    pub observers: RefCell<Option<Rc<dyn Observers<C>>>>,
    value: RefCell<Box<dyn Stored>>,
    initial: RefCell<Box<dyn Stored>>,
}

/// A `Property` that follows a memory.
pub(super) trait Observers<C: Context + ?Sized>: Any {
    fn tell(&self, value: &dyn Any, context: &mut C::Of<'_>);
}

impl<C: Context + ?Sized> Memory<C> {
    pub fn new(payload: Rc<str>, initial: Box<dyn Stored>) -> Rc<Self> {
        let (value, initial) = (initial.copy().into(), initial.into());
        Rc::new(Self { payload, is_set: false.into(), observers: None.into(), value, initial })
    }

    #[inline]
    pub fn value(&self) -> Ref<'_, Box<dyn Stored>> {
        self.value.borrow()
    }

    pub fn set(&self, value: &dyn Any) {
        self.value.borrow_mut().assign(value);
        self.is_set.set(true);
    }

    pub fn tell_observers(&self, value: &dyn Any, context: &mut C::Of<'_>) {
        let observers = self.observers.borrow().clone();
        if let Some(observers) = observers {
            observers.tell(value, context);
        }
    }

    pub fn clear_observers(&self) {
        self.observers.take();
    }

    /// Does not tell the observers.
    pub fn reset(&self) {
        self.value.borrow_mut().assign(&**self.initial.borrow());
        self.is_set.set(false);
    }

    /// The value follows, unless it has been set or shown to an observer: a load has no context to
    /// lend to observers.
    pub fn set_initial(&self, initial: Box<dyn Stored>) {
        self.initial.replace(initial);
        if !self.is_set.get() && self.observers.borrow().is_none() {
            self.reset();
        }
    }
}
