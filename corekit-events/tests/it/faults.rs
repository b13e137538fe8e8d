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
fn the_report_hook_prints_to_stderr_and_carries_on() {
    const IS_CHILD: &str = "COREKIT_TEST_IS_CHILD";
    if std::env::var_os(IS_CHILD).is_some() {
        let bus = logging_bus();
        bus.set_fault_hook(Fault::report);
        let _faulty = bus.subscribe(|_: &Hit| panic!("ouch")).with_priority(-1);
        return assert_eq!(fired(&bus, Hit(1)), ["Hit(1)"]);
    }
    let mut this_test = Command::new(std::env::current_exe().unwrap());
    let child = this_test.arg("the_report_hook_prints").env(IS_CHILD, "1").output().unwrap();
    let stderr = String::from_utf8_lossy(&child.stderr);
    assert!(child.status.success() && stderr.contains("Hit` panicked: ouch"), "{stderr}");
}

#[test]
#[should_panic(expected = "left: 6")]
fn an_assertion_in_a_handler_fails_the_test() {
    let bus = EventBus::new();
    let _check = bus.subscribe(|hit: &Hit| assert_eq!(hit.0, 5));
    bus.fire(&Hit(6));
}

#[test]
fn the_first_panic_goes_on_from_the_outermost_fire_once_all_have_run() {
    for has_hook in [false, true] {
        let (bus, mut log) = (logging_bus(), Vec::new());
        let faults = has_hook.then(|| watch(&bus, Fault::rethrow));
        on_next_hit(&bus, |bus, log| {
            bus.fire_with(&Heal(1), log);
            log.push("outer goes on".into());
            panic!("second");
        });
        let _faulty = bus.once(|_: &Heal| panic!("first")).with_priority(-1);
        let _last = bus.once_with::<Hit>(note("last "));
        let panic =
            catch_unwind(AssertUnwindSafe(|| bus.fire_with(&Hit(1), &mut log))).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"first"));
        assert_eq!(log, ["Hit(1)", "Heal(1)", "outer goes on", "last Hit(1)"]);
        let expected = [panic_in::<Heal>("first"), panic_in::<Hit>("second")];
        assert!(faults.is_none_or(|faults| all(&faults) == expected));
        assert_eq!(fired(&bus, Hit(2)), ["Hit(2)"]);
    }
}

#[test]
fn a_panic_goes_on_from_a_flush_once_every_event_is_delivered() {
    let (bus, mut log) = (logging_bus(), Vec::new());
    on_next_hit(&bus, |_, _| panic!("ouch"));
    (1..=2).for_each(|amount| bus.enqueue(Hit(amount)).unwrap());
    bus.enqueue(Heal(3)).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| bus.flush_with(&mut log))).is_err());
    assert_eq!(log, ["Hit(1)", "Hit(2)", "Heal(3)"]);
    assert!(flushed(&bus).is_empty());
}

/// Barrel `n` sets off the next, and then scores. The context counts explosions and scores.
fn barrels(count: u32) -> ((u32, u32), Vec<Summary>) {
    let (bus, mut counts) = (EventBus::<(u32, u32)>::default(), (0, 0));
    let (faults, weak) = (watch(&bus, drop), bus.downgrade());
    let _score = bus.subscribe_with(|_: &Heal, counts| counts.1 += 1);
    let _explode = bus.subscribe_with(move |barrel: &Hit, counts| {
        let bus = weak.upgrade().unwrap();
        counts.0 += 1;
        if barrel.0 < count {
            bus.fire_with(&Hit(barrel.0 + 1), counts);
        }
        bus.fire_with(&Heal(0), counts);
    });
    bus.fire_with(&Hit(1), &mut counts);
    (counts, all(&faults))
}

#[test]
fn a_chain_of_200_runs_whole_and_a_longer_one_loses_only_its_tail_with_a_fault() {
    assert_eq!(barrels(200), ((200, 200), vec![]));
    assert_eq!(barrels(300), ((256, 255), vec![(FaultKind::Runaway, type_name::<Hit>(), None)]));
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
        assert!((256..1024).contains(&calls), "{calls}");
        assert_eq!(all(&faults), [(FaultKind::Runaway, type_name::<Hit>(), None)]);
        calls = 0;
        bus.fire_with(&Hit(0), &mut calls);
        assert_eq!(calls, 3);
    }
}

#[test]
fn a_runaway_with_no_hook_panics_and_leaves_the_bus_usable() {
    let (bus, mut calls) = (forking_bus(), 0);
    assert!(catch_unwind(AssertUnwindSafe(|| bus.fire_with(&Hit(2), &mut 0))).is_err());
    bus.fire_with(&Hit(0), &mut calls);
    assert_eq!(calls, 3);
}

#[test]
fn a_runaway_in_one_queued_event_does_not_cost_the_next() {
    let (bus, mut calls) = (forking_bus(), 0);
    let faults = watch(&bus, drop);
    [2, 0].into_iter().for_each(|forks| bus.enqueue(Hit(forks)).unwrap());
    let _last = bus.subscribe_with(|hit: &Hit, calls| *calls *= hit.0.min(1));
    bus.flush_with(&mut calls);
    assert_eq!((calls, all(&faults).len()), (0, 1));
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
    assert_eq!(bus.queue_len(), 1);
    calls = 0;
    bus.flush_with(&mut calls);
    assert_eq!(calls, 3);
}
