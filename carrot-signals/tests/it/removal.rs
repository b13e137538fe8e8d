//! A signal still calls a removed handler in the dispatches that were under way.

use std::cell::Cell;
use std::rc::Rc;

use carrot_signals::Subscription;

use crate::{Log, Logged, heard, note};

/// A signal whose first handler runs `meddle`, once, with the guard of what `add` adds after it.
fn meddled(
    add: impl FnOnce(&Logged) -> Subscription,
    meddle: impl FnOnce(&Logged, Subscription, &mut Log) + 'static,
) -> Logged {
    let (signal, victim) = (Logged::default(), Rc::<Cell<Subscription>>::default());
    let (handle, guard) = (signal.clone(), victim.clone());
    signal.once_with(move |_, log| meddle(&handle, guard.take(), log)).detach();
    victim.set(add(&signal));
    signal
}

fn victim(signal: &Logged) -> Subscription {
    signal.add_with(note("victim"))
}

#[test]
fn a_removed_handler_is_called_by_the_dispatch_under_way_and_no_later_one() {
    let signal = meddled(victim, |signal, guard, log| {
        drop(guard);
        assert_eq!(signal.listener_count(), 0);
        signal.dispatch_with(&2, log);
    });
    assert_eq!(heard(&signal, &1), ["victim 1"]);
    assert!(heard(&signal, &3).is_empty());
}

#[test]
fn clearing_during_a_dispatch_removes_each_handler_in_the_same_way() {
    let signal = meddled(victim, |signal, _guard, log| {
        signal.clear();
        signal.add_with(note("new")).detach();
        signal.dispatch_with(&2, log);
    });
    assert_eq!(heard(&signal, &1), ["new 2", "victim 1"]);
    assert_eq!(heard(&signal, &3), ["new 3"]);
}

/// Removes the victim two dispatches deep.
fn remove_in_a_nested_dispatch(add: fn(&Logged) -> Subscription) -> Log {
    let (signal, guard) = (Logged::default(), Rc::<Cell<Subscription>>::default());
    let (weak, doomed) = (signal.downgrade(), guard.clone());
    let _nester = signal.add_with(move |depth, log| match depth {
        1 => weak.upgrade().unwrap().dispatch_with(&2, log),
        _ => drop(doomed.take()),
    });
    guard.set(add(&signal));
    heard(&signal, &1)
}

#[test]
fn every_dispatch_under_way_still_calls_a_removed_handler() {
    assert_eq!(remove_in_a_nested_dispatch(victim), ["victim 2", "victim 1"]);
}

#[test]
fn a_removed_once_handler_still_runs_only_once() {
    assert_eq!(remove_in_a_nested_dispatch(|signal| signal.once_with(note("once"))), ["once 2"]);
}

#[test]
fn a_handler_that_is_blocked_and_then_removed_is_not_called() {
    let signal = meddled(victim, |_, guard, _| {
        let _block = guard.block();
        drop(guard);
    });
    assert!(heard(&signal, &1).is_empty());
}
