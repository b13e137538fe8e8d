use std::cell::RefCell;
use std::rc::Rc;

use corekit_events::{DEFAULT_QUEUE_CAPACITY, Event, EventBus, QueueFull, Subscription};

use crate::support::{Bus, Heal, Hit, fired, flushed, logging_bus, note, on_next_hit};

#[test]
fn a_flush_delivers_in_the_order_queued_across_types_and_each_once() {
    let bus = logging_bus();
    bus.enqueue(Hit(1)).unwrap();
    bus.enqueue(Hit(2)).unwrap();
    bus.enqueue(Heal(3)).unwrap();
    bus.channel().enqueue(Hit(4)).unwrap();
    assert_eq!(bus.queue_len(), 4);
    assert_eq!(flushed(&bus), ["Hit(1)", "Hit(2)", "Heal(3)", "Hit(4)"]);
    assert_eq!((bus.queue_len(), flushed(&bus)), (0, vec![]));
}

#[test]
fn events_queued_during_a_flush_wait_for_the_next() {
    let bus = logging_bus();
    on_next_hit(&bus, |bus, _| bus.enqueue(Hit(3)).unwrap());
    (1..=2).for_each(|amount| bus.enqueue(Hit(amount)).unwrap());
    assert_eq!(flushed(&bus), ["Hit(1)", "Hit(2)"]);
    assert_eq!(flushed(&bus), ["Hit(3)"]);
}

#[test]
fn a_flush_inside_a_flush_does_nothing() {
    let bus = logging_bus();
    on_next_hit(&bus, |bus, log| log.push(format!("inner: {:?}", flushed(bus))));
    (1..=2).for_each(|amount| bus.enqueue(Hit(amount)).unwrap());
    assert_eq!(flushed(&bus), ["Hit(1)", "inner: []", "Hit(2)"]);
}

#[test]
fn a_flush_inside_a_plain_fire_delivers() {
    let bus = logging_bus();
    on_next_hit(&bus, |bus, log| bus.flush_with(log));
    bus.enqueue(Heal(2)).unwrap();
    assert_eq!(fired(&bus, Hit(1)), ["Hit(1)", "Heal(2)"]);
}

#[test]
fn a_queued_event_goes_to_the_handlers_that_there_are_at_the_flush() {
    let bus = Bus::default();
    let early = bus.subscribe_with::<Hit>(note("early "));
    bus.enqueue(Hit(1)).unwrap();
    drop(early);
    let _late = bus.subscribe_with::<Hit>(note("late "));
    assert_eq!(flushed(&bus), ["late Hit(1)"]);
}

#[test]
fn clearing_during_a_flush_drops_the_rest_and_keeps_what_is_queued_afterwards() {
    let bus = logging_bus();
    on_next_hit(&bus, |bus, _| {
        bus.clear();
        bus.subscribe_with::<Hit>(note("new ")).detach();
        bus.enqueue(Hit(9)).unwrap();
    });
    (1..=3).for_each(|amount| bus.enqueue(Hit(amount)).unwrap());
    assert_eq!(flushed(&bus), ["Hit(1)"]);
    assert_eq!(flushed(&bus), ["new Hit(9)"]);
}

#[test]
fn a_full_queue_hands_the_event_back_until_it_is_flushed() {
    let bus = logging_bus();
    bus.set_queue_capacity(2);
    bus.enqueue(Hit(1)).unwrap();
    bus.enqueue(Heal(2)).unwrap();
    let error = bus.channel().enqueue(Hit(3)).unwrap_err();
    assert!(error.to_string().contains("Hit") && error.to_string().contains("set_queue_capacity"));
    assert_eq!(flushed(&bus), ["Hit(1)", "Heal(2)"]);
    assert_eq!(bus.enqueue(error.0), Ok(()));
}

