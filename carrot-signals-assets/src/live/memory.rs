//! The last value of a signal that has an `initial`.

use std::{
    any::Any,
    cell::{Cell, Ref, RefCell},
    rc::Rc,
};

use callback_core::Context;

use super::stored::Stored;

pub(crate) struct Memory<C: Context + ?Sized> {
    /// Whether it no longer follows its `initial`, and so belongs in a saved state.
    pub is_set: Cell<bool>,
    /// Made when the game first observes it.
    pub observers: RefCell<Option<Rc<dyn Observers<C>>>>,
    value: RefCell<Box<dyn Stored>>,
    initial: RefCell<Box<dyn Stored>>,
}

/// A `Property` that follows a memory.
pub(crate) trait Observers<C: Context + ?Sized>: Any {
    fn follow(&self, memory: &Memory<C>, context: &mut C::Of<'_>);
}

impl<C: Context + ?Sized> Memory<C> {
    pub fn new(initial: Box<dyn Stored>) -> Rc<Self> {
        let (value, initial) = (initial.copy().into(), initial.into());
        Rc::new(Self { is_set: false.into(), observers: None.into(), value, initial })
    }

    #[inline]
    pub fn value(&self) -> Ref<'_, dyn Stored> {
        Ref::map(self.value.borrow(), |value| &**value)
    }

    /// `None` if it is not a `T`.
    pub fn get<T: Clone + 'static>(&self) -> Option<T> {
        (&*self.value() as &dyn Any).downcast_ref().cloned()
    }

    pub fn set(&self, value: &dyn Any) {
        self.value.borrow_mut().assign(value);
        self.is_set.set(true);
    }

    pub fn tell_observers(&self, context: &mut C::Of<'_>) {
        let observers = self.observers.borrow().clone();
        if let Some(observers) = observers {
            observers.follow(self, context);
        }
    }

    /// A load cannot change such a value, since it has no context to lend to the observers.
    pub fn is_observed(&self) -> bool {
        self.observers.borrow().is_some()
    }

    pub fn clear_observers(&self) {
        self.observers.take();
    }

    /// Does not tell the observers.
    pub fn reset(&self) {
        self.value.borrow_mut().assign(&**self.initial.borrow());
        self.is_set.set(false);
    }

    pub fn set_initial(&self, initial: Box<dyn Stored>) {
        if self.is_observed() && !self.value().is_same(&*initial) {
            self.is_set.set(true);
        }
        self.initial.replace(initial);
        if !self.is_set.get() {
            self.reset();
        }
    }
}
