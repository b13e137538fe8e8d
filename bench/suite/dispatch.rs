//! Firing on a bus and dispatching a signal.

use carrot_signals::Signal;
use corekit_events::{Event, EventBus};
use harness::{Case, Counter, Peer, Row};
use peers::{
    body::{Body, Payload, handler},
    by_kind, by_shape,
    crowd::{Crowd, Member, Shape::*},
    dispatch::{BEVY, EVENIO, EVENTD, PLAIN, SAFE, SAFE_BUS, SIGNALS2, firing},
};

const SIGNAL: Peer<Crowd> = ("signal", by_shape!(signal));
const BUS: Peer<Crowd> = ("bus", by_shape!(bus));

pub fn rows(rows: &mut Vec<Row>) {
    for (ours, safe, at_eight) in [(SIGNAL, SAFE, 2.5), (BUS, SAFE_BUS, 2.0)] {
        let row = |size, shape| {
            let crowd = Crowd::new(size, shape);
            Row::new(crowd.name(ours.0, "handler"), crowd, ours.1).peers(&[PLAIN, safe])
        };
        let libraries = [BEVY, EVENIO, EVENTD, SIGNALS2];
        row(0, Uniform).target(1.0, safe).add_to(rows);
        row(1, Uniform).target(1.0, safe).peers(&libraries).add_to(rows);
        row(8, Uniform).target(at_eight, safe).peers(&libraries).add_to(rows);
        for (size, shape) in [(64, Uniform), (1024, Uniform), (1024, Context)] {
            row(size, shape).target(4.0, PLAIN).add_to(rows);
        }
        row(64, ShuffledContext).target(0.9, PLAIN).add_to(rows);
        row(1024, Shuffled).target(0.9, PLAIN).target(4.0, BEVY).add_to(rows);
    }
    for shape in [Physics, Opaque] {
        let crowd = Crowd::new(100, shape);
        Row::new(crowd.name("untuned signal", "handler"), crowd, SIGNAL.1)
            .peers(&[PLAIN, SAFE])
            .add_to(rows);
    }
    let one = Crowd::new(1, Uniform);
    Row::new(one.name("channel", "handler"), one, channel).peers(&[BUS, SAFE]).add_to(rows);
}

fn signal<B: Body, const SHUFFLED: bool>(crowd: Crowd) -> Case {
    let (signal, mut context) = (Signal::<Payload, B::Context>::default(), B::Context::default());
    for Member { kind, .. } in crowd.members() {
        by_kind!(SHUFFLED, kind, K => signal.add_with(handler::<B, K>(&mut context))).detach();
    }
    firing(crowd, (signal, context), |(signal, context), payload| {
        signal.dispatch_with(payload, context);
    })
}

pub struct Hit(pub Payload);

impl Event for Hit {}

pub const HIT: Hit = Hit(Payload::ONE);

/// Subscribes `crowd` for good, and gives the context that it needs.
pub fn subscribe<B: Body, const SHUFFLED: bool>(
    bus: &EventBus<B::Context>,
    crowd: Crowd,
) -> B::Context {
    let mut context = B::Context::default();
    for member in crowd.members() {
        by_kind!(SHUFFLED, member.kind, K => {
            let handler = handler::<B, K>(&mut context);
            bus.subscribe_with(move |hit: &Hit, context| handler(&hit.0, context)).detach();
        });
    }
    context
}

fn bus<B: Body, const SHUFFLED: bool>(crowd: Crowd) -> Case {
    let bus = EventBus::default();
    let context = subscribe::<B, SHUFFLED>(&bus, crowd);
    Case::new(crowd.work(1), (bus, context, HIT), |(bus, context, hit)| {
        bus.fire_with(hit, context);
    })
}

fn channel(crowd: Crowd) -> Case {
    let bus = EventBus::new();
    subscribe::<Counter, false>(&bus, crowd);
    Case::new(crowd.work(1), (bus.channel(), HIT), |(channel, hit)| channel.fire(hit))
}
