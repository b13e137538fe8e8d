use corekit_events::{EventBus, Flow};

use crate::support::{Blow, Bus, Hit, Log, flushed, note};

fn change(by: impl Fn(&mut Blow) + 'static) -> impl Fn(&mut Blow) -> Flow {
    move |blow| {
        by(blow);
        Flow::consumed_if(blow.1 == 0)
    }
}

fn proposed(bus: &Bus, mut blow: Blow) -> (Flow, Log) {
    let mut log = Log::new();
    (bus.propose_with(&mut blow, &mut log), log)
}

#[test]
fn modifiers_run_by_priority_before_any_handler_and_can_cancel() {
    let bus = Bus::default();
    let _first = bus.subscribe_with::<Blow>(note("")).with_priority(i32::MIN);
    let _armour = bus.at(1).modify(change(|blow| blow.1 -= 4));
    let _relic = bus.modify(change(|blow| blow.1 *= 2));
    assert_eq!(proposed(&bus, Blow(1, 5)), (Flow::Continue, vec!["Blow(1, 6)".into()]));
    assert_eq!(proposed(&bus, Blow(2, 2)), (Flow::Continue, vec!["Blow(2, 4)".into()]));
    assert_eq!(proposed(&bus, Blow(1, 2)), (Flow::Consumed, vec![]));
}

#[test]
fn a_flush_proposes_and_the_target_is_read_again_for_the_handlers() {
    let bus = Bus::default();
    let _guards = [1, 2].map(|id| bus.at(id).subscribe_with::<Blow>(note("")));
    let _bodyguard = bus.at(1).modify(change(|blow| blow.0 = 2));
    bus.enqueue(Blow(1, 5)).unwrap();
    assert_eq!(flushed(&bus), ["Blow(2, 5)"]);
}

#[test]
fn after_a_redirect_the_targeted_modifiers_that_remain_are_the_new_targets() {
    for is_general in [true, false] {
        let bus = Bus::default();
        let _half = bus.at(2).modify(change(|blow| blow.1 /= 2));
        let _passed = bus.at(2).modify(change(|blow| blow.1 = 99)).with_priority(-1);
        let redirector = if is_general { (*bus).clone() } else { bus.at(1) };
        let _bodyguard = redirector.modify(change(|blow| blow.0 = 2));
        let _triple = bus.at(1).modify(change(|blow| blow.1 *= 3));
        let _log = bus.subscribe_with::<Blow>(note(""));
        assert_eq!(proposed(&bus, Blow(1, 10)).1, ["Blow(2, 5)"]);
    }
}

#[test]
fn two_mirrors_each_reflect_once_and_the_first_target_goes_on_where_it_left_off() {
    let bus = Bus::default();
    let _mirrors = [1, 2].map(|id| bus.at(id).modify(change(move |blow| blow.0 = 3 - id)));
    let _armour = [1, 2].map(|id| bus.at(id).modify(change(move |blow| blow.1 -= id as u32)));
    let _log = bus.subscribe_with::<Blow>(note(""));
    assert_eq!(proposed(&bus, Blow(1, 10)).1, ["Blow(1, 9)"]);
}

#[test]
fn a_modifier_added_a_moment_ago_applies_inside_a_handler_of_the_same_event() {
    let (bus, mut dealt) = (EventBus::<u32>::default(), 0);
    let weak = bus.downgrade();
    let _deal = bus.subscribe_with(|hit: &Hit, dealt| *dealt += hit.0);
    let _rage = bus.once_with(move |_: &Hit, dealt| {
        let bus = weak.upgrade().unwrap();
        bus.subscribe_with(|hit: &Hit, dealt| *dealt += hit.0 / 2).detach();
        bus.fire_with(&Hit(10), dealt);
        assert_eq!(*dealt, 15);
        bus.modify(|hit: &mut Hit| Flow::consumed_if(hit.0 == 10)).detach();
        bus.propose_with(&mut Hit(10), dealt);
    });
    bus.fire_with(&Hit(0), &mut dealt);
    assert_eq!(dealt, 15);
}

#[test]
#[cfg(feature = "std")]
fn firing_past_a_modifier_is_a_fault_only_while_one_applies() {
    let (bus, (faults, reported)) = (Bus::default(), std::sync::mpsc::channel());
    bus.set_fault_hook(move |fault| faults.send(fault.to_string()).unwrap());
    let (armour, _log) = (bus.at(1).modify(change(|_| {})), bus.subscribe_with::<Blow>(note("")));
    let fire = |id| (crate::support::fired(&bus, Blow(id, 1)).len(), reported.try_recv().ok());
    assert_eq!(fire(2), (1, None));
    assert!(
        matches!(fire(1), (1, Some(fault)) if fault.contains("Blow") && fault.contains("propose"))
    );
    drop(armour);
    assert_eq!(fire(1), (1, None));
}

#[test]
#[cfg(feature = "std")]
fn a_modifiers_panic_goes_on_once_the_handlers_have_run() {
    let (bus, mut log) = (Bus::default(), Log::new());
    let _guards = (bus.modify(change(|_| panic!("ouch"))), bus.subscribe_with::<Blow>(note("")));
    let propose = std::panic::AssertUnwindSafe(|| bus.propose_with(&mut Blow(1, 1), &mut log));
    assert!(std::panic::catch_unwind(propose).is_err());
    assert_eq!(log, ["Blow(1, 1)"]);
}
