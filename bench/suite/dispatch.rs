//! Firing on a bus and dispatching a signal.

use carrot_signals::Signal;
use corekit_events::{Event, EventBus};
use corekit_game::Game;
use harness::{Case, Counter, Peer, Row};
use peers::{
    body::{Body, Payload, handler},
    by_kind, by_shape,
    crowd::{Crowd, Member, Shape, Shape::*},
    dispatch::{BEVY, EVENIO, EVENTD, PLAIN, SAFE, SAFE_BUS, SIGNALS2, firing},
};

pub const SIGNAL: Peer<Crowd> = ("signal", by_shape!(signal));
const BUS: Peer<Crowd> = ("bus", by_shape!(bus));

/// Sizes, payloads and bodies that have no target, so that tuning does not aim at them.
const UNTUNED: [(usize, Shape); 14] = [
    (2, Uniform),
    (3, Uniform),
    (23, Uniform),
    (300, Uniform),
    (20_000, Uniform),
    (13, Shuffled),
    (5_000, Shuffled),
    (100, Bytes0),
    (100, Bytes40),
    (1, Bytes256),
    (100, Bytes256),
    (100, Pointer),
    (100, Physics),
    (100, Opaque),
];

pub fn rows(rows: &mut Vec<Row>) {
    for (ours, safe, at_eight) in [(SIGNAL, SAFE, 2.5), (BUS, SAFE_BUS, 2.0)] {
        for shape in [Uniform, Context] {
            for size in [0, 1, 8, 64, 1024] {
                let row = row(ours, Crowd::new(size, shape), safe);
                match size {
                    1 if ours.0 == BUS.0 && shape == Uniform => {
                        row.target(1.0, safe).target(3.0, BEVY).target(3.0, EVENIO)
                    }
                    0 | 1 => row.target(1.0, safe),
                    8 => row.target(at_eight, safe),
                    _ => row.target(4.0, PLAIN),
                }
                .peers(if shape == Uniform { &[BEVY, EVENIO, EVENTD, SIGNALS2] } else { &[] })
                .add_to(rows);
            }
        }
        for size in [64, 1024] {
            let shuffled = |shape| row(ours, Crowd::new(size, shape), safe).target(0.9, PLAIN);
            shuffled(Shuffled).target(4.0, BEVY).peers(&[EVENIO, EVENTD]).add_to(rows);
            shuffled(ShuffledContext).add_to(rows);
        }
        for (size, shape) in UNTUNED {
            let crowd = Crowd::new(size, shape);
            let name = crowd.name(&format!("untuned {}", ours.0), "handler");
            Row::new(name, crowd, ours.1).peers(&[PLAIN, safe]).add_to(rows);
        }
    }
    for (size, ratio, peer) in [(1, 1.0, SAFE_BUS), (64, 4.0, PLAIN)] {
        let crowd = Crowd::new(size, Uniform);
        row(("Game bus", game), crowd, SAFE_BUS).target(ratio, peer).add_to(rows);
        Row::new(crowd.name("channel", "handler"), crowd, channel).peers(&[BUS, SAFE]).add_to(rows);
    }
}

fn row(ours: Peer<Crowd>, crowd: Crowd, safe: Peer<Crowd>) -> Row<Crowd> {
    Row::new(crowd.name(ours.0, "handler"), crowd, ours.1).peers(&[PLAIN, safe])
}

fn signal<B: Body, const BYTES: usize, const SHUFFLED: bool>(crowd: Crowd) -> Case {
    let (signal, mut context) = (Signal::default(), B::Context::default());
    for Member { kind, .. } in crowd.members() {
        by_kind!(SHUFFLED, kind, K => signal.add_with(handler::<B, BYTES, K>(&mut context)))
            .detach();
    }
    firing(crowd, (signal, context), |(signal, context), payload| {
        signal.dispatch_with(payload, context);
    })
}

pub struct Hit<const BYTES: usize = 8>(pub Payload<BYTES>);

impl<const BYTES: usize> Event for Hit<BYTES> {}

pub const HIT: Hit = Hit(Payload::ONE);

/// Subscribes `crowd` for good, and gives the context that it needs.
pub fn subscribe<B: Body, const BYTES: usize, const SHUFFLED: bool>(
    bus: &EventBus<B::Context>,
    crowd: Crowd,
) -> B::Context {
    let mut context = B::Context::default();
    for member in crowd.members() {
        by_kind!(SHUFFLED, member.kind, K => {
            let handler = handler::<B, BYTES, K>(&mut context);
            bus.subscribe_with(move |hit: &Hit<BYTES>, context| handler(&hit.0, context)).detach();
        });
    }
    context
}

fn bus<B: Body, const BYTES: usize, const SHUFFLED: bool>(crowd: Crowd) -> Case {
    let bus = EventBus::default();
    let context = subscribe::<B, BYTES, SHUFFLED>(&bus, crowd);
    Case::new(crowd.work(1), (bus, context, Hit::<BYTES>(Payload::ONE)), |(bus, context, hit)| {
        bus.fire_with(hit, context);
    })
}

fn game(crowd: Crowd) -> Case {
    let game = Game::new();
    subscribe::<Counter, 8, false>(game.events(), crowd);
    Case::new(crowd.work(1), (game, HIT), |(game, hit)| game.events().fire(hit))
}

fn channel(crowd: Crowd) -> Case {
    let bus = EventBus::new();
    subscribe::<Counter, 8, false>(&bus, crowd);
    Case::new(crowd.work(1), (bus.channel(), HIT), |(channel, hit)| channel.fire(hit))
}
