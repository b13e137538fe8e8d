//! Joining and leaving a list.

use carrot_signals::Signal;
use corekit_events::{EventBus, Subscription};
use corekit_ticking::TickService;
use harness::{Case, Counter, Row};
use peers::{
    body::{Payload, counting},
    subscribe::{BEVY, EVENIO, EVENTD, replacing},
    tick::FRAME,
};

use crate::dispatch::{HIT, Hit};

pub fn rows(rows: &mut Vec<Row>) {
    let row = |subject, ours| {
        Row::new(format!("{subject}, remove and add at random among 10,000"), 10_000, ours)
    };
    for (subject, ours) in [("signal", signal as fn(_) -> _), ("bus", bus)] {
        row(subject, ours).target(4.0, BEVY).target(1.0 / 3.0, EVENTD).add_to(rows);
    }
    row("tick", ticker).peers(&[EVENTD]).add_to(rows);
    Row::new("untuned bus, remove and add at random among 20", 20, bus)
        .peers(&[BEVY, EVENIO, EVENTD])
        .add_to(rows);
}

fn signal(size: usize) -> Case {
    replacing(
        size,
        Signal::new(),
        |signal| signal.add(counting(1)),
        |_, guard| guard.unsubscribe(),
        |signal| signal.dispatch(&Payload::ONE),
    )
}

/// Subscribes a handler that counts on from `count`.
#[inline]
pub fn hear(bus: &EventBus, count: u64) -> Subscription {
    let handler = counting(count);
    bus.subscribe(move |hit: &Hit| handler(&hit.0))
}

fn bus(size: usize) -> Case {
    let add = |bus: &mut _| hear(bus, 1);
    replacing(size, EventBus::new(), add, |_, guard| guard.unsubscribe(), |bus| bus.fire(&HIT))
}

fn ticker(size: usize) -> Case {
    replacing(
        size,
        TickService::new(),
        |ticker| {
            let counter = Counter::at(1);
            ticker.register_fn(move |_| counter.add(1))
        },
        |_, guard| guard.unregister(),
        |ticker| ticker.tick(FRAME),
    )
}
