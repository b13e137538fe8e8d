//! Ticking a fixed crowd of services.

use std::hint::black_box;

use corekit_locking::ServiceLocker;
use corekit_ticking::{Schedule, Tick, TickService, Tickable};
use harness::{Case, Counter, Row};
use peers::{
    body::Body,
    by_kind, by_shape,
    crowd::{Crowd, Member, Shape::*},
    tick::{BEVY_QUERY, BEVY_SYSTEMS, FRAME, PLAIN, amount, frame_work},
};

pub fn rows(rows: &mut Vec<Row>) {
    let tick: fn(_) -> _ = by_shape!(in_order);
    let row = |subject, crowd: Crowd, ours| Row::new(crowd.name(subject, "service"), crowd, ours);
    for (size, batched_ratio) in [(1000, 3.0), (100_000, 10.0)] {
        let (uniform, shuffled) = (Crowd::new(size, Uniform), Crowd::new(size, Shuffled));
        let first = row("tick", uniform, tick).target(4.0, PLAIN).peers(&[BEVY_QUERY]);
        if size == 1000 { first.target(20.0, BEVY_SYSTEMS) } else { first }.add_to(rows);
        row("tick", Crowd::new(size, ShuffledContext), tick).target(0.9, PLAIN).add_to(rows);
        let batched = row("batched tick", shuffled, batched).target(batched_ratio, PLAIN);
        batched.peers(&[BEVY_QUERY]).add_to(rows);
    }
    for crowd in [Crowd::new(1000, Uniform).locked(90), Crowd::new(1000, Context)] {
        row("tick", crowd, tick).target(4.0, PLAIN).add_to(rows);
    }
    for (size, shape, locked) in [(1, Uniform, 0), (7000, Shuffled, 50), (7000, Physics, 0)] {
        let crowd = Crowd::new(size, shape).locked(locked);
        row("untuned tick", crowd, tick).peers(&[PLAIN]).add_to(rows);
    }
}

/// The schedule is a parameter of the type, so that a service is no bigger than the peers' are.
#[derive(Default)]
pub struct Service<B = Counter, const KIND: u64 = 0, const BATCHED: bool = false>(B);

impl<B: Body, const KIND: u64, const BATCHED: bool> Tickable<B::Context>
    for Service<B, KIND, BATCHED>
{
    fn tick(&mut self, tick: &mut Tick<B::Context>) {
        self.0.run(amount(tick.delta_secs()) + KIND, tick.context);
    }

    fn schedule(&self) -> Schedule {
        if BATCHED { Schedule::UPDATE.batched() } else { Schedule::UPDATE }
    }
}

/// Registers `crowd` for good. Gives its context, and the engaged locker of its locked members.
pub fn register<B: Body, const SHUFFLED: bool, const BATCHED: bool>(
    ticker: &TickService<B::Context>,
    crowd: Crowd,
) -> (B::Context, ServiceLocker) {
    let (mut context, locker) = (B::Context::default(), ServiceLocker::new());
    for Member { kind, is_locked } in crowd.members() {
        let body = B::new(&mut context);
        let guard = by_kind!(SHUFFLED, kind, K => ticker.register(Service::<B, K, BATCHED>(body)));
        if is_locked { guard.gated_by(&locker) } else { guard }.detach();
    }
    locker.lock("cutscene");
    (context, locker)
}

fn ticking<B: Body, const SHUFFLED: bool, const BATCHED: bool>(crowd: Crowd) -> Case {
    let ticker = TickService::default();
    let (context, locker) = register::<B, SHUFFLED, BATCHED>(&ticker, crowd);
    Case::new(frame_work(crowd), (ticker, context, locker), |(ticker, context, _)| {
        ticker.tick_with(black_box(FRAME), context);
    })
}

pub fn in_order<B: Body, const SHUFFLED: bool>(crowd: Crowd) -> Case {
    ticking::<B, SHUFFLED, false>(crowd)
}

fn batched(crowd: Crowd) -> Case {
    ticking::<Counter, true, true>(crowd)
}
