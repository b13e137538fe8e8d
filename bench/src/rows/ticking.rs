//! The tick loop: services, intervals, timers and scripts.

use std::time::Duration;

use corekit_ticking::{Registration, Schedule, Script, TickService, Wait};
use peers::{
    Case, Counter, by_kind,
    common::{FRAME, Stats, rng},
    crowd::{self, Crowd},
    game_loop::{self, COUNTDOWN, Intervals, Loop, TimedLoop},
    scripts::POOL,
    timers::{self, WAIT_FRAMES},
};

use super::Lending;
use crate::row::Row;

const YEAR: Duration = Duration::from_hours(365 * 24);

type Ticker = Lending<TickService<Stats>>;

pub fn rows(rows: &mut Vec<Row>) {
    Row::new("tick, 40 unlike services", (), |()| game_loop::unlike(Ticker::default()))
        .target(0.7, game_loop::PLAIN)
        .add_to(rows);

    let like = Crowd { size: 1000, types: 1 };
    Row::new("tick, 1,000 like services", like, |crowd| steady(crowd, Schedule::UPDATE, 0))
        .peer(crowd::PLAIN)
        .add_to(rows);
    let fresh = |crowd| steady(crowd, Schedule::UPDATE.batched(), 0);
    Row::new("batched, 1,000 like services", like, fresh).peer(crowd::PLAIN).add_to(rows);

    let mixed = Crowd { size: 100_000, types: 8 };
    Row::new("batched, 100,000 of 8 types, fresh", mixed, fresh)
        .target(8.0, crowd::PLAIN)
        .add_to(rows);
    let churned = |crowd| steady(crowd, Schedule::UPDATE.batched(), 300);
    Row::new("batched, 100,000 of 8 types, after long churn", mixed, churned)
        .target(8.0, crowd::PLAIN)
        .add_to(rows);
    Row::new("batched, 100,000 of 8 types, 1% churn a frame", mixed, expiring)
        .target(2.4, crowd::RETAIN)
        .add_to(rows);

    let timed = |spec| game_loop::timed(spec, Ticker::default());
    let between = (Duration::from_millis(100), Duration::from_millis(500));
    let busy = Intervals { services: 10_000, priorities: 1, between };
    Row::new("intervals, 10,000 of 0.1 to 0.5 s", busy, timed).target(1.0, COUNTDOWN).add_to(rows);
    let idle = Intervals { priorities: 100, between: (YEAR, 2 * YEAR), ..busy };
    Row::new("intervals, 10,000 waiting at 100 priorities", idle, timed)
        .target(20.0, COUNTDOWN)
        .add_to(rows);
    Row::new("timers, 100 set and 100 rung a frame", 100, ringing)
        .target(0.5, timers::HEAP)
        .add_to(rows);

    Row::new("scripts, resume 10,000", 10_000, |busy| scripts(busy, 0))
        .target(1.0, POOL)
        .add_to(rows);
    Row::new("scripts, 100,000 waiting", 100_000, |waiting| scripts(1, waiting))
        .target(0.9, ("10 waiting", |_| scripts(1, 10)))
        .add_to(rows);
}

impl Loop for Ticker {
    fn add(&mut self, priority: i32, mut service: impl FnMut(f32, &mut Stats) + 'static) {
        let guard = self.0.register_fn(move |tick| service(tick.delta_secs(), tick.context));
        guard.with_priority(priority).detach();
    }

    #[inline]
    fn tick(&mut self, delta: Duration) {
        self.0.tick_with(delta, &mut self.1);
    }
}

impl TimedLoop for Ticker {
    fn add(&mut self, priority: i32, every: Duration, mut call: impl FnMut(&mut Stats) + 'static) {
        let guard = self.0.schedule_fn(Schedule::UPDATE.every(every), move |it| call(it.context));
        guard.with_priority(priority).detach();
    }

    fn tick(&mut self, delta: Duration) {
        self.0.tick_with(delta, &mut self.1);
    }
}

fn spawn(ticker: &TickService, schedule: Schedule, kind: u64) -> Registration {
    by_kind!(kind, K => {
        let mut service = crowd::service::<K>();
        ticker.schedule_fn(schedule, move |tick| service(tick.delta_secs()))
    })
}

/// Frames of a crowd that no longer changes, after `churn_frames` that each replaced 1% of it.
fn steady(crowd: Crowd, schedule: Schedule, churn_frames: u64) -> Case {
    let (ticker, kinds, mut rng) = (TickService::new(), crowd.kinds(), rng());
    let mut guards: Vec<_> = kinds.iter().map(|&kind| spawn(&ticker, schedule, kind)).collect();
    for _ in 0..churn_frames {
        for _ in 0..crowd.size / 100 {
            let slot = rng.usize(..crowd.size);
            guards[slot] = spawn(&ticker, schedule, kinds[slot]);
        }
        ticker.tick(FRAME);
    }
    guards.into_iter().for_each(Registration::detach);
    Case::expecting(
        (ticker, FRAME),
        |(ticker, delta)| ticker.tick(*delta),
        move |_, frames| crowd.work().wrapping_mul(churn_frames + frames),
    )
}

fn expiring(crowd: Crowd) -> Case {
    let spawn = |ticker: &mut TickService, kind, frames| {
        by_kind!(kind, K => {
            let mut lives_on = crowd::mortal::<K>(frames);
            ticker.schedule_fn(Schedule::UPDATE.batched(), move |tick| {
                if !lives_on(tick.delta_secs()) {
                    tick.unregister();
                }
            })
        })
        .detach();
    };
    crowd::expiring(crowd, TickService::new(), spawn, |ticker| ticker.tick(FRAME))
}

fn ringing(count: u64) -> Case {
    const WAIT: Duration = FRAME.saturating_mul(WAIT_FRAMES as u32);
    let set = |ticker: &mut TickService| {
        let counter = Counter::default();
        ticker.after(WAIT, move |_| counter.add(1)).detach();
    };
    timers::ringing(count, TickService::new(), set, |ticker| ticker.tick(FRAME))
}

/// Frames in which `busy` scripts count 1 and wait again, and `waiting` ones are never due.
fn scripts(busy: u64, waiting: u64) -> Case {
    let ticker = TickService::new();
    for (count, wait) in [(waiting, Wait::from(YEAR)), (busy, Wait::Frames(1))] {
        for counter in (0..count).map(|_| Counter::default()) {
            let script = async move |script: Script| {
                loop {
                    script.wait(wait).await;
                    counter.add(1);
                }
            };
            ticker.spawn(script).detach();
        }
    }
    // The frame in which the scripts start.
    ticker.tick(FRAME);
    Case::new(busy, ticker, |ticker| ticker.tick(FRAME))
}
