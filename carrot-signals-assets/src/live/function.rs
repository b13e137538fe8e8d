//! One function that the game has registered for an action.

use std::{
    any::Any,
    cell::Cell,
    rc::{Rc, Weak},
};

use callback_core::Context;

/// Calls a function with a value of its own. False if that may not be called directly.
pub(super) type BoundCall<C> = Box<dyn Fn(&mut <C as Context>::Of<'_>) -> bool>;

type Body<T, C> = dyn Fn(&T, &mut <C as Context>::Of<'_>);

pub(super) struct Function<T, C: Context + ?Sized> {
    /// Set while it is its action's only one and is not blocked, and nobody observes.
    is_direct: Cell<bool>,
    body: Box<Body<T, C>>,
}

impl<T, C: Context + ?Sized> Function<T, C> {
    pub fn new(body: impl Fn(&T, &mut C::Of<'_>) + 'static) -> Rc<Self> {
        Rc::new(Self { is_direct: false.into(), body: Box::new(body) })
    }

    /// False if it is gone or may not be called directly, and so has not been.
    #[inline(always)]
    pub fn call_directly(this: &Weak<Self>, value: &T, context: &mut C::Of<'_>) -> bool {
        let function = this.upgrade().filter(|function| function.is_direct.get());
        function.map(|function| (function.body)(value, context)).is_some()
    }
}

/// A [`Function`] of any type.
pub(super) trait AnyFunction<C: Context + ?Sized>: Any {
    /// False, having done nothing, if `value` is not of its type.
    fn call(&self, value: &dyn Any, context: &mut C::Of<'_>) -> bool;

    /// `None` if `value` is not of its type.
    fn bind(self: Rc<Self>, value: Rc<dyn Any>) -> Option<BoundCall<C>>;

    fn set_direct(&self, is_direct: bool);
}

impl<T: 'static, C: Context + ?Sized> AnyFunction<C> for Function<T, C> {
    fn call(&self, value: &dyn Any, context: &mut C::Of<'_>) -> bool {
        value.downcast_ref().map(|value| (self.body)(value, context)).is_some()
    }

    fn bind(self: Rc<Self>, value: Rc<dyn Any>) -> Option<BoundCall<C>> {
        let (function, value) = (Rc::downgrade(&self), value.downcast::<T>().ok()?);
        Some(Box::new(move |context| Self::call_directly(&function, &value, context)))
    }

    fn set_direct(&self, is_direct: bool) {
        self.is_direct.set(is_direct);
    }
}
