//! Running one frame.

use core::{any::type_name, panic::Location, time::Duration};

use callback_core::{Fault, FaultKind, storage::Pools, trace::Cause, unwind::Finally};

use super::{
    bucket::{Bucket, CHUNK, Chunk},
    calls::{Pass, Ticks},
    layout::{Lane, Layout},
};
use crate::{MAX_CATCH_UP, TickService, clock};

/// The bits above `bit`.
#[inline(always)]
fn after(bit: u32) -> u64 {
    !1 << (bit % CHUNK)
}

impl<C> TickService<C> {
    #[track_caller]
    pub(crate) fn run_frame(&self, delta: Duration, context: &mut C) {
        let engine = &*self.0;
        let Ok(()) = engine.layout.try_borrow_mut().map(|mut layout| layout.prepare()) else {
            let kind = FaultKind::NestedTick(Location::caller());
            return engine.hook.raise(Fault::new(kind, type_name::<Self>(), None));
        };
        let _end = Finally(|| engine.end_frame());
        let layout = &*engine.layout.borrow();
        let has_fixed = layout.lane(Lane::Fixed).len() > 0;
        let (time, scale) = {
            let mut clock = engine.clock.borrow_mut();
            clock.advance(delta, has_fixed);
            (clock.time, clock.scale)
        };
        let _span = Cause::here().tick(time.frame());
        if has_fixed {
            for step in clock::fixed_steps(time, scale) {
                Pass { ticker: self, time: &step }.run_lane(layout, Lane::Fixed, false, context);
            }
        }
        let pass = Pass { ticker: self, time: &time };
        for lane in [Lane::Timers, Lane::Update, Lane::Late] {
            if layout.lane(lane).len() > 0 {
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
        for bucket in layout.lane(lane).filter(|bucket| bucket.awake_chunks.get() > 0) {
            let pools = &mut *bucket.pools.borrow_mut();
            for (word, summary) in bucket.summary.iter().enumerate() {
                let mut todo = summary.get();
                while todo != 0 {
                    let bit = todo.trailing_zeros();
                    self.run_chunk(bucket, word as u32 * CHUNK + bit, pools, context);
                    todo = summary.get() & after(bit);
                }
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
                let seat = bucket.seat(entry.position);
                bucket.pools.borrow_mut()[seat.place.pool as usize].tick_one(&seat, context, self);
            } else {
                bucket.set_awake(entry.position, true);
            }
        }
    }

    #[inline(always)]
    fn run_chunk(
        &self,
        bucket: &Bucket<C>,
        index: u32,
        pools: &mut Pools<dyn Ticks<C>>,
        context: &mut C,
    ) {
        let (chunk, pools): (&Chunk, _) = (&bucket.chunks[index as usize], &mut pools[..]);
        let not_alone = chunk.runs_on | chunk.timed;
        let mut awake = chunk.awake.get();
        let mut todo = awake;
        while todo != 0 {
            let mut bit = todo.trailing_zeros();
            let seat = &chunk.seats[bit as usize];
            let column = &mut *pools[seat.place.pool as usize];
            if not_alone >> bit & 1 == 0 {
                column.tick_one(seat, context, self);
                todo &= todo - 1;
                if chunk.awake.get() == awake {
                    continue;
                }
                core::hint::cold_path();
            } else if chunk.timed >> bit & 1 == 0 {
                bit = column.tick_run(chunk, bit, context, self);
            } else {
                self.run_interval(bucket, index * CHUNK + bit, column, context);
            }
            awake = chunk.awake.get();
            todo = awake & after(bit);
        }
    }

    /// Calls a service once for each of its intervals that has passed, then puts it back to sleep.
    #[cold]
    #[inline(never)]
    fn run_interval(
        &self,
        bucket: &Bucket<C>,
        position: u32,
        column: &mut dyn Ticks<C>,
        context: &mut C,
    ) {
        let (engine, seat) = (&*self.ticker.0, bucket.seat(position));
        let alarm = engine.entries.borrow()[seat.id].alarm;
        for calls in 1..=MAX_CATCH_UP {
            let mut alarms = engine.alarms.borrow_mut();
            let Some((delta, real_delta)) = alarms.answer(alarm, calls == MAX_CATCH_UP) else {
                return;
            };
            bucket.set_awake(position, alarms.is_ringing(alarm));
            drop(alarms);
            let time = &self.time.with_deltas(delta, real_delta);
            column.tick_one(&seat, context, &Pass { time, ..*self });
        }
    }
}
