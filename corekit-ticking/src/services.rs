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
        list.entries()[..list.rules.held.get()].first().map(Entry::rank)
    }

    fn call_before(
        list: &LoopList<Self>,
        end: Rank,
        turn: &Turn<C>,
        context: &mut C::Of<'_>,
    ) -> Option<Rank> {
        let rest = &list.entries()[list.rules.called.get()..list.rules.held.get()];
        let (now, later) = rest.split_at(count_before(rest, end));
        list.rules.called.update(|called| called + now.len());
        list.walk(now, |service| service.call(turn, context));
        later.first().map(Entry::rank)
    }
}

/// Costs little if the answer is all of them, or a few.
#[inline]
fn count_before<S>(entries: &[Entry<S>], end: Rank) -> usize {
    if entries.last().is_none_or(|last| last.rank() < end) {
        return entries.len();
    }
    let mut most = 1;
    while entries.get(most).is_some_and(|entry| entry.rank() < end) {
        most *= 2;
    }
    entries[..most.min(entries.len())].partition_point(|entry| entry.rank() < end)
}
