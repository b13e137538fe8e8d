//! The bus.

use corekit_events::{Event, EventBus, Flow, Subscription};
use peers::{
    Case,
    common::{Handler, Stats, counting},
    entities::{self, Entities, Workload, flash, hurt},
    game_bus::{self, Bus, Numbered, Order},
    queue, short_list, subscribe,
};

use super::Lending;
use crate::row::Row;

type GameBus = Lending<EventBus<Stats>>;

pub fn rows(rows: &mut Vec<Row>) {
    let game = |order| game_bus::firing(order, GameBus::default());
    Row::new("bus, 40 event types at random", Order::Random, game)
        .target(0.77, game_bus::SAFE)
        .target(3.0, game_bus::BEVY)
        .peer(game_bus::EVENIO)
        .add_to(rows);
    Row::new("bus, 40 event types in turn", Order::InTurn, game)
        .target(0.64, game_bus::SAFE)
        .target(3.0, game_bus::BEVY)
        .target(2.0, game_bus::EVENIO)
        .add_to(rows);
    Row::new("bus, one handler", (), one_handler).target(0.9, short_list::SAFE_BUS).add_to(rows);
    Row::new("bus, remove and add among 10,000", 10_000, replacing)
        .target(4.0, subscribe::BEVY)
        .add_to(rows);
    Row::new("bus, flush 1,000 events", 1000, flushing).target(1.5, queue::BEVY).add_to(rows);
    Row::new("bus, propose through 3 modifiers", (), proposing)
        .peer(("a fire to 3 handlers", firing))
        .add_to(rows);

    let targeted = |workload| entities::case(workload, GameBus::default());
    Row::new("bus, fire at one of 100 targets", Workload::Hit(100), targeted)
        .peer(entities::SAFE_MAP)
        .target(3.0, entities::BEVY)
        .peer(entities::EVENIO)
        .add_to(rows);
    Row::new("bus, subscribe a target and clear one", Workload::Replace(10_000), targeted)
        .target(0.6, entities::SAFE_MAP)
        .peer(entities::BEVY)
        .add_to(rows);
}

struct Wrapped<E>(E);

impl<E: 'static> Event for Wrapped<E> {}

impl Bus for GameBus {
    fn subscribe<const EVENT: u64>(&mut self, handler: impl Handler<Numbered<EVENT>>) {
        self.0.subscribe_with(move |event: &Wrapped<_>, stats| handler(&event.0, stats)).detach();
    }

    #[inline]
    fn fire<const EVENT: u64>(&mut self, event: Numbered<EVENT>) {
        self.0.fire_with(&Wrapped(event), &mut self.1);
    }
}

#[derive(Clone)]
struct Damage(u64);

impl Event for Damage {}

/// Subscribes a handler that counts on from `count`.
#[inline]
fn hear(bus: &EventBus, count: u64) -> Subscription {
    let handler = counting(count);
    bus.subscribe(move |damage: &Damage| handler(&damage.0))
}

fn one_handler((): ()) -> Case {
    let bus = EventBus::new();
    hear(&bus, 0).detach();
    Case::new(1, (bus, Damage(1)), |(bus, damage)| bus.fire(damage))
}

fn replacing(size: usize) -> Case {
    subscribe::replacing(
        size,
        EventBus::new(),
        |bus| hear(bus, 1),
        |_, guard| guard.unsubscribe(),
        |bus| bus.fire(&Damage(1)),
    )
}

fn flushing(events: u64) -> Case {
    let bus = EventBus::new();
    (0..queue::HANDLERS).for_each(|_| hear(&bus, 0).detach());
    let enqueue = |bus: &mut EventBus, amount| bus.enqueue(Damage(amount)).unwrap();
    queue::batching(events, bus, enqueue, |bus| bus.flush())
}

/// Three unlike modifiers turn 1 into 7, and the caller counts that.
fn proposing((): ()) -> Case {
    fn modify<const BONUS: u64>(bus: &EventBus<Stats>) {
        let add = |damage: &mut Damage| {
            damage.0 += BONUS;
            Flow::Continue
        };
        bus.modify(add).detach();
    }

    let bus = EventBus::default();
    [modify::<1>, modify::<2>, modify::<3>].iter().for_each(|modify| modify(&bus));
    Case::new(7, (bus, Stats::default(), 1), |(bus, stats, amount)| {
        let mut damage = Damage(*amount);
        assert!(!bus.propose_with(&mut damage, stats).is_consumed());
        stats.add(0, damage.0);
    })
}

fn firing((): ()) -> Case {
    fn subscribe<const BONUS: u64>(bus: &EventBus<Stats>) {
        bus.subscribe_with(|damage: &Damage, stats| stats.add(BONUS, damage.0 + BONUS)).detach();
    }

    let bus = EventBus::default();
    [subscribe::<1>, subscribe::<2>, subscribe::<3>].iter().for_each(|subscribe| subscribe(&bus));
    Case::new(9, (bus, Stats::default(), 1), |(bus, stats, amount)| {
        bus.fire_with(&Damage(*amount), stats);
    })
}

struct Hit {
    enemy: u64,
    amount: u64,
}

impl Event for Hit {
    #[inline]
    fn target(&self) -> Option<u64> {
        Some(self.enemy)
    }
}

fn on_hit(handler: impl Handler<u64>) -> impl Handler<Hit> {
    move |hit: &Hit, stats: &mut Stats| handler(&hit.amount, stats)
}

impl Entities for GameBus {
    type Entity = u64;

    fn spawn(&mut self, id: u64) -> u64 {
        self.0.at(id).subscribe_with(on_hit(hurt(id))).detach();
        self.0.at(id).subscribe_with(on_hit(flash(id))).detach();
        id
    }

    fn despawn(&mut self, id: u64) {
        self.0.at(id).clear();
    }

    #[inline]
    fn hit(&mut self, &enemy: &u64, amount: u64) {
        self.0.fire_with(&Hit { enemy, amount }, &mut self.1);
    }
}
