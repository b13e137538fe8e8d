//! The shapes that games have: unlike callbacks, short lists and a lent context.

use std::time::Duration;

use carrot_signals::Signal;
use corekit_events::{Event, EventBus};
use corekit_ticking::{Schedule, TickService};
use harness::{Row, Unit};
use peers::{
    entities::{self, Entities, Workload, flash, hurt},
    game_bus::{self, Bus, Numbered, Order},
    game_loop::{self, COUNTDOWN, Intervals, Loop, TimedLoop},
    unlike::{Handler, Stats},
};

use crate::memory;

pub fn rows(rows: &mut Vec<Row>) {
    for (name, order) in [("at random", Order::Random), ("each in turn", Order::InTurn)] {
        let name = format!("game bus, 40 event types with 1 to 7 unlike handlers, {name}");
        Row::new(name, order, |order| game_bus::firing(order, Lending::<EventBus<_>>::default()))
            .target(1.0, game_bus::SAFE)
            .target(3.0, game_bus::BEVY)
            .target(3.0, game_bus::EVENIO)
            .add_to(rows);
    }

    for (name, unit, limit) in [("bytes", Unit::Bytes, 150.0), ("allocations", Unit::Count, 3.0)] {
        let name = format!("game signal, 2 unlike handlers, {name}");
        memory::row(name, unit, "entity", 1, &["safe list"]).at_most(limit).add_to(rows);
    }
    for (name, workload, ratio) in
        [("dispatch", Workload::Hit(50_000), 1.2), ("replace", Workload::Replace(50_000), 1.0)]
    {
        let name = format!("game signals, {name} at random among 50,000");
        Row::new(name, workload, |it| entities::case(it, Lending::<()>::default()))
            .target(ratio, entities::SAFE)
            .target(3.0, entities::BEVY)
            .add_to(rows);
    }

    let unlike = |()| game_loop::unlike(Ticker::default());
    Row::new("game tick, 40 unlike services at 20 priorities", (), unlike)
        .target(0.7, game_loop::PLAIN)
        .add_to(rows);

    let timed = |spec| game_loop::timed(spec, Ticker::default());
    let between = (Duration::from_millis(100), Duration::from_millis(500));
    let busy = Intervals { services: 10_000, priorities: 1, between };
    Row::new("game intervals, 10,000 services every 0.1 to 0.5 s", busy, timed)
        .target(2.0, COUNTDOWN)
        .add_to(rows);
    for (name, priorities) in
        [("1 priority", 1), ("100 priorities", 100), ("10,000 priorities", 10_000)]
    {
        let waiting = Intervals { priorities, between: (YEAR, 2 * YEAR), ..busy };
        Row::new(format!("game intervals, 10,000 services waiting at {name}"), waiting, timed)
            .target(20.0, COUNTDOWN)
            .add_to(rows);
    }
}

pub const YEAR: Duration = Duration::from_hours(365 * 24);

/// One of our types, and the context to lend it.
#[derive(Default)]
pub struct Lending<T>(pub T, pub Stats);

struct Wrapped<E>(E);

impl<E: 'static> Event for Wrapped<E> {}

impl Bus for Lending<EventBus<Stats>> {
    fn subscribe<const EVENT: u64>(&mut self, handler: impl Handler<Numbered<EVENT>>) {
        self.0.subscribe_with(move |event: &Wrapped<_>, stats| handler(&event.0, stats)).detach();
    }

    #[inline]
    fn fire<const EVENT: u64>(&mut self, event: Numbered<EVENT>) {
        self.0.fire_with(&Wrapped(event), &mut self.1);
    }
}

/// Each entity holds a signal.
impl Entities for Lending<()> {
    type Entity = Signal<u64, Stats>;

    fn spawn(&mut self, id: u64) -> Self::Entity {
        let signal = Signal::<u64, Stats>::default();
        signal.add_with(hurt(id)).detach();
        signal.add_with(flash(id)).detach();
        signal
    }

    #[inline]
    fn hit(&mut self, signal: &Self::Entity, amount: u64) {
        signal.dispatch_with(&amount, &mut self.1);
    }
}

type Ticker = Lending<TickService<Stats>>;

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
