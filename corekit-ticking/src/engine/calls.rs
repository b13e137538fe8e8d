//! The code that is compiled once for each type of service, with its `tick` inlined.

use alloc::{boxed::Box, vec::Vec};
use core::any::{Any, type_name};

use callback_core::{
    Fault, FaultKind,
    storage::{Column, Family},
    trace,
    unwind::{self, Panic},
};

use super::bucket::{CHUNK, Chunk, Seat};
use crate::{Tick, TickService, Tickable, Time};

/// What every call in one run of a phase shares.
pub(super) struct Pass<'a, C: 'static> {
    pub ticker: &'a TickService<C>,
    pub time: &'a Time,
}

/// A column of services.
pub(super) trait Ticks<C: 'static>: Column {
    fn tick_one(&mut self, seat: &Seat, context: &mut C, pass: &Pass<C>);

    /// Ticks those that are awake in the run that goes on from seat `first`. Stops early if any
    /// service in the chunk wakes or sleeps, and returns the last seat dealt with.
    fn tick_run(&mut self, chunk: &Chunk, first: u32, context: &mut C, pass: &Pass<C>) -> u32;

    fn service(&mut self, index: u32) -> Option<&mut dyn Any>;

    fn empty(&self) -> Box<dyn Ticks<C>>;
}

impl<C: 'static> Family for dyn Ticks<C> {
    fn empty(&self) -> Box<Self> {
        Ticks::empty(self)
    }

    #[inline]
    fn as_any(&mut self) -> &mut dyn Any {
        self
    }
}

pub(super) fn new_column<C: 'static, S: Tickable<C>>() -> Box<dyn Ticks<C>> {
    Box::new(Vec::<Option<S>>::new())
}

impl<C: 'static, S: Tickable<C>> Ticks<C> for Vec<Option<S>> {
    fn tick_one(&mut self, seat: &Seat, context: &mut C, pass: &Pass<C>) {
        if let Some(service) = self.get_mut(seat.place.index as usize) {
            pass.call(service, || seat.id, context);
        }
    }

    fn tick_run(&mut self, chunk: &Chunk, first: u32, context: &mut C, pass: &Pass<C>) -> u32 {
        let len = (chunk.runs_on >> first).trailing_ones() + 1;
        let seat = |offset| &chunk.seats[((first + offset) % CHUNK) as usize];
        let run = &mut self[seat(0).place.index as usize..][..len as usize];
        let (awake, whole) = (chunk.awake.get(), u64::MAX >> (CHUNK - len));
        let mut todo = awake >> first & whole;
        if todo == whole {
            for (offset, service) in (0..len).zip(run) {
                pass.call(service, || seat(offset).id, context);
                if chunk.awake.get() != awake {
                    return first + offset;
                }
            }
        } else {
            while let Some(service) = run.get_mut(todo.trailing_zeros() as usize) {
                let offset = todo.trailing_zeros();
                pass.call(service, || seat(offset).id, context);
                if chunk.awake.get() != awake {
                    return first + offset;
                }
                todo &= todo - 1;
            }
        }
        first + len - 1
    }

    fn service(&mut self, index: u32) -> Option<&mut dyn Any> {
        Some(self.get_mut(index as usize)?.as_mut()?)
    }

    fn empty(&self) -> Box<dyn Ticks<C>> {
        new_column::<C, S>()
    }
}

impl<C> Pass<'_, C> {
    #[inline(always)]
    fn call<S: Tickable<C>>(&self, service: &mut Option<S>, id: impl Fn() -> u32, context: &mut C) {
        let Some(service) = service else { return };
        let _span = trace::service(|| self.ticker.0.entries.borrow()[id()].site);
        let mut tick = Tick { context, time: self.time, ticker: self.ticker, is_leaving: false };
        let result = unwind::catch(|| service.tick(&mut tick));
        if tick.is_leaving {
            core::hint::cold_path();
            self.ticker.0.retire(id());
        }
        if let Err(panic) = result {
            self.report(type_name::<S>(), panic);
        }
    }

    #[cold]
    #[inline(never)]
    fn report(&self, type_name: &'static str, panic: Panic) {
        self.ticker.0.hook.raise(Fault::new(FaultKind::Panic, type_name, Some(panic)));
    }
}
