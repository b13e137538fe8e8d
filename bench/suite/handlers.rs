//! The other kinds of handler, and the other ways to call them.

use carrot_signals::Signal;
use corekit_events::{EventBus, Flow};
use corekit_locking::ServiceLocker;
use harness::{Case, Row};
use peers::{
    body::{Payload, counting},
    crowd::{Crowd, Shape::Uniform},
    dispatch::firing,
    handlers::{self, BLOCKING, BOUND, CONSUMING, FLAGGED, NESTED, ONCE},
};

use crate::{
    dispatch::{HIT, Hit},
    subscribe::hear,
};

pub fn rows(rows: &mut Vec<Row>) {
    let mut row = |subject, size, locked, ours, peer| {
        let crowd = Crowd::new(size, Uniform).locked(locked);
        Row::new(crowd.name(subject, "handler"), crowd, ours).peers(&[peer]).add_to(rows);
    };
    row("consumed halfway", 64, 0, consuming, CONSUMING);
    row("gated bus", 1024, 90, gated, FLAGGED);
    row("blocked signal", 1024, 50, blocked, FLAGGED);
    row("block one, dispatch, unblock, dispatch", 8, 0, blocking, BLOCKING);
    row("bound to owners", 64, 0, bound, BOUND);
    row("once, add and dispatch", 8, 0, once, ONCE);
    row("nested, bus into signal", 8, 0, nested, NESTED);
}

fn consuming(crowd: Crowd) -> Case {
    let bus = EventBus::new();
    for handler in handlers::consumers(crowd) {
        bus.intercept(move |hit: &Hit| Flow::consumed_if(handler(&hit.0))).detach();
    }
    Case::new(crowd.work(1) / 2, (bus, HIT), |(bus, hit)| assert!(bus.offer(hit).is_consumed()))
}

/// Every handler is gated, by an engaged locker or by an open one.
fn gated(crowd: Crowd) -> Case {
    let (bus, lockers) = (EventBus::new(), [ServiceLocker::new(), ServiceLocker::new()]);
    for member in crowd.members() {
        hear(&bus, 0).gated_by(&lockers[usize::from(member.is_locked)]).detach();
    }
    lockers[1].lock("cutscene");
    Case::new(crowd.work(1), (bus, HIT, lockers), |(bus, hit, _)| bus.fire(hit))
}

fn blocked(crowd: Crowd) -> Case {
    let (signal, mut blocks) = (Signal::new(), Vec::new());
    for member in crowd.members() {
        let guard = signal.add(counting(0));
        blocks.extend(member.is_locked.then(|| guard.block()));
        guard.detach();
    }
    firing(crowd, (signal, blocks), |(signal, _), payload| signal.dispatch(payload))
}

fn blocking(crowd: Crowd) -> Case {
    let signal = Signal::new();
    let guards: Vec<_> = (0..crowd.size).map(|_| signal.add(counting(0))).collect();
    Case::new(2 * crowd.work(1) - 1, (signal, guards), |(signal, guards)| {
        let block = guards[0].block();
        signal.dispatch(&Payload::ONE);
        drop(block);
        signal.dispatch(&Payload::ONE);
    })
}

fn bound(crowd: Crowd) -> Case {
    let (signal, owners) = (Signal::<Payload>::new(), handlers::owners(crowd));
    for owner in &owners {
        signal.add_bound(owner, |owner, payload| owner.add(payload.amount())).detach();
    }
    firing(crowd, (signal, owners), |(signal, _), payload| signal.dispatch(payload))
}

fn once(crowd: Crowd) -> Case {
    firing(crowd, Signal::new(), move |signal, payload| {
        (0..crowd.size).for_each(|_| signal.once(counting(0)).detach());
        signal.dispatch(payload);
    })
}

fn nested(crowd: Crowd) -> Case {
    let (bus, signal) = (EventBus::new(), Signal::new());
    (0..crowd.size).for_each(|_| signal.add(counting(0)).detach());
    bus.subscribe(move |hit: &Hit| signal.dispatch(&hit.0)).detach();
    Case::new(crowd.work(1), (bus, HIT), |(bus, hit)| bus.fire(hit))
}
