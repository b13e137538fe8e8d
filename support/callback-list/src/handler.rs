//! The kinds of handler that buses, signals and lockers have in common.

use alloc::rc::{Rc, Weak};
use core::{cell::Cell, marker::PhantomData};

use callback_core::Context;

use crate::{About, AnyRef, Boxed, Callback, Item, Outcome, Owner, Signature};

/// A handler that is lent a `C`. It does not name its value's type, so one copy of the list serves
/// every event and signal. A value of another type passes it by.
pub type Handler<C> = Boxed<AnyValue<C>, 3>;

/// The signature of a [`Handler`].
#[derive(Debug)]
pub struct AnyValue<C: ?Sized>(PhantomData<fn(&C)>);

impl<C: Context + ?Sized> Signature for AnyValue<C> {
    type Value<'a> = AnyRef<'a>;
    type Context<'a> = C::Of<'a>;
}

/// A handler that does its own downcast, and says how the call ended.
#[inline(always)]
pub fn new<C, F>(handler: F) -> Handler<C>
where
    C: Context + ?Sized,
    F: Fn(AnyRef, &mut C::Of<'_>) -> Outcome + 'static,
{
    Boxed::new(Free(handler))
}

/// A handler for every `T`.
#[inline(always)]
pub fn every<T, C, F>(handler: F) -> Handler<C>
where
    T: ?Sized + 'static,
    C: Context + ?Sized,
    F: Fn(&T, &mut C::Of<'_>) + 'static,
{
    new::<C, _>(move |value, context| {
        if let Some(value) = value.get() {
            handler(value, context);
        }
        Outcome::Passed
    })
}

/// A handler for the first `T`, to add with [`List::add_once`](crate::List::add_once).
#[inline(always)]
pub fn once<T, C, F>(handler: F) -> Handler<C>
where
    T: ?Sized + 'static,
    C: Context + ?Sized,
    F: FnOnce(&T, &mut C::Of<'_>) + 'static,
{
    let handler = Cell::new(Some(handler));
    every::<T, C, _>(move |value, context| {
        if let Some(handler) = handler.take() {
            handler(value, context);
        }
    })
}

/// A handler that is lent `owner`, without keeping it alive.
#[inline(always)]
pub fn bound<T, C, O, F>(owner: &Rc<O>, handler: F) -> Handler<C>
where
    T: ?Sized + 'static,
    C: Context + ?Sized,
    O: ?Sized + 'static,
    F: Fn(&O, &T, &mut C::Of<'_>) + 'static,
{
    Boxed::new(Bound { owner: Rc::downgrade(owner), handler, value: PhantomData })
}

struct Free<F>(F);

impl<F: 'static> Item for Free<F> {}

impl<C, F> Callback<AnyValue<C>> for Free<F>
where
    C: Context + ?Sized,
    F: Fn(AnyRef, &mut C::Of<'_>) -> Outcome + 'static,
{
    fn call(&self, value: AnyRef, context: &mut C::Of<'_>) -> Outcome {
        (self.0)(value, context)
    }
}

struct Bound<T: ?Sized, O: ?Sized, F> {
    owner: Weak<O>,
    handler: F,
    value: PhantomData<fn(&T)>,
}

impl<T: ?Sized + 'static, O: ?Sized + 'static, F: 'static> Item for Bound<T, O, F> {
    fn about(&self) -> About<'_> {
        let (address, is_alive) = (self.owner.as_ptr().addr(), self.owner.strong_count() > 0);
        About { owner: Some(Owner { address, is_alive }), ..About::default() }
    }
}

impl<T, C, O, F> Callback<AnyValue<C>> for Bound<T, O, F>
where
    T: ?Sized + 'static,
    C: Context + ?Sized,
    O: ?Sized + 'static,
    F: Fn(&O, &T, &mut C::Of<'_>) + 'static,
{
    fn call(&self, value: AnyRef, context: &mut C::Of<'_>) -> Outcome {
        let Some(owner) = self.owner.upgrade() else { return Outcome::Finished };
        if let Some(value) = value.get() {
            (self.handler)(&owner, value, context);
        }
        Outcome::Passed
    }
}
