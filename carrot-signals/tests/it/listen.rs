use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use allocation_counter::measure;
use carrot_signals::{Inbox, Property, Signal};

#[derive(Default)]
struct Wakings(AtomicU32);

impl Wake for Wakings {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

fn poll<T>(inbox: &mut Inbox<T>, waker: &Waker) -> Poll<Option<T>> {
    Pin::new(&mut inbox.next()).poll(&mut Context::from_waker(waker))
}

fn drain<T>(inbox: &mut Inbox<T>) -> Vec<T> {
    let next = || if let Poll::Ready(value) = poll(inbox, Waker::noop()) { value } else { None };
    std::iter::from_fn(next).collect()
}

#[test]
fn an_inbox_has_every_value_since_the_call_even_once_its_signal_is_gone() {
    let signal = Signal::new();
    signal.dispatch(&0);
    let mut inbox = signal.listen();
    [1, 2, 2].iter().for_each(|value| signal.dispatch(value));
    drop(signal);
    assert_eq!(
        (drain(&mut inbox), poll(&mut inbox, Waker::noop())),
        (vec![1, 2, 2], Poll::Ready(None))
    );
}

#[test]
fn an_inbox_on_a_property_has_each_change_and_no_stale_value() {
    let hp = Property::new(5);
    let weak = hp.downgrade();
    let _clamp = hp.observe(move |value| weak.upgrade().unwrap().set(100.min(*value)));
    let mut inbox = hp.listen();
    [5, 150, 7].into_iter().for_each(|value| hp.set(value));
    assert_eq!(drain(&mut inbox), [100, 7]);
}

#[test]
fn an_inbox_is_woken_by_a_value_a_clear_or_the_end_of_its_signal() {
    let endings: [fn(Signal<u8>); 3] = [|it| it.dispatch(&7), |it| it.clear(), drop];
    for (end, expected) in endings.into_iter().zip([Some(7), None, None]) {
        let (signal, wakings) = (Signal::new(), Arc::<Wakings>::default());
        let mut inbox = signal.listen();
        assert!(poll(&mut inbox, &wakings.clone().into()).is_pending());
        end(signal);
        assert_eq!(wakings.0.load(Ordering::Relaxed), 1);
        assert_eq!(poll(&mut inbox, Waker::noop()), Poll::Ready(expected));
    }
}

#[test]
fn listening_and_giving_up_leave_no_handler_or_value_and_do_not_allocate_once_warm() {
    let signal = Signal::new();
    let listen = |value| {
        let (mut kept, given_up) = (signal.listen(), signal.listen());
        signal.dispatch(&value);
        drop(given_up);
        assert_eq!(signal.listener_count(), 1);
        assert_eq!(poll(&mut kept, Waker::noop()), Poll::Ready(Some(value)));
    };
    (0..3).for_each(listen);
    assert_eq!(measure(|| (0..100).for_each(listen)).count_total, 0);
}

#[test]
fn listening_again_from_inside_a_dispatch_does_not_pile_inboxes_up() {
    let (signal, mut inbox) = (Signal::<u8, Option<Inbox<u8>>>::default(), None);
    let weak = signal.downgrade();
    let _respawn = signal.add_with(move |_, inbox| {
        inbox.take();
        *inbox = weak.upgrade().map(|signal| signal.listen());
    });
    let mut respawns = || (0..100).for_each(|_| signal.dispatch_with(&0, &mut inbox));
    respawns();
    assert_eq!(measure(respawns).count_total, 0);
}
