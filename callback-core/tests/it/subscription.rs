use std::cell::Cell;
use std::rc::Rc;

use callback_core::{Latch, Subscription};

fn cleanup() -> (Subscription, Rc<Cell<u32>>) {
    let calls = Rc::new(Cell::new(0));
    let counted = calls.clone();
    (Subscription::on_drop(move || counted.update(|calls| calls + 1)), calls)
}

#[test]
fn a_cleanup_runs_once_when_its_guard_is_dropped() {
    let (guard, calls) = cleanup();
    assert_eq!((guard.is_active(), calls.get()), (true, 0));
    guard.unsubscribe();
    assert_eq!(calls.get(), 1);
}

#[test]
fn a_detached_cleanup_is_dropped_uncalled() {
    let (guard, calls) = cleanup();
    guard.detach();
    assert_eq!((calls.get(), Rc::strong_count(&calls)), (0, 1));
}

#[test]
fn a_cleanup_cannot_be_blocked_or_gated() {
    let ((guard, calls), latch) = (cleanup(), Latch::default());
    latch.set_closed(true);
    let _block = guard.block();
    drop(guard.with_priority(3).gated_by(&latch));
    assert_eq!(calls.get(), 1);
}

#[test]
fn the_default_guard_guards_nothing() {
    let guard = Subscription::default().with_priority(1).gated_by(&Latch::default());
    drop(guard.block());
    assert!(!guard.is_active());
}
