use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use allocation_counter::measure;
use carrot_signals::Signal;

#[derive(Default)]
struct Wakings(AtomicU32);

impl Wake for Wakings {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

fn poll<F: Future + Unpin>(future: &mut F, waker: &Waker) -> Poll<F::Output> {
    Pin::new(future).poll(&mut Context::from_waker(waker))
}

#[test]
fn next_listens_from_the_call_and_keeps_the_first_value() {
    let signal = Signal::new();
    signal.dispatch(&0);
    let mut next = signal.next();
    [1, 2].iter().for_each(|value| signal.dispatch(value));
    assert_eq!(
        (poll(&mut next, Waker::noop()), signal.listener_count()),
        (Poll::Ready(Some(1)), 0)
    );
}

#[test]
fn next_is_woken_by_a_value_a_clear_or_the_end_of_its_signal() {
    let endings: [fn(Signal<u8>); 3] = [|it| it.dispatch(&7), |it| it.clear(), drop];
    for (end, expected) in endings.into_iter().zip([Some(7), None, None]) {
        let (signal, wakings) = (Signal::new(), Arc::<Wakings>::default());
        let mut next = signal.next();
        assert!(poll(&mut next, &wakings.clone().into()).is_pending());
        end(signal);
        assert_eq!(wakings.0.load(Ordering::Relaxed), 1);
        assert_eq!(poll(&mut next, Waker::noop()), Poll::Ready(expected));
    }
}

#[test]
fn waiting_and_giving_up_leave_no_handler_and_do_not_allocate_once_warm() {
    let signal = Signal::new();
    let wait = || {
        let (mut kept, given_up) = (signal.next(), signal.next());
        drop(given_up);
        assert_eq!(signal.listener_count(), 1);
        signal.dispatch(&1);
        assert_eq!(poll(&mut kept, Waker::noop()), Poll::Ready(Some(1)));
    };
    (0..3).for_each(|_| wait());
    assert_eq!(measure(|| (0..100).for_each(|_| wait())).count_total, 0);
}
