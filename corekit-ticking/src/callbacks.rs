//! Services and timers as callbacks of a list.

use core::{
    any::type_name,
    cell::{Cell, RefCell},
    marker::PhantomData,
};

use callback_core::Context;
use callback_list::{About, Callback, Outcome, Signature, Site, trace};

use crate::{Tick, TickService, Tickable, Time};

/// A loop's callbacks are given a [`Turn`], and lent a `C`.
pub(crate) struct Ticks<C: ?Sized>(PhantomData<fn(&C)>);

impl<C: Context + ?Sized> Signature for Ticks<C> {
    type Value<'a> = Turn<'a, C>;
    type Context<'a> = C::Of<'a>;

    const IS_TRACED: bool = cfg!(feature = "tracing");

    fn type_name() -> &'static str {
        type_name::<TickService<C>>()
    }
}

/// What every call in one run of a phase shares.
pub(crate) struct Turn<'a, C: Context + ?Sized> {
    pub time: Time,
    pub ticker: &'a TickService<C>,
    pub is_paused: bool,
}

impl<C: Context + ?Sized> Turn<'_, C> {
    #[inline(always)]
    fn run(
        &self,
        site: Site,
        context: &mut C::Of<'_>,
        body: impl FnOnce(&mut Tick<C, C::Of<'_>>),
    ) -> Outcome {
        let _span = trace::service::<Ticks<C>>(site);
        let mut tick = Tick { context, time: &self.time, ticker: self.ticker, is_leaving: false };
        body(&mut tick);
        if tick.is_leaving { Outcome::Finished } else { Outcome::Passed }
    }
}

/// A value that its registration can lend out.
pub(crate) struct Service<S>(pub Site, pub RefCell<S>);

impl<C: Context + ?Sized, S: Tickable<C>> Callback<Ticks<C>> for Service<S> {
    const FORMS_RUNS: bool = size_of::<S>() > 0;
    const IS_EXCLUSIVE: bool = true;

    #[inline(always)]
    fn call(&self, turn: &Turn<C>, context: &mut C::Of<'_>) -> Outcome {
        turn.run(self.0, context, |tick| self.1.borrow_mut().tick(tick))
    }

    #[inline(always)]
    fn call_mut(&mut self, turn: &Turn<C>, context: &mut C::Of<'_>) -> Outcome {
        turn.run(
            self.0,
            context,
            #[inline(always)]
            |tick| self.1.get_mut().tick(tick),
        )
    }

    fn about(this: Option<&Self>) -> About<'_> {
        let state = this.map(|this| &this.1 as _);
        About { state, ..About::named(type_name::<S>(), this.map(|this| this.0)) }
    }
}

/// A service whose type has no name, and so cannot be lent.
pub(crate) struct Closure<F>(pub Site, pub RefCell<F>);

impl<C: Context + ?Sized, F: FnMut(&mut Tick<C, C::Of<'_>>) + 'static> Callback<Ticks<C>>
    for Closure<F>
{
    const FORMS_RUNS: bool = size_of::<F>() > 0;
    const IS_EXCLUSIVE: bool = true;

    #[inline(always)]
    fn call(&self, turn: &Turn<C>, context: &mut C::Of<'_>) -> Outcome {
        // Nothing else can reach it, and a panic for that would cost each type its own code.
        let Ok(mut closure) = self.1.try_borrow_mut() else { return Outcome::Passed };
        turn.run(self.0, context, &mut *closure)
    }

    #[inline(always)]
    fn call_mut(&mut self, turn: &Turn<C>, context: &mut C::Of<'_>) -> Outcome {
        // A debug build would otherwise call through `&mut F`.
        turn.run(
            self.0,
            context,
            #[inline(always)]
            |tick| self.1.get_mut()(tick),
        )
    }

    fn about(this: Option<&Self>) -> About<'_> {
        About::named(type_name::<F>(), this.map(|this| this.0))
    }
}

pub(crate) struct Timer<F>(pub Site, pub Cell<Option<F>>);

impl<C: Context + ?Sized, F: FnOnce(&mut Tick<C, C::Of<'_>>) + 'static> Callback<Ticks<C>>
    for Timer<F>
{
    const IS_ONCE: bool = true;

    fn call(&self, turn: &Turn<C>, context: &mut C::Of<'_>) -> Outcome {
        self.1.take().map_or(Outcome::Passed, |ring| turn.run(self.0, context, ring))
    }

    fn about(this: Option<&Self>) -> About<'_> {
        About::named(type_name::<F>(), this.map(|this| this.0))
    }
}