#[test]
fn the_default_capacity_is_as_stated_and_lowering_it_loses_nothing() {
    let bus = EventBus::<usize>::default();
    let _counter = bus.subscribe_with(|_: &Hit, count| *count += 1);
    let accepted = (0..100_000).take_while(|amount| bus.enqueue(Hit(*amount)).is_ok()).count();
    assert_eq!([accepted, bus.queue_capacity(), DEFAULT_QUEUE_CAPACITY], [65_536; 3]);
    bus.set_queue_capacity(0);
    let mut delivered = 0;
    bus.flush_with(&mut delivered);
    assert_eq!((delivered, bus.enqueue(Hit(7))), (accepted, Err(QueueFull(Hit(7)))));
}

#[test]
fn queueing_is_the_way_out_when_the_owner_is_borrowed() {
    let (bus, hp) = (EventBus::new(), Rc::new(RefCell::new(10)));
    let _hurt = bus.subscribe_bound(&hp, |hp, hit: &Hit| *hp.borrow_mut() -= hit.0);
    let borrowed = hp.borrow_mut();
    bus.enqueue(Hit(3)).unwrap();
    drop(borrowed);
    bus.flush();
    assert_eq!(hp.take(), 7);
}

struct Parcel<T>(T);
impl<T: 'static> Event for Parcel<T> {}

#[test]
fn a_queued_event_is_dropped_by_a_flush_a_clear_or_the_end_of_the_bus() {
    let endings: [fn(EventBus) -> Option<EventBus>; 3] = [
        |bus| Some(bus).inspect(EventBus::flush),
        |bus| Some(bus).inspect(EventBus::clear),
        |_| None,
    ];
    for end in endings {
        let (bus, payload) = (EventBus::new(), Rc::new(()));
        bus.enqueue(Parcel(payload.clone())).unwrap();
        bus.subscribe(|_: &Parcel<u8>| {}).detach();
        assert_eq!((bus.len(), bus.is_empty()), (2, false));
        let _bus = end(bus);
        assert_eq!(Rc::strong_count(&payload), 1);
    }
}

#[test]
fn the_drop_of_a_queued_event_may_use_the_queue() {
    for end in [EventBus::flush, EventBus::clear] {
        let bus = EventBus::new();
        let handle = bus.clone();
        let again = move || handle.enqueue(Parcel(Subscription::default())).unwrap();
        bus.enqueue(Parcel(Subscription::on_drop(again))).unwrap();
        end(&bus);
        assert_eq!(bus.queue_len(), 1);
        bus.flush();
        assert!(bus.is_empty());
    }
}

/// Each `Hit(n)` queues `Hit(n - 1)`, and is counted.
fn counting_down() -> corekit_events::EventBus<u32> {
    let bus = corekit_events::EventBus::default();
    let hits = bus.channel().downgrade();
    let queue_next = move |hit: &Hit, count: &mut u32| {
        *count += 1;
        hit.0.checked_sub(1).inspect(|less| hits.upgrade().unwrap().enqueue(Hit(*less)).unwrap());
    };
    bus.subscribe_with(queue_next).detach();
    bus
}

#[test]
fn flush_all_follows_a_long_chain_without_allocating() {
    let (bus, mut count) = (counting_down(), 0);
    bus.enqueue(Hit(9999)).unwrap();
    let used = allocation_counter::measure(|| bus.flush_all_with(&mut count));
    assert_eq!((count, bus.queue_len(), used.count_total), (10_000, 0, 0));
}

#[test]
#[cfg(feature = "std")]
fn an_endless_chain_is_a_fault_and_stays_queued_until_the_queue_is_cleared() {
    let (bus, (faults, reported)) = (counting_down(), std::sync::mpsc::channel());
    bus.set_fault_hook(move |fault| faults.send(fault.to_string()).unwrap());
    (0..100).for_each(|_| bus.enqueue(Hit(u32::MAX)).unwrap());
    bus.flush_all_with(&mut 0);
    let fault = reported.try_recv().unwrap();
    assert!(fault.contains("endless") && fault.contains("Hit"), "{fault}");
    assert_eq!(bus.queue_len(), 100);
    bus.clear_queue();
    assert_eq!((bus.queue_len(), bus.subscriber_count::<Hit>()), (0, 1));
}
