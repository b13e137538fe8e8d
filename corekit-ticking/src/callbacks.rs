//! Services and timers as callbacks of a list.

use core::{
    any::type_name,
    cell::{Cell, RefCell},
    marker::PhantomData,
};

use callback_core::Context;
use callback_list::{About, Boxed, Callback, Item, Outcome, Signature};

use crate::{Tick, TickService, Time};

pub(crate) const IS_TRACED: bool = cfg!(feature = "tracing");

/// A service of any type. Three words of it stay in place, beside its borrow flag.
pub(crate) type AnyService<C> = Boxed<Ticks<C>, 4>;

/// A loop's callbacks are given a [`Turn`], and lent a `C`.
pub(crate) struct Ticks<C: ?Sized>(PhantomData<fn(&C)>);

impl<C: Context + ?Sized> Signature for Ticks<C> {
    type Value<'a> = &'a Turn<'a, C>;
    type Context<'a> = C::Of<'a>;
}

/// What every call in one run of a phase shares.
pub(crate) struct Turn<'a, C: Context + ?Sized> {
    pub time: Time,
    pub ticker: &'a TickService<C>,
    pub is_paused: bool,
}

impl<C: Context + ?Sized> Turn<'_, C> {
    #[inline(always)]
    fn run(&self, context: &mut C::Of<'_>, body: impl FnOnce(&mut Tick<C, C::Of<'_>>)) -> Outcome {
        let mut tick = Tick { context, time: &self.time, ticker: self.ticker, is_leaving: false };
        body(&mut tick);
        if tick.is_leaving { Outcome::Finished } else { Outcome::Passed }
    }
}

/// What faults and errors call a callback of type `T`.
#[inline(always)]
fn named<T>() -> About<'static> {
    About { type_name: Some(type_name::<T>()), ..About::default() }
}

/// A value that its registration can lend out, and the function that ticks it.
pub(crate) struct Service<S, F>(RefCell<S>, F);

impl<S, F> Service<S, F> {
    #[inline(always)]
    pub fn new<C: Context + ?Sized>(service: S, tick: F) -> Self
    where
        F: Fn(&mut S, &mut Tick<C, C::Of<'_>>),
    {
        Self(RefCell::new(service), tick)
    }
}

impl<S: 'static, F: 'static> Item for Service<S, F> {
    fn about(&self) -> About<'_> {
        About { state: Some(&self.0), ..named::<S>() }
    }
}

impl<C, S: 'static, F> Callback<Ticks<C>> for Service<S, F>
where
    C: Context + ?Sized,
    F: Fn(&mut S, &mut Tick<C, C::Of<'_>>) + 'static,
{
    #[inline(always)]
    fn call(&self, turn: &Turn<C>, context: &mut C::Of<'_>) -> Outcome {
        turn.run(context, |tick| (self.1)(&mut self.0.borrow_mut(), tick))
    }
}

pub(crate) struct Timer<F>(pub Cell<Option<F>>);

impl<F: 'static> Item for Timer<F> {
    fn about(&self) -> About<'_> {
        named::<F>()
    }
}

impl<C: Context + ?Sized, F: FnOnce(&mut Tick<C, C::Of<'_>>) + 'static> Callback<Ticks<C>>
    for Timer<F>
{
    fn call(&self, turn: &Turn<C>, context: &mut C::Of<'_>) -> Outcome {
        self.0.take().map_or(Outcome::Passed, |ring| turn.run(context, ring))
    }
}
