//! Delayed events, each about another target.

use std::time::Duration;

use corekit_events::{Event, EventBus};
use peers::{
    Case, Counter,
    common::FRAME,
    timers::{self, WAIT_FRAMES},
};

use crate::row::Row;

pub fn rows(rows: &mut Vec<Row>) {
    Row::new("delayed events, 100 started and 100 delivered a frame", 100, delivering)
        .target(2.0, timers::BEVY)
        .peer(timers::HEAP)
        .add_to(rows);
    Row::new("delayed events, 100,000 waiting", 100_000, waiting)
        .target(0.9, ("10 waiting", |_| waiting(10)))
        .add_to(rows);
}

struct Poison(u64);

impl Event for Poison {
    fn target(&self) -> Option<u64> {
        Some(self.0)
    }
}

fn counting_bus() -> EventBus {
    let (bus, counter) = (EventBus::new(), Counter::default());
    bus.set_queue_capacity(usize::MAX);
    bus.subscribe(move |_: &Poison| counter.add(1)).detach();
    bus
}

fn delivering(events: u64) -> Case {
    let start = |(bus, victim): &mut (EventBus, u64)| {
        *victim += 1;
        bus.enqueue_after(FRAME * WAIT_FRAMES as u32, Poison(*victim)).unwrap();
    };
    timers::ringing(events, (counting_bus(), 0), start, |(bus, _)| bus.advance(FRAME))
}

fn waiting(events: u64) -> Case {
    let (bus, century) = (counting_bus(), Duration::from_hours(100 * 365 * 24));
    (0..events).for_each(|victim| bus.enqueue_after(century, Poison(victim)).unwrap());
    let no_work = move |bus: &mut EventBus, _| {
        assert_eq!(bus.delayed_len() as u64, events, "every event is still waiting");
        0
    };
    Case::expecting(bus, |bus| bus.advance(FRAME), no_work)
}
