#![cfg(feature = "std")]

use std::thread;

use corekit_events::{EventBus, SendError};

use crate::support::{Heal, Hit, flushed, logging_bus, on_next_hit};

#[test]
fn sent_events_follow_the_queued_ones_in_the_order_sent_across_types() {
    let bus = logging_bus();
    let sender = bus.sender(8);
    let send = move || (sender.send(Hit(1)), sender.clone().send(Heal(2)), sender.send(Hit(3)));
    assert_eq!(thread::spawn(send).join().unwrap(), (Ok(()), Ok(()), Ok(())));
    bus.enqueue(Heal(0)).unwrap();
    assert_eq!(flushed(&bus), ["Heal(0)", "Hit(1)", "Heal(2)", "Hit(3)"]);
}

#[test]
fn busy_threads_wait_for_room_and_each_stays_in_order() {
    let (bus, mut heard) = (EventBus::<Vec<u32>>::default(), Vec::new());
    let _listener = bus.subscribe_with(|hit: &Hit, heard| heard.push(hit.0));
    let shared = bus.sender(4);
    let threads = [(0, shared.clone()), (1, shared), (2, bus.sender(4))].map(|(id, sender)| {
        thread::spawn(move || (0..100).for_each(|n| sender.send(Hit(id * 100 + n)).unwrap()))
    });
    while !threads.iter().all(|thread| thread.is_finished()) {
        bus.flush_with(&mut heard);
        thread::yield_now();
    }
    bus.flush_with(&mut heard);
    heard.sort_by_key(|value| value / 100);
    assert_eq!(heard, Vec::from_iter(0..300));
}

#[test]
fn a_full_channel_hands_the_event_back_until_the_next_flush() {
    let bus = logging_bus();
    let sender = bus.sender(0);
    assert_eq!(sender.try_send(Hit(1)), Ok(()));
    assert_eq!(sender.try_send(Hit(2)), Err(SendError::Full(Hit(2))));
    assert_eq!(flushed(&bus), ["Hit(1)"]);
    assert_eq!(sender.try_send(Hit(2)), Ok(()));
}

#[test]
#[should_panic = "a sender holds at most 1048576 events"]
fn a_capacity_that_could_not_be_allocated_is_refused_with_the_limit() {
    EventBus::new().sender(usize::MAX / 64);
}

#[test]
fn sending_fails_once_the_bus_is_gone_even_for_a_thread_that_waits() {
    let bus = EventBus::new();
    let sender = bus.sender(1);
    sender.send(Hit(1)).unwrap();
    thread::scope(|scope| {
        let waiting = scope.spawn(|| sender.send(Hit(2)));
        drop(bus);
        assert_eq!(waiting.join().unwrap(), Err(SendError::Closed(Hit(2))));
    });
    let error = sender.try_send(Hit(3)).unwrap_err();
    assert!(error.to_string().ends_with("Hit` was not sent: the bus is gone"), "{error}");
}

#[test]
fn a_full_queue_loses_no_event_that_a_sender_accepted() {
    let bus = logging_bus();
    bus.set_queue_capacity(0);
    bus.sender(1).send(Hit(1)).unwrap();
    assert_eq!(flushed(&bus), ["Hit(1)"]);
}

#[test]
fn an_event_sent_during_a_flush_waits_for_the_next() {
    let bus = logging_bus();
    let sender = bus.sender(4);
    sender.send(Hit(1)).unwrap();
    on_next_hit(&bus, move |_, _| sender.try_send(Hit(2)).unwrap());
    assert_eq!([flushed(&bus), flushed(&bus)], [["Hit(1)"], ["Hit(2)"]]);
}

#[test]
fn clear_discards_what_was_sent_and_leaves_the_sender_working() {
    let (bus, mut heard) = (EventBus::<Vec<u32>>::default(), Vec::new());
    let sender = bus.sender(4);
    sender.send(Hit(1)).unwrap();
    bus.clear();
    let _listener = bus.subscribe_with(|hit: &Hit, heard| heard.push(hit.0));
    sender.send(Hit(2)).unwrap();
    bus.flush_with(&mut heard);
    assert_eq!(heard, [2]);
}

#[test]
fn flushes_that_keep_being_interrupted_push_back_on_senders() {
    let bus = EventBus::new();
    bus.set_queue_capacity(4);
    bus.set_fault_hook(corekit_events::Fault::rethrow);
    bus.subscribe(|_: &Hit| std::panic::resume_unwind(Box::new(()))).detach();
    let sender = bus.sender(8);
    for _ in 0..20 {
        while sender.try_send(Hit(1)).is_ok() {}
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| bus.flush())).is_err());
        assert!(bus.queue_len() <= 4 + 8);
    }
}

#[test]
fn sending_on_a_full_channel_from_the_bus_own_thread_hands_the_event_back() {
    let bus = corekit_events::EventBus::new();
    let sender = bus.sender(1);
    assert_eq!(
        [1, 2].map(|amount| sender.send(Hit(amount))),
        [Ok(()), Err(SendError::Full(Hit(2)))]
    );
}
