use allocation_counter::measure;
use corekit_events::{EventBus, Flow};

use crate::support::{Heal, Hit};

#[test]
fn warm_queueing_flushing_and_consuming_do_not_allocate() {
    let (bus, mut total) = (EventBus::<u32>::default(), 0);
    let heals = bus.channel::<Heal>();
    let _filter = bus.intercept(|hit: &Hit| Flow::consumed_if(hit.0 == 0));
    let _requeue = bus.subscribe_with(move |hit: &Hit, _| heals.enqueue(Heal(hit.0)).unwrap());
    let _sum = bus.subscribe_with(|heal: &Heal, total| *total += heal.0);
    #[cfg(feature = "std")]
    let _idle_sender = bus.sender(4);
    let mut frames = |count| {
        for _ in 0..count {
            for amount in 0..100 {
                bus.enqueue(Hit(amount % 2)).unwrap();
                bus.channel().enqueue(Heal(0)).unwrap();
            }
            bus.flush_with(&mut total);
        }
    };
    frames(2);
    assert_eq!(measure(|| frames(20)).count_total, 0);
    assert_eq!(total, 21 * 50);
}

#[test]
fn firing_a_type_that_nobody_hears_never_allocates() {
    let bus = EventBus::new();
    let used = measure(|| {
        bus.fire(&Hit(1));
        bus.flush();
        assert_eq!(bus.subscriber_count::<Hit>(), 0);
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn a_huge_capacity_takes_no_memory_until_it_is_used() {
    let bus = EventBus::new();
    let used = measure(|| {
        bus.set_queue_capacity(usize::MAX);
        bus.enqueue(Hit(1)).unwrap();
    });
    assert!(used.bytes_max < 4096, "{used:?}");
}

#[test]
#[cfg(feature = "std")]
fn senders_that_are_gone_leave_nothing_behind() {
    let bus = EventBus::new();
    let load = |files| {
        for _ in 0..files {
            bus.sender(2).send(Hit(1)).unwrap();
            bus.flush();
        }
    };
    load(2);
    assert_eq!(measure(|| load(100)).bytes_current, 0);
}
