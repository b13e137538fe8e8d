//! Queueing events and flushing them.

use corekit_events::EventBus;
use harness::{Case, Counter, Row};
use peers::{
    body::{Body, InWorld, Payload},
    crowd::{Crowd, Shape},
    queue::{BEVY, CHANNEL, HANDLERS, PLAIN, batching},
};

use crate::dispatch::{Hit, subscribe};

pub fn rows(rows: &mut Vec<Row>) {
    let row = |name, events, ours| Row::new(format!("queue, 4 handlers, {name}"), events, ours);
    let (queue, in_world): (fn(_) -> _, fn(_) -> _) = (queue::<Counter>, queue::<InWorld>);
    row("1 event", 1, queue).target(1.5, BEVY).peers(&[PLAIN]).add_to(rows);
    row("100 events", 100, queue).target(1.5, BEVY).peers(&[PLAIN]).add_to(rows);
    row("1,000 events", 1000, queue).target(1.5, BEVY).peers(&[PLAIN]).add_to(rows);
    row("1,000 events, context", 1000, in_world).target(1.5, BEVY).add_to(rows);
    row("1,000 events, by channel", 1000, channel).peers(&[BEVY, PLAIN]).add_to(rows);
    row("1,000 events, 2 types in turn", 1000, two_types)
        .peers(&[("one type", queue)])
        .add_to(rows);
    row("1,000 events, by sender", 1000, sender).peers(&[CHANNEL]).add_to(rows);
}

pub fn four() -> Crowd {
    Crowd::new(HANDLERS as usize, Shape::Uniform)
}

fn heard_bus<B: Body>() -> (EventBus<B::Context>, B::Context) {
    let bus = EventBus::default();
    let context = subscribe::<B, 8, false>(&bus, four());
    (bus, context)
}

fn queue<B: Body>(events: u64) -> Case {
    batching(
        events,
        heard_bus::<B>(),
        |(bus, _), payload: Payload| bus.enqueue(Hit(payload)).unwrap(),
        |(bus, context)| bus.flush_with(context),
    )
}

fn channel(events: u64) -> Case {
    batching(
        events,
        heard_bus::<Counter>().0.channel(),
        |channel, payload: Payload| channel.enqueue(Hit(payload)).unwrap(),
        |channel| channel.bus().flush(),
    )
}

fn two_types(events: u64) -> Case {
    let (bus, ()) = heard_bus::<Counter>();
    subscribe::<Counter, 0, false>(&bus, four());
    batching(
        events,
        (bus, false),
        |(bus, is_odd), payload: Payload| {
            *is_odd = !*is_odd;
            if *is_odd {
                bus.enqueue(Hit(payload)).unwrap();
            } else {
                bus.enqueue(Hit::<0>(Payload::ONE)).unwrap();
            }
        },
        |(bus, _)| bus.flush(),
    )
}

/// Sends from the thread that flushes, which times the path without contention.
fn sender(events: u64) -> Case {
    let (bus, ()) = heard_bus::<Counter>();
    batching(
        events,
        (bus.sender(events as usize), bus),
        |(sender, _), payload: Payload| sender.send(Hit(payload)).unwrap(),
        |(_, bus)| bus.flush(),
    )
}
