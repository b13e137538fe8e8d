use alloc::vec::Vec;

use corekit_events::{Event, EventBus};

struct Damaged(i32);
impl Event for Damaged {}

pub fn run() {
    let bus = EventBus::<Vec<i32>>::default();
    let subscription = bus.subscribe_with(|event: &Damaged, heard| heard.push(event.0));
    let mut heard = Vec::new();
    assert!(bus.enqueue(Damaged(2)).is_ok());
    bus.fire_with(&Damaged(1), &mut heard);
    bus.flush_with(&mut heard);
    drop(subscription);
    bus.fire_with(&Damaged(3), &mut heard);
    assert_eq!(heard, [1, 2]);
}
