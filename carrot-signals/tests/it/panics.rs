#![cfg(feature = "std")]

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use carrot_signals::{Signal, Subscription};

use crate::{Logged, heard, note};

fn panic_of<R>(body: impl FnOnce() -> R) -> String {
    let panic = catch_unwind(AssertUnwindSafe(body)).err().expect("a panic");
    panic
        .downcast::<String>()
        .map_or_else(|it| it.downcast::<&str>().unwrap().to_string(), |it| *it)
}

#[test]
fn a_panic_reaches_the_caller_and_leaves_the_signal_whole() {
    let signal = Logged::default();
    let view = signal.view();
    let _faulty = signal.once_with(move |_, _| {
        view.add_with(note("joined")).detach();
        panic!("faulty");
    });
    let _after = signal.add_with(note("after"));
    let mut log = Vec::new();
    assert_eq!(panic_of(|| signal.dispatch_with(&1, &mut log)), "faulty");
    assert!(log.is_empty());
    assert_eq!(heard(&signal, &2), ["after 2", "joined 2"]);
}

/// Adds a handler whose `Drop` counts itself and then panics.
fn add_bomb(signal: &Signal, drops: &Rc<Cell<u32>>) -> Subscription {
    let drops = drops.clone();
    let bomb = Subscription::on_drop(move || {
        drops.update(|count| count + 1);
        panic!("bomb");
    });
    signal.add(move |()| assert!(bomb.is_active()))
}

#[test]
fn a_panicking_drop_does_not_keep_the_other_handlers_alive() {
    let (signal, drops) = (Signal::new(), Rc::default());
    (0..3).for_each(|_| add_bomb(&signal, &drops).detach());
    assert_eq!(panic_of(|| signal.clear()), "bomb");
    assert_eq!((drops.get(), signal.listener_count()), (3, 0));
}

#[test]
fn a_drop_that_panics_while_a_handler_unwinds_does_not_abort() {
    let (signal, drops) = (Signal::new(), Rc::default());
    let guard = add_bomb(&signal, &drops);
    let _faulty = signal.once(move |()| {
        drop(guard);
        panic!("handler");
    });
    assert_eq!(panic_of(|| signal.dispatch(&())), "handler");
    assert_eq!(drops.get(), 1);
}

struct Echo;

#[test]
fn nesting_may_reach_256_but_past_that_panics_with_the_type() {
    let signal = Signal::<Echo, u32>::default();
    let weak = signal.downgrade();
    let _echo = signal.add_with(move |echo, left| {
        *left -= 1;
        if *left > 0 {
            weak.upgrade().unwrap().dispatch_with(echo, left);
        }
    });
    for _ in 0..2 {
        signal.dispatch_with(&Echo, &mut 256);
        let message = panic_of(|| signal.dispatch_with(&Echo, &mut 257));
        assert!(message.contains("runaway") && message.contains("Echo"), "{message}");
    }
}

#[test]
fn a_branching_runaway_stops_promptly() {
    let (signal, mut calls) = (Signal::<(), u32>::default(), 0);
    let weak = signal.downgrade();
    let _fork = signal.add_with(move |(), calls| {
        *calls += 1;
        (0..3).for_each(|_| weak.upgrade().unwrap().dispatch_with(&(), calls));
    });
    assert!(panic_of(|| signal.dispatch_with(&(), &mut calls)).contains("runaway"));
    assert!((256..512).contains(&calls), "{calls}");
}

#[test]
fn depth_counts_across_signals_up_to_a_limit_that_can_be_set() {
    let chain: Vec<Signal> =
        (0..10).map(|number| Signal::named(format!("link {number}"))).collect();
    for pair in chain.windows(2) {
        let next = pair[1].clone();
        pair[0].add(move |()| next.dispatch(&())).detach();
    }
    carrot_signals::set_max_depth(8);
    assert!(panic_of(|| chain[0].dispatch(&())).contains("\"link 8\""));
    chain[2].dispatch(&());
}
