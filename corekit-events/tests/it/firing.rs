use std::cell::Cell;
use std::rc::Rc;

use corekit_events::{Event, EventBus, Flow, Subscription};

use crate::support::{Bus, Heal, Hit, Log, fired, flushed, logging_bus, note, on_next_hit};

#[test]
fn an_event_reaches_only_the_handlers_of_its_type_on_its_bus() {
    let (bus, other) = (logging_bus(), Bus::default());
    assert_eq!(fired(&bus.clone(), Heal(1)), ["Heal(1)"]);
    assert!(fired(&other, Heal(1)).is_empty());
    assert_eq!((bus.subscriber_count::<Hit>(), other.subscriber_count::<Hit>()), (1, 0));
}

#[test]
fn dozens_of_event_types_are_kept_apart() {
    struct Numbered<const HIGH: usize, const LOW: usize>;
    impl<const HIGH: usize, const LOW: usize> Event for Numbered<HIGH, LOW> {}

    // Queueing is the cheapest use of a type to compile, and still gives it a place in the table.
    fn queue_twice<const HIGH: usize, const LOW: usize>(bus: &Bus) {
        bus.enqueue(Numbered::<HIGH, LOW>).unwrap();
        bus.channel().enqueue(Numbered::<HIGH, LOW>).unwrap();
    }
    fn queue_row<const HIGH: usize>(bus: &Bus) {
        macro_rules! each { ($($low:literal)*) => { $(queue_twice::<HIGH, $low>(bus);)* } }
        each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    }

    let bus = Bus::default();
    [queue_row::<0>, queue_row::<1>, queue_row::<2>].iter().for_each(|row| row(&bus));
    let _first = bus.subscribe_with(|_: &Numbered<0, 0>, log| log.push("first".into()));
    let _last = bus.subscribe_with(|_: &Numbered<2, 15>, log| log.push("last".into()));
    assert_eq!(bus.queue_len(), 96);
    assert_eq!(flushed(&bus), ["first", "first", "last", "last"]);
}

#[test]
fn a_removed_handler_is_not_called_even_by_the_fire_under_way() {
    let (bus, victim) = (Bus::default(), Rc::<Cell<Subscription>>::default());
    let guard = victim.clone();
    on_next_hit(&bus, move |bus, _| {
        drop(guard.take());
        assert_eq!(bus.subscriber_count::<Hit>(), 1);
    });
    victim.set(bus.subscribe_with::<Hit>(note("victim ")));
    let _last = bus.subscribe_with::<Hit>(note("last "));
    assert_eq!(fired(&bus, Hit(1)), ["last Hit(1)"]);
}

#[test]
fn clearing_during_a_fire_stops_every_remaining_handler() {
    let bus = logging_bus();
    on_next_hit(&bus, |bus, log| {
        bus.clear();
        bus.fire_with(&Heal(1), log);
        log.push(format!("empty: {}", bus.is_empty()));
    });
    let _last = bus.subscribe_with::<Hit>(note("last "));
    assert_eq!(fired(&bus, Hit(1)), ["Hit(1)", "empty: true"]);
}

#[test]
fn a_drop_during_clear_finds_the_handlers_of_every_type_gone() {
    let (bus, calls) = (EventBus::new(), Rc::new(Cell::new(0)));
    let handle = bus.clone();
    let farewell = Subscription::on_drop(move || handle.fire(&Heal(1)));
    bus.subscribe(move |_: &Hit| assert!(farewell.is_active())).detach();
    bus.subscribe_bound(&calls, |calls, _: &Heal| calls.set(1)).detach();
    bus.clear();
    assert_eq!(calls.get(), 0);
}

#[test]
fn a_handler_for_another_type_joins_at_once() {
    let bus = Bus::default();
    on_next_hit(&bus, |bus, log| {
        bus.subscribe_with::<Heal>(note("new ")).detach();
        bus.fire_with(&Heal(1), log);
    });
    assert_eq!(fired(&bus, Hit(1)), ["new Heal(1)"]);
}

#[test]
fn removing_by_owner_covers_every_event_type() {
    let (bus, hud, other) = (EventBus::new(), Rc::new(()), Rc::new(()));
    bus.subscribe_bound(&hud, |_, _: &Hit| {}).detach();
    bus.subscribe_bound(&hud, |_, _: &Heal| {}).detach();
    bus.subscribe_bound(&other, |_, _: &Heal| {}).detach();
    bus.remove_bound(&hud);
    assert_eq!((bus.subscriber_count::<Hit>(), bus.subscriber_count::<Heal>()), (0, 1));
}

#[test]
fn a_consumed_event_is_hidden_from_later_handlers_and_the_caller_can_tell() {
    let (bus, mut log) = (logging_bus(), Log::new());
    let _ui = bus.intercept(|hit: &Hit| Flow::consumed_if(hit.0 == 1)).with_priority(-1);
    let once = bus.once_with::<Hit>(note("once "));
    assert_eq!(bus.offer_with(&Hit(1), &mut log), Flow::Consumed);
    assert!(once.is_active());
    assert_eq!(bus.offer_with(&Hit(2), &mut log), Flow::Continue);
    assert_eq!(log, ["Hit(2)", "once Hit(2)"]);
}

#[test]
fn consuming_a_nested_event_does_not_consume_the_outer_one() {
    let (bus, mut log) = (Bus::default(), Log::new());
    on_next_hit(&bus, |bus, log| assert!(bus.offer_with(&Hit(2), log).is_consumed()));
    let _filter = bus.intercept_with(|hit: &Hit, _| Flow::consumed_if(hit.0 == 2));
    let _last = bus.subscribe_with::<Hit>(note(""));
    assert_eq!(bus.offer_with(&Hit(1), &mut log), Flow::Continue);
    assert_eq!(log, ["Hit(1)"]);
}

#[test]
fn an_event_that_nobody_hears_is_not_consumed() {
    assert_eq!(EventBus::new().offer(&Hit(1)), Flow::Continue);
}

#[test]
fn a_channel_reaches_handlers_added_later_even_after_a_clear() {
    let (bus, mut log) = (Bus::default(), Log::new());
    let hits = bus.channel::<Hit>();
    bus.clear();
    let _guard = hits.bus().subscribe_with::<Hit>(note(""));
    hits.clone().fire_with(&Hit(1), &mut log);
    hits.enqueue(Hit(2)).unwrap();
    bus.flush_with(&mut log);
    assert_eq!((hits.subscriber_count(), log), (1, vec!["Hit(1)".into(), "Hit(2)".into()]));
}

#[test]
fn a_channel_keeps_the_bus_alive_and_weak_handles_do_not() {
    let hits = EventBus::new().channel::<Hit>();
    let (weak_bus, weak_hits) = (hits.bus().downgrade(), hits.downgrade());
    assert!(weak_bus.upgrade().is_some() && weak_hits.upgrade().is_some());
    drop(hits);
    assert!(weak_bus.upgrade().is_none() && weak_hits.upgrade().is_none());
}
