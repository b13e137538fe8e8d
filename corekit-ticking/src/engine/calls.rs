//! The code that is compiled once for each type of service, with its `tick` inlined.

use alloc::{boxed::Box, vec::Vec};
use core::any::{Any, type_name};

use callback_core::{
    Fault, FaultKind,
    storage::{Column, Family},
    trace,
    unwind::{self, Panic},
};

use super::bucket::{CHUNK, Chunk, Seat, split};
use crate::{Tick, TickService, Tickable, Time};

/// Services are stepped in groups of a fixed size, which the compiler unrolls if `tick` is small.
const GROUP: usize = 4;

/// What every call in one run of a phase shares.
pub(super) struct Pass<'a, C: 'static> {
    pub ticker: &'a TickService<C>,
    pub time: &'a Time,
}

/// A column of services.
pub(super) trait Ticks<C: 'static>: Column {
    fn tick_one(&mut self, seat: &Seat, context: &mut C, pass: &Pass<C>);

    /// Ticks those that are awake in the run that goes on from position `first`, into later chunks
    /// too. Stops early if a neighbour wakes or sleeps. Returns the first position not dealt with.
    fn tick_run(&mut self, chunks: &[Chunk], first: u32, context: &mut C, pass: &Pass<C>) -> u32;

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

    fn tick_run(&mut self, chunks: &[Chunk], first: u32, context: &mut C, pass: &Pass<C>) -> u32 {
        pass.call_run(self, chunks, first, context)
    }

    fn service(&mut self, index: u32) -> Option<&mut dyn Any> {
        Some(self.get_mut(index as usize)?.as_mut()?)
    }

    fn empty(&self) -> Box<dyn Ticks<C>> {
        new_column::<C, S>()
    }
}

impl<C> Pass<'_, C> {
    /// Taking `column` as a slice tells the compiler that a service's own fields are not the awake
    /// mask, so it drops the recheck after a `tick` that touches nothing else.
    #[inline]
    fn call_run<S: Tickable<C>>(
        &self,
        column: &mut [Option<S>],
        chunks: &[Chunk],
        position: u32,
        context: &mut C,
    ) -> u32 {
        let (mut index, first) = split(position);
        // Where in the column the chunk's first seat would be, if the run began there.
        let mut base = (chunks[index].seats[first].place.index as usize).wrapping_sub(first);
        let mut ahead = u64::MAX << first;
        let last = 'run: loop {
            let chunk = &chunks[index];
            let (awake, ends) = (chunk.awake.get(), !chunk.runs_on & ahead);
            let run = (ends ^ ends.wrapping_sub(1)) & ahead;
            let mut todo = awake & run;
            let mut disturbs = |bit: usize, service: &mut Option<S>| {
                self.call(service, || chunk.seats[bit].id, context);
                chunk.awake.get() != awake
            };
            if todo == run {
                let (mut bit, end) = (run.trailing_zeros() as usize, run.ilog2() as usize + 1);
                let services = &mut column[base.wrapping_add(bit)..base.wrapping_add(end)];
                for group in services.as_chunks_mut::<GROUP>().0 {
                    for service in group {
                        if disturbs(bit, service) {
                            break 'run bit;
                        }
                        bit += 1;
                    }
                }
                todo &= u64::MAX.unbounded_shl(bit as u32);
            }
            while todo != 0 {
                let bit = todo.trailing_zeros() as usize;
                if disturbs(bit, &mut column[base.wrapping_add(bit)]) {
                    break 'run bit;
                }
                todo &= todo - 1;
            }
            if ends != 0 || awake == 0 {
                break run.ilog2() as usize;
            }
            (index, base, ahead) = (index + 1, base.wrapping_add(CHUNK as usize), u64::MAX);
        };
        index as u32 * CHUNK + last as u32 + 1
    }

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
