#![cfg(feature = "std")]

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use carrot_signals::{Signal, SignalGroup, Subscription};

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
fn nesting_may_reach_128_but_past_that_panics_with_the_type() {
    let signal = Signal::<Echo, u32>::default();
    let weak = signal.downgrade();
    let _echo = signal.add_with(move |echo, left| {
        *left -= 1;
        if *left > 0 {
            weak.upgrade().unwrap().dispatch_with(echo, left);
        }
    });
    for _ in 0..2 {
        signal.dispatch_with(&Echo, &mut 128);
        let message = panic_of(|| signal.dispatch_with(&Echo, &mut 129));
        assert!(message.contains("runaway") && message.contains("Echo"), "{message}");
    }
}

#[test]
fn a_branching_runaway_stops_promptly_even_if_handlers_catch_the_panic() {
    let signal = Signal::<(), (u32, u32)>::default();
    let weak = signal.downgrade();
    let _fork = signal.add_with(move |(), counts| {
        counts.0 += 1;
        for _ in 0..3 {
            let again = AssertUnwindSafe(|| weak.upgrade().unwrap().dispatch_with(&(), counts));
            counts.1 += u32::from(catch_unwind(again).is_err());
        }
    });
    let mut calls_and_panics = (0, 0);
    signal.dispatch_with(&(), &mut calls_and_panics);
    assert_eq!(calls_and_panics, (128, 1));
}

#[test]
fn a_group_counts_depth_across_its_signals() {
    let group = SignalGroup::new();
    let chain: Vec<Signal<(), u32>> = (0..200).map(|_| Signal::in_group(&group)).collect();
    for pair in chain.windows(2) {
        let (next, group) = (pair[1].clone(), group.clone());
        let pass_on = move |_: &(), deepest: &mut u32| {
            *deepest = group.depth();
            next.dispatch_with(&(), deepest);
        };
        pair[0].add_with(pass_on).detach();
    }
    let mut deepest = 0;
    assert!(panic_of(|| chain[0].dispatch_with(&(), &mut deepest)).contains("runaway"));
    assert_eq!((deepest, group.depth()), (128, 0));
    chain[190].dispatch_with(&(), &mut deepest);
    assert_eq!(deepest, 9);
}
