#![cfg(feature = "std")]

use std::any::type_name;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};

use corekit_events::{EventBus, Fault, FaultKind, Subscription};

use crate::support::{Bus, Heal, Hit, fired, flushed, logging_bus, note, on_next_hit};

type Summary = (FaultKind, &'static str, Option<String>);

/// Records faults, and then passes them to `then`.
fn watch<C>(bus: &EventBus<C>, then: fn(Fault)) -> Receiver<Summary> {
    let (faults, recorded) = channel();
    bus.set_fault_hook(move |fault| {
        faults.send((fault.kind(), fault.type_name(), fault.message().map(Into::into))).unwrap();
        then(fault);
    });
    recorded
}

fn panic_in<E>(message: &str) -> Summary {
    (FaultKind::Panic, type_name::<E>(), Some(message.into()))
}

fn all(faults: &Receiver<Summary>) -> Vec<Summary> {
    faults.try_iter().collect()
}

#[test]
fn a_panic_is_reported_with_the_event_type_and_the_others_still_run() {
    let bus = Bus::default();
    let faults = watch(&bus, drop);
    for name in ["a ", "faulty ", "b "] {
        let handler = move |hit: &Hit, log: &mut _| {
            assert!(name != "faulty ", "ouch");
            note(name)(hit, log);
        };
        bus.subscribe_with(handler).detach();
    }
    for _ in 0..2 {
        assert_eq!(fired(&bus, Hit(1)), ["a Hit(1)", "b Hit(1)"]);
        assert_eq!(all(&faults), [panic_in::<Hit>("ouch")]);
    }
}

#[test]
fn the_default_hook_prints_to_stderr_and_carries_on() {
    const IS_CHILD: &str = "COREKIT_TEST_IS_CHILD";
    if std::env::var_os(IS_CHILD).is_some() {
        let bus = logging_bus();
        let _faulty = bus.subscribe(|_: &Hit| panic!("ouch")).with_priority(-1);
        return assert_eq!(fired(&bus, Hit(1)), ["Hit(1)"]);
    }
    let mut this_test = Command::new(std::env::current_exe().unwrap());
    let child = this_test.arg("the_default_hook_prints").env(IS_CHILD, "1").output().unwrap();
    let stderr = String::from_utf8_lossy(&child.stderr);
    assert!(child.status.success() && stderr.contains("Hit` panicked: ouch"), "{stderr}");
}

#[test]
fn a_rethrown_panic_is_seen_by_each_enclosing_fire_in_turn() {
    let bus = logging_bus();
    let faults = watch(&bus, |fault| fault.rethrow());
    on_next_hit(&bus, |bus, log| bus.fire_with(&Heal(1), log));
    let _faulty = bus.once(|_: &Heal| panic!("ouch"));
    let panic = catch_unwind(AssertUnwindSafe(|| fired(&bus, Hit(1)))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"ouch"));
    assert_eq!(all(&faults), [panic_in::<Heal>("ouch"), panic_in::<Hit>("ouch")]);
    assert_eq!(fired(&bus, Hit(2)), ["Hit(2)"]);
}

#[test]
fn a_rethrown_panic_leaves_the_rest_of_a_flush_queued() {
    let bus = logging_bus();
    bus.set_fault_hook(Fault::rethrow);
    on_next_hit(&bus, |_, _| panic!("ouch"));
    (1..=2).for_each(|amount| bus.enqueue(Hit(amount)).unwrap());
    bus.enqueue(Heal(3)).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| flushed(&bus))).is_err());
    bus.enqueue(Hit(4)).unwrap();
    assert_eq!(flushed(&bus), ["Hit(2)", "Heal(3)", "Hit(4)"]);
}

#[test]
fn a_panic_in_the_drop_of_a_handler_is_a_fault_too() {
    let bus = EventBus::new();
    let faults = watch(&bus, drop);
    for _ in 0..2 {
        let bomb = Subscription::on_drop(|| panic!("bomb"));
        bus.subscribe(move |_: &Hit| assert!(bomb.is_active())).detach();
    }
    bus.clear();
    assert_eq!(all(&faults), [panic_in::<Hit>("bomb"), panic_in::<Hit>("bomb")]);
}

#[test]
fn the_hook_may_use_the_bus_and_outlasts_clear() {
    let bus = Bus::default();
    let weak = bus.downgrade();
    bus.set_fault_hook(move |_| weak.upgrade().unwrap().enqueue(Heal(0)).unwrap());
    bus.clear();
    on_next_hit(&bus, |_, _| panic!("ouch"));
    fired(&bus, Hit(1));
    assert_eq!(bus.queue_len(), 1);
}

/// Each `Hit(n)` fires two `Heal(n)`, and each of those `n` more hits. The context counts calls.
fn forking_bus() -> EventBus<u32> {
    let bus = EventBus::default();
    let (hits, heals) = (bus.channel().downgrade(), bus.channel().downgrade());
    let on_hit = move |hit: &Hit, calls: &mut u32| {
        *calls += 1;
        (0..2).for_each(|_| heals.upgrade().unwrap().fire_with(&Heal(hit.0), calls));
    };
    let on_heal = move |heal: &Heal, calls: &mut u32| {
        *calls += 1;
        (0..heal.0).for_each(|_| hits.upgrade().unwrap().fire_with(&Hit(heal.0), calls));
    };
    bus.subscribe_with(on_hit).detach();
    bus.subscribe_with(on_heal).detach();
    bus
}

#[test]
fn a_branching_runaway_is_one_fault_and_stops_promptly() {
    let bus = forking_bus();
    let faults = watch(&bus, drop);
    for _ in 0..2 {
        let mut calls = 0;
        bus.fire_with(&Hit(2), &mut calls);
        assert_eq!(calls, 128);
        assert_eq!(all(&faults), [(FaultKind::Runaway, type_name::<Hit>(), None)]);
        bus.fire_with(&Hit(0), &mut calls);
        assert_eq!(calls, 128 + 3);
    }
}

#[test]
fn a_rethrown_runaway_leaves_the_bus_usable() {
    let (bus, mut calls) = (forking_bus(), 0);
    bus.set_fault_hook(Fault::rethrow);
    assert!(catch_unwind(AssertUnwindSafe(|| bus.fire_with(&Hit(2), &mut 0))).is_err());
    bus.fire_with(&Hit(0), &mut calls);
    assert_eq!(calls, 3);
}

#[test]
fn a_runaway_in_one_queued_event_does_not_cost_the_next() {
    let (bus, mut calls) = (forking_bus(), 0);
    let faults = watch(&bus, drop);
    [2, 0].into_iter().for_each(|forks| bus.enqueue(Hit(forks)).unwrap());
    bus.flush_with(&mut calls);
    assert_eq!((calls, all(&faults).len()), (128 + 3, 1));
}

#[test]
fn a_flush_that_a_runaway_cuts_short_keeps_the_rest_queued() {
    struct Start;
    impl corekit_events::Event for Start {}

    let (bus, mut calls) = (forking_bus(), 0);
    let (_faults, handle) = (watch(&bus, drop), bus.clone());
    bus.once_with(move |_: &Start, calls| handle.flush_with(calls)).detach();
    [2, 0].into_iter().for_each(|forks| bus.enqueue(Hit(forks)).unwrap());
    bus.fire_with(&Start, &mut calls);
    assert_eq!((calls, bus.queue_len()), (127, 1));
    bus.flush_with(&mut calls);
    assert_eq!(calls, 127 + 3);
}
