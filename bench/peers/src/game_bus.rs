//! A bus with 40 event types of 1 to 7 handlers each. No two handlers share a type.

use std::{cell::RefCell, hint::black_box, rc::Rc};

use bevy_ecs::prelude as bevy;
use evenio::prelude as ev;

use crate::{
    Case, Peer,
    common::{Handler, Snapshot, Stats, bevy_world, evenio_world, rng},
    forty,
};

pub const SAFE: Peer<Order> = ("safe list in anymap3", |order| firing(order, SafeBus::default()));
pub const BEVY: Peer<Order> = ("bevy observers", |order| firing(order, bevy_world()));
pub const EVENIO: Peer<Order> = ("evenio", |order| firing(order, evenio_world()));

const TYPES: u64 = 40;

/// What a step fires.
#[derive(Clone, Copy)]
pub enum Order {
    /// One event, of a type that the branch predictor cannot guess.
    Random,
    /// One of each type, as a frame that does the same things each time would.
    InTurn,
}

/// One of the event types.
#[derive(bevy::Event, ev::GlobalEvent)]
pub struct Numbered<const EVENT: u64>(u64);

/// A bus, with the context that it lends.
pub trait Bus: 'static {
    /// Adds `handler` for good.
    fn subscribe<const EVENT: u64>(&mut self, handler: impl Handler<Numbered<EVENT>>);

    /// Delivers `event` at once.
    fn fire<const EVENT: u64>(&mut self, event: Numbered<EVENT>);
}

const fn handlers(event: u64) -> u64 {
    1 + event % 7
}

/// Each handler adds another amount, or the compiler would merge their code.
const fn kind(event: u64, place: u64) -> u64 {
    event * 7 + place
}

fn work(event: u64) -> u64 {
    (0..handlers(event)).map(|place| 1 + kind(event, place)).sum()
}

/// A third of the handlers capture nothing.
fn subscribe<B: Bus, const EVENT: u64, const PLACE: u64>(bus: &mut B) {
    if const { PLACE >= handlers(EVENT) } {
    } else if const { (EVENT + PLACE).is_multiple_of(3) } {
        bus.subscribe::<EVENT>(|event: &Numbered<EVENT>, stats: &mut Stats| {
            stats.add(kind(EVENT, PLACE), event.0 + kind(EVENT, PLACE));
        });
    } else {
        let total = black_box(kind(EVENT, PLACE));
        bus.subscribe::<EVENT>(move |event: &Numbered<EVENT>, stats: &mut Stats| {
            stats.add(total, event.0 + kind(EVENT, PLACE));
        });
    }
}

fn subscribe_all<B: Bus, const EVENT: u64>(bus: &mut B) {
    subscribe::<B, EVENT, 0>(bus);
    subscribe::<B, EVENT, 1>(bus);
    subscribe::<B, EVENT, 2>(bus);
    subscribe::<B, EVENT, 3>(bus);
    subscribe::<B, EVENT, 4>(bus);
    subscribe::<B, EVENT, 5>(bus);
    subscribe::<B, EVENT, 6>(bus);
}

/// Stands for the game code that fires one type of event.
#[inline(never)]
fn fire<B: Bus, const EVENT: u64>(bus: &mut B, amount: u64) {
    bus.fire(Numbered::<EVENT>(amount));
}

/// The workload, on an empty `bus`.
pub fn firing<B: Bus>(order: Order, mut bus: B) -> Case {
    forty!(E => subscribe_all::<B, E>(&mut bus));
    match order {
        Order::InTurn => Case::new((0..TYPES).map(work).sum(), (bus, 1), |(bus, amount)| {
            forty!(E => fire::<B, E>(bus, *amount));
        }),
        Order::Random => Case::expecting(
            (bus, rng(), forty!(E => fire::<B, E> as fn(&mut B, u64))),
            |(bus, rng, fires)| fires[rng.u64(..TYPES) as usize](bus, 1),
            |_, steps| {
                let mut replay = rng();
                (0..steps).map(|_| work(replay.u64(..TYPES))).sum()
            },
        ),
    }
}

#[derive(Default)]
struct SafeBus {
    lists: RefCell<anymap3::AnyMap>,
    stats: Stats,
}

impl Bus for SafeBus {
    fn subscribe<const EVENT: u64>(&mut self, handler: impl Handler<Numbered<EVENT>>) {
        let list = self.lists.get_mut().entry::<Snapshot<Numbered<EVENT>>>().or_default();
        Rc::make_mut(list).push(Rc::new(handler));
    }

    #[inline]
    fn fire<const EVENT: u64>(&mut self, event: Numbered<EVENT>) {
        let snapshot = self.lists.borrow().get::<Snapshot<Numbered<EVENT>>>().cloned();
        if let Some(snapshot) = snapshot {
            snapshot.iter().for_each(|handler| handler(&event, &mut self.stats));
        }
    }
}

impl Bus for bevy::World {
    fn subscribe<const EVENT: u64>(&mut self, handler: impl Handler<Numbered<EVENT>>) {
        self.add_observer(
            move |event: bevy::On<Numbered<EVENT>>, mut stats: bevy::ResMut<Stats>| {
                handler(&event, &mut stats);
            },
        );
        self.flush();
    }

    #[inline]
    fn fire<const EVENT: u64>(&mut self, event: Numbered<EVENT>) {
        self.trigger(event);
    }
}

impl Bus for ev::World {
    fn subscribe<const EVENT: u64>(&mut self, handler: impl Handler<Numbered<EVENT>>) {
        self.add_handler(
            move |it: ev::Receiver<Numbered<EVENT>>, stats: ev::Single<&mut Stats>| {
                handler(it.event, stats.0);
            },
        );
    }

    #[inline]
    fn fire<const EVENT: u64>(&mut self, event: Numbered<EVENT>) {
        self.send(event);
    }
}
