use std::rc::Rc;
use std::time::Duration;

use allocation_counter::measure;
use corekit_events::{DelayError, EventBus, Flow, Subscription};

use crate::support::{Blow, Bus, Hit, Log, flushed, note};

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn advanced(bus: &Bus, millis: u64) -> Log {
    let mut log = Log::new();
    bus.advance_with(ms(millis), &mut log);
    log
}

/// A bus that logs, and on which a blow is followed 30 ms later by one weaker.
fn poisonous() -> Bus {
    let bus = Bus::default();
    let weak = bus.downgrade();
    bus.subscribe_with::<Hit>(note("")).detach();
    bus.subscribe_with::<Blow>(note("")).detach();
    let again = move |&Blow(victim, left): &Blow| {
        if left > 1 {
            weak.upgrade().unwrap().enqueue_after(ms(30), Blow(victim, left - 1)).unwrap();
        }
    };
    bus.subscribe(again).detach();
    bus
}

#[test]
fn delayed_events_come_by_due_time_then_age_whatever_the_deltas() {
    for delta in [1, 7, 20, 140] {
        let bus = poisonous();
        let _double = bus.modify(|hit: &mut Hit| {
            hit.0 *= 2;
            Flow::Continue
        });
        bus.enqueue_after(ms(70), Hit(3)).unwrap();
        bus.enqueue_after(ms(10), Blow(1, 3)).unwrap();
        bus.enqueue_after(ms(41), Hit(2)).unwrap();
        bus.enqueue_after(ms(141), Hit(4)).unwrap();
        let log = Vec::from_iter((0..140 / delta).flat_map(|_| advanced(&bus, delta)));
        assert_eq!(log, ["Blow(1, 3)", "Blow(1, 2)", "Hit(4)", "Hit(6)", "Blow(1, 1)"]);
        assert_eq!(bus.delayed_len(), 1);
    }
}

#[test]
fn clearing_a_target_drops_its_delayed_events_and_guards_but_not_what_is_queued() {
    let (bus, (dropped, order)) = (poisonous(), std::sync::mpsc::channel());
    for (target, name) in [(1, "older"), (2, "other"), (1, "newer")] {
        let dropped = dropped.clone();
        bus.at(target).keep(Subscription::on_drop(move || dropped.send(name).unwrap()));
        bus.enqueue_after(ms(10), Blow(target, 1)).unwrap();
    }
    bus.enqueue(Blow(1, 0)).unwrap();
    bus.at(1).clear();
    assert_eq!((Vec::from_iter(order.try_iter()), bus.delayed_len()), (vec!["newer", "older"], 1));
    assert_eq!([advanced(&bus, 10), flushed(&bus)], [["Blow(2, 1)"], ["Blow(1, 0)"]]);
    drop(bus);
    assert_eq!(order.try_recv(), Ok("other"));
}

#[test]
fn a_delay_that_does_not_fit_hands_the_event_back_and_says_why() {
    let bus = Bus::default();
    bus.set_queue_capacity(1);
    let too_long = bus.enqueue_after(Duration::MAX, Hit(1)).unwrap_err();
    bus.enqueue_after(corekit_events::MAX_DELAY, Hit(2)).unwrap();
    let full = bus.enqueue_after(ms(1), Hit(3)).unwrap_err();
    assert!(matches!((&too_long, &full), (DelayError::TooLong(Hit(1)), DelayError::Full(Hit(3)))));
    assert!(too_long.to_string().contains("Hit` was not delayed: the delay is over 584 years"));
    assert!(full.to_string().contains("set_queue_capacity"));
}

#[test]
#[cfg(feature = "std")]
fn an_endless_chain_of_no_delay_is_a_fault_and_loses_nothing() {
    let (bus, (faults, reported)) = (EventBus::new(), std::sync::mpsc::channel());
    let weak = bus.downgrade();
    bus.set_fault_hook(move |fault| faults.send(fault.kind()).unwrap());
    let _again =
        bus.subscribe(move |_: &Hit| weak.upgrade().unwrap().enqueue_after(ms(0), Hit(0)).unwrap());
    bus.enqueue_after(ms(0), Hit(0)).unwrap();
    bus.advance(ms(0));
    assert_eq!(
        (reported.try_recv(), bus.delayed_len()),
        (Ok(corekit_events::FaultKind::Endless), 1)
    );
}

#[test]
fn steady_delaying_keeping_and_despawning_do_not_allocate_or_pile_up() {
    let (bus, other, mut ids) = (EventBus::<u32>::default(), EventBus::new(), 0..);
    let (resident, mut total) = (Rc::new(()), 0);
    bus.subscribe_with(|blow: &Blow, total| *total += blow.1).detach();
    let mut frames = || {
        for id in ids.by_ref().take(3000) {
            // One is delivered and never cleared, and one is cleared long before it is due.
            bus.enqueue_after(ms(50), Blow(2 * id, 1)).unwrap();
            bus.enqueue_after(ms(3_600_000), Blow(2 * id + 21, 100)).unwrap();
            let held = resident.clone();
            bus.at(2 * id).keep(other.once(move |_: &Hit| drop(held)));
            other.fire(&Hit(0));
            bus.at(2 * id + 1).clear();
            bus.advance_with(ms(10), &mut total);
        }
    };
    frames();
    assert_eq!(measure(frames).count_total, 0);
    assert_eq!((total, bus.delayed_len()), (6000 - 4, 4 + 10));
}

#[test]
fn cancelling_drops_one_type_for_one_target_and_a_clear_still_finds_the_rest() {
    let bus = poisonous();
    bus.enqueue_after(ms(10), Blow(1, 1)).unwrap();
    bus.enqueue_after(ms(10), Blow(2, 1)).unwrap();
    bus.enqueue_after(ms(50), Blow(2, 1)).unwrap();
    bus.cancel_delayed::<Blow>(1);
    bus.enqueue_after(ms(50), Hit(1)).unwrap();
    bus.cancel_delayed::<Hit>(2);
    assert_eq!(advanced(&bus, 10), ["Blow(2, 1)"]);
    bus.at(2).clear();
    assert_eq!(advanced(&bus, 100), ["Hit(1)"]);
}
