use std::cell::Cell;
use std::rc::Rc;

use callback_core::{GateOwner, Subscription};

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
fn blocking_gating_or_moving_a_cleanup_is_a_fault_that_names_the_line() {
    let misuses: [fn(Subscription); 3] = [
        |guard| drop(guard.block()),
        |guard| guard.set_priority(3),
        |guard| drop(guard.gated_by(&GateOwner::default())),
    ];
    for misuse in misuses {
        let panic = std::panic::catch_unwind(|| misuse(cleanup().0)).unwrap_err();
        let message = panic.downcast::<String>().unwrap();
        assert!(message.contains(file!()) && message.contains("no callback"), "{message}");
    }
}

#[test]
fn the_default_guard_guards_nothing() {
    let guard = Subscription::default().with_priority(1).gated_by(&GateOwner::default());
    drop(guard.block());
    assert!(!guard.is_active());
}
