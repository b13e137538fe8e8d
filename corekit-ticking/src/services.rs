//! A list whose callbacks run in every run of their phase.

use core::marker::PhantomData;

use callback_core::Context;
use callback_list::{Callback, Entry, Rank};

use crate::{
    callbacks::{Ticks, Turn},
    lists::{Kind, LoopList},
};

/// Services of any type, boxed, or those of one batched type by value, so that their loop is inlined.
pub(crate) struct Services<C: ?Sized, S> {
    batch: u16,
    types: PhantomData<fn(&C, S)>,
}

impl<C: ?Sized, S> Services<C, S> {
    pub fn new(batch: u16) -> Self {
        Self { batch, types: PhantomData }
    }
}

impl<C: Context + ?Sized, S: Callback<Ticks<C>>> Kind for Services<C, S> {
    type Context = C;
    type Item = S;

    const IS_ORDERED: bool = true;

    fn batch(&self, _: &S) -> u16 {
        self.batch
    }

    fn begin(list: &LoopList<Self>, _: &Turn<C>) -> Option<Rank> {
        list.entries()[..list.rules.held.get()].get(list.rules.called.get()).map(Entry::rank)
    }

    fn call_before(
        list: &LoopList<Self>,
        end: Rank,
        turn: &Turn<C>,
        context: &mut C::Of<'_>,
    ) -> Option<Rank> {
        let (start, held) = (list.rules.called.get(), list.rules.held.get());
        let count = list.call_before(start..held, end, |service| service.call(turn, context));
        list.rules.called.set(start + count);
        Self::begin(list, turn)
    }
}
