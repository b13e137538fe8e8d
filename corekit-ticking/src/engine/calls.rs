//! The code that is compiled once for each type of service, with its `tick` inlined.

use alloc::{boxed::Box, vec::Vec};
use core::any::{Any, type_name};

use callback_core::{
    Fault, FaultKind,
    storage::{Column, Family, GROUP},
    trace,
    unwind::{self, Panic},
};

use super::{
    Engine,
    roster::{CHUNK, Roster, Seat, split},
};
use crate::{Tick, TickService, Tickable, Time};

/// What every call in one run of a phase shares.
pub(super) struct Pass<'a, C: 'static> {
    pub ticker: &'a TickService<C>,
    pub time: &'a Time,
}

/// A column of services.
pub(super) trait Ticks<C: 'static>: Column {
    fn tick_one(&mut self, seat: &Seat, context: &mut C, pass: &Pass<C>);

    /// Ticks those that are awake in the run that goes on from position `first`, into later chunks
    /// too, up to one that is all asleep. Returns the first position not dealt with.
    fn tick_run(&mut self, roster: &Roster, first: u32, context: &mut C, pass: &Pass<C>) -> u32;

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

    fn tick_run(&mut self, roster: &Roster, first: u32, context: &mut C, pass: &Pass<C>) -> u32 {
        call_run(self, pass.time, context, pass.ticker, roster, first)
    }

    fn service(&mut self, index: u32) -> Option<&mut dyn Any> {
        Some(self.get_mut(index as usize)?.as_mut()?)
    }

    fn empty(&self) -> Box<dyn Ticks<C>> {
        new_column::<C, S>()
    }
}

/// As parameters of a function that is not inlined, `column` and `time` are known not to overlap
/// the awake mask. The compiler then drops the recheck after a `tick` that calls nothing.
#[inline(never)]
fn call_run<C, S: Tickable<C>>(
    column: &mut [Option<S>],
    time: &Time,
    context: &mut C,
    ticker: &TickService<C>,
    roster: &Roster,
    position: u32,
) -> u32 {
    let (mut index, first) = split(position);
    // Within a run, positions and places in the column rise together.
    let place = roster.seats[position as usize].place.index as usize;
    let offset = place.wrapping_sub(position as usize);
    let mut ahead = u64::MAX << first;
    loop {
        let (chunk, start) = (&roster.chunks[index], index * CHUNK as usize);
        let (awake, ends) = (chunk.awake.get(), !chunk.runs_on & ahead);
        // The seats ahead, up to the first that ends a run.
        let run = (ends ^ ends.wrapping_sub(1)) & ahead;
        let base = start.wrapping_add(offset);
        let disturbed_at = find_in_chunk(
            column,
            base,
            awake & run,
            #[inline(always)]
            |bit, service| {
                let id = || roster.seats[start + bit].id;
                Pass { ticker, time }.call(service, id, context) || chunk.awake.get() != awake
            },
        );
        if let Some(bit) = disturbed_at
            && run >> bit > 1
        {
            ahead = !1 << bit;
        } else if ends != 0 {
            return start as u32 + ends.trailing_zeros() + 1;
        } else if awake == 0 {
            return start as u32 + CHUNK;
        } else {
            (index, ahead) = (index + 1, u64::MAX);
        }
    }
}

/// Visits `column[base + bit]` for each bit of `mask`, and returns the first that gives true.
#[inline(always)]
fn find_in_chunk<V>(
    column: &mut [V],
    base: usize,
    mut mask: u64,
    mut visit: impl FnMut(usize, &mut V) -> bool,
) -> Option<usize> {
    if mask == u64::MAX {
        let whole: &mut [V; CHUNK as usize] = column[base..].first_chunk_mut().expect("all awake");
        for (index, group) in whole.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
            for (bit, value) in (index * GROUP..).zip(group) {
                if visit(bit, value) {
                    core::hint::cold_path();
                    return Some(bit);
                }
            }
        }
        return None;
    }
    while mask != 0 {
        let bit = mask.trailing_zeros() as usize;
        if visit(bit, &mut column[base.wrapping_add(bit)]) {
            core::hint::cold_path();
            return Some(bit);
        }
        mask &= mask - 1;
    }
    None
}

impl<C> Pass<'_, C> {
    /// Returns whether the service left or panicked.
    #[inline(always)]
    fn call<S: Tickable<C>>(
        &self,
        service: &mut Option<S>,
        id: impl Fn() -> u32,
        context: &mut C,
    ) -> bool {
        let Some(service) = service else {
            core::hint::cold_path();
            return false;
        };
        let engine = &*self.ticker.0;
        let _span = trace::service(|| engine.entries.borrow()[id()].site);
        let mut tick = Tick { context, time: self.time, ticker: self.ticker, is_leaving: false };
        let panic = unwind::catch(|| service.tick(&mut tick)).err();
        let is_unusual = tick.is_leaving || panic.is_some();
        if is_unusual {
            engine.after_call(tick.is_leaving.then(id), panic, type_name::<S>());
        }
        is_unusual
    }
}

impl<C> Engine<C> {
    #[cold]
    #[inline(never)]
    fn after_call(&self, leaver: Option<u32>, panic: Option<Panic>, type_name: &'static str) {
        if let Some(id) = leaver {
            self.retire(id);
        }
        if panic.is_some() {
            self.hook.raise(Fault::new(FaultKind::Panic, type_name, panic));
        }
    }
}
