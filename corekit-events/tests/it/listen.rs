#![cfg(feature = "std")]

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use corekit_events::{Event, EventBus, FaultKind};

#[derive(Clone, Debug, PartialEq)]
struct Died(u64);

impl Event for Died {}

#[test]
fn an_inbox_holds_as_many_as_the_queue_and_one_more_is_a_fault() {
    let (bus, (faults, reported)) = (EventBus::new(), std::sync::mpsc::channel());
    bus.set_fault_hook(move |fault| faults.send((fault.kind(), fault.to_string())).unwrap());
    bus.set_queue_capacity(5);
    let mut deaths = bus.listen::<Died>();
    (0..5).for_each(|id| bus.fire(&Died(id)));
    assert!(reported.try_recv().is_err());
    bus.fire(&Died(5));
    assert!(
        matches!(reported.try_recv(), Ok((FaultKind::Overflow, text)) if text.contains("Died"))
    );
    let mut poll = || Pin::new(&mut deaths.next()).poll(&mut Context::from_waker(Waker::noop()));
    (0..5).for_each(|id| assert_eq!(poll(), Poll::Ready(Some(Died(id)))));
    assert_eq!(poll(), Poll::Pending);
}
