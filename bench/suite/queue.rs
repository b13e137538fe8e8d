//! Queueing events and flushing them.

use corekit_events::{Event, EventBus};
use harness::{Case, Counter, Row};
use peers::{
    body::{Payload, counting},
    crowd::{Crowd, Shape},
    queue::{BEVY, CHANNEL, HANDLERS, PLAIN, batching},
};

use crate::dispatch::{Hit, subscribe};

pub fn rows(rows: &mut Vec<Row>) {
    let row = |name, events, ours| Row::new(format!("queue, 4 handlers, {name}"), events, ours);
    for (name, events) in [("1 event", 1), ("1,000 events", 1000)] {
        row(name, events, queue as fn(_) -> _).target(1.5, BEVY).peers(&[PLAIN]).add_to(rows);
    }
    row("1,000 events, 2 types in turn", 1000, two_types)
        .peers(&[("one type", queue)])
        .add_to(rows);
    row("1,000 events, by sender", 1000, sender).peers(&[CHANNEL]).add_to(rows);
}

pub fn four() -> Crowd {
    Crowd::new(HANDLERS as usize, Shape::Uniform)
}

fn heard_bus() -> EventBus {
    let bus = EventBus::new();
    subscribe::<Counter, false>(&bus, four());
    bus
}

fn queue(events: u64) -> Case {
    let enqueue = |bus: &mut EventBus, payload| bus.enqueue(Hit(payload)).unwrap();
    batching(events, heard_bus(), enqueue, |bus| bus.flush())
}

fn two_types(events: u64) -> Case {
    struct Heal(Payload);
    impl Event for Heal {}

    let bus = heard_bus();
    for count in (0..HANDLERS).map(|_| counting(0)) {
        bus.subscribe(move |heal: &Heal| count(&heal.0)).detach();
    }
    batching(
        events,
        (bus, false),
        |(bus, is_odd), payload| {
            *is_odd = !*is_odd;
            if *is_odd {
                bus.enqueue(Hit(payload)).unwrap();
            } else {
                bus.enqueue(Heal(payload)).unwrap();
            }
        },
        |(bus, _)| bus.flush(),
    )
}

/// Sends from the thread that flushes, which times the path without contention.
fn sender(events: u64) -> Case {
    let bus = heard_bus();
    batching(
        events,
        (bus.sender(events as usize), bus),
        |(sender, _), payload: Payload| sender.send(Hit(payload)).unwrap(),
        |(_, bus)| bus.flush(),
    )
}
