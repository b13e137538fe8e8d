//! Running one frame.

use alloc::boxed::Box;
use core::{any::type_name, panic::Location, time::Duration};

use callback_core::{Fault, FaultKind, trace::Cause, unwind::Finally};

use super::{
    bucket::Bucket,
    calls::{Pass, Ticks},
    layout::{Lane, Layout},
    roster::{CHUNK, Chunk, Seat, split},
};
use crate::{MAX_CATCH_UP, TickService, clock};

impl<C> TickService<C> {
    #[track_caller]
    pub(crate) fn run_frame(&self, delta: Duration, context: &mut C) {
        let engine = &*self.0;
        let idle = engine.layout.try_borrow_mut().ok().filter(|_| !engine.is_dropping.get());
        let Some(()) = idle.map(|mut layout| layout.prepare()) else {
            let kind = FaultKind::NestedTick(Location::caller());
            return engine.hook.raise(Fault::new(kind, type_name::<Self>(), None));
        };
        let _end = Finally(|| engine.end_frame());
        let has_fixed = engine.layout.borrow().has(Lane::Fixed);
        let (time, scale) = {
            let mut clock = engine.clock.borrow_mut();
            (clock.advance(delta, has_fixed), clock.scale)
        };
        let _span = Cause::here().tick();
        if has_fixed {
            for step in clock::fixed_steps(time, scale) {
                let pass = Pass { ticker: self, time: &step };
                pass.run_lane(&engine.layout.borrow(), Lane::Fixed, false, context);
                engine.end_step();
            }
        }
        let layout = &*engine.layout.borrow();
        let pass = Pass { ticker: self, time: &time };
        for lane in [Lane::Timers, Lane::Update, Lane::Late] {
            if layout.has(lane) {
                pass.run_lane(layout, lane, scale == 0.0, context);
            }
        }
    }
}

impl<C> Pass<'_, C> {
    fn run_lane(&self, layout: &Layout<C>, lane: Lane, is_paused: bool, context: &mut C) {
        if self.ticker.0.alarms.borrow_mut().advance(lane, self.time, is_paused) {
            self.ring_alarms(layout, lane, is_paused, context);
        }
        for bucket in layout.lane(lane).filter(|bucket| bucket.roster.awake_chunks.get() > 0) {
            let pools = &mut bucket.pools.borrow_mut()[..];
            let mut position = 0;
            while (position as usize) < bucket.roster.seats.len()
                && let Some(index) = bucket.roster.next_awake_chunk(position / CHUNK)
            {
                position = self.run_chunk(bucket, position.max(index * CHUNK), pools, context);
            }
        }
    }

    /// Calls the timers that are due, and wakes the services that are, for their turn.
    #[inline(never)]
    fn ring_alarms(&self, layout: &Layout<C>, lane: Lane, is_paused: bool, context: &mut C) {
        let engine = &*self.ticker.0;
        for id in core::iter::from_fn(|| engine.alarms.borrow_mut().next_due(lane, is_paused)) {
            let entry = engine.entries.borrow()[id];
            let bucket = &layout.buckets[entry.bucket as usize];
            if lane == Lane::Timers {
                engine.retire(id);
                let seat = bucket.roster.seats[entry.position as usize];
                bucket.pools.borrow_mut()[seat.place.pool as usize].tick_one(&seat, context, self);
            } else {
                bucket.roster.set_awake(entry.position, true);
            }
        }
    }

    /// Ticks from `position` up to the end of its chunk or of a run, or until a neighbour wakes or
    /// sleeps. Returns the first position not dealt with.
    #[inline(always)]
    fn run_chunk(
        &self,
        bucket: &Bucket<C>,
        position: u32,
        pools: &mut [Box<dyn Ticks<C>>],
        context: &mut C,
    ) -> u32 {
        let (index, first) = split(position);
        let (chunk, start) = (&bucket.roster.chunks[index], position - first as u32);
        let (awake, seats) = (chunk.awake.get(), &bucket.roster.seats[start as usize..]);
        let mut todo = awake & u64::MAX << first;
        // A run shorter than four saves less than the branch that picks it out would cost.
        let not_alone = chunk.runs_on & chunk.runs_on >> 1 & chunk.runs_on >> 2 | chunk.timed;
        if awake == u64::MAX
            && not_alone == 0
            && first == 0
            && let Some(seats) = seats.first_chunk()
        {
            return start + self.run_singles(seats, chunk, pools, context);
        }
        while todo != 0 {
            let bit = todo.trailing_zeros();
            let seat = &seats[bit as usize];
            let column = &mut *pools[seat.place.pool as usize];
            if not_alone >> bit & 1 == 1 {
                if chunk.timed >> bit & 1 == 0 {
                    return column.tick_run(&bucket.roster, start + bit, context, self);
                }
                self.run_interval(bucket, start + bit, column, context);
                return start + bit + 1;
            }
            column.tick_one(seat, context, self);
            if chunk.awake.get() != awake {
                core::hint::cold_path();
                return start + bit + 1;
            }
            todo &= todo - 1;
        }
        start + CHUNK
    }

    /// Ticks a whole chunk of unlike services, until one is put to sleep. Returns how many ran.
    #[inline(never)]
    fn run_singles(
        &self,
        seats: &[Seat; CHUNK as usize],
        chunk: &Chunk,
        pools: &mut [Box<dyn Ticks<C>>],
        context: &mut C,
    ) -> u32 {
        let mut pool = seats[0].place.pool;
        for (bit, seat) in seats.iter().enumerate() {
            let column = &mut pools[pool as usize];
            // Read ahead of the call, so that a mispredicted one is over sooner.
            pool = seats[(bit + 1) % CHUNK as usize].place.pool;
            column.tick_one(seat, context, self);
            if chunk.awake.get() != u64::MAX {
                return bit as u32 + 1;
            }
        }
        CHUNK
    }

    /// Calls a service once for each of its intervals that has passed, then puts it back to sleep.
    #[inline(never)]
    fn run_interval(
        &self,
        bucket: &Bucket<C>,
        position: u32,
        column: &mut dyn Ticks<C>,
        context: &mut C,
    ) {
        let (engine, seat) = (&*self.ticker.0, bucket.roster.seats[position as usize]);
        let alarm = engine.entries.borrow()[seat.id].alarm;
        for calls in 1..=MAX_CATCH_UP {
            let mut alarms = engine.alarms.borrow_mut();
            let Some((delta, real_delta)) = alarms.answer(alarm, calls == MAX_CATCH_UP) else {
                return;
            };
            let rings_on = alarms.is_ringing(alarm);
            bucket.roster.set_awake(position, rings_on);
            drop(alarms);
            let time = &self.time.with_deltas(delta, real_delta);
            column.tick_one(&seat, context, &Pass { time, ..*self });
            if !rings_on {
                return;
            }
        }
    }
}
