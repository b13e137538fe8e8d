use std::sync::mpsc::{Receiver, channel};

use corekit_locking::{ServiceLocker, Subscription};

fn listen(locker: &ServiceLocker) -> (Subscription, Receiver<bool>) {
    let (changes, heard) = channel();
    (locker.observe(move |is_locked| changes.send(is_locked).unwrap()), heard)
}

/// Adds an observer that is given a handle to the locker.
fn react(locker: &ServiceLocker, reaction: fn(&ServiceLocker, bool)) -> Subscription {
    let weak = locker.downgrade();
    locker.observe(move |is_locked| reaction(&weak.upgrade().unwrap(), is_locked))
}

fn all<T>(heard: &Receiver<T>) -> Vec<T> {
    heard.try_iter().collect()
}

#[test]
fn observers_hear_transitions_and_not_each_reason() {
    let locker = ServiceLocker::new();
    let (_guard, heard) = listen(&locker);
    locker.lock("cutscene");
    let hold = locker.hold("menu");
    locker.unlock("cutscene");
    assert_eq!(all(&heard), [true]);
    drop(hold);
    locker.unlock("cutscene");
    locker.clear();
    assert_eq!(all(&heard), [false]);
}

#[test]
fn everyone_hears_strict_turns_when_an_observer_unlocks() {
    let locker = ServiceLocker::new();
    let before = listen(&locker);
    let _veto = react(&locker, |locker, _| locker.clear());
    let after = listen(&locker);
    assert!(locker.lock("menu") && !locker.is_locked());
    assert_eq!([all(&before.1), all(&after.1)], [[true, false]; 2]);
}

#[test]
fn a_change_that_an_observer_undoes_again_is_not_announced() {
    let locker = ServiceLocker::new();
    let _flicker = react(&locker, |locker, _| drop(locker.hold("flicker")));
    let (_guard, heard) = listen(&locker);
    drop(locker.hold("menu"));
    assert_eq!(all(&heard), [true, false]);
}

#[test]
fn an_observer_added_while_locked_first_hears_the_unlock() {
    let locker = ServiceLocker::new();
    let hold = locker.hold("menu");
    let (_guard, heard) = listen(&locker);
    drop(hold);
    assert_eq!(all(&heard), [false]);
}

#[test]
fn an_observer_that_was_blocked_still_hears_strict_turns() {
    let locker = ServiceLocker::new();
    let (guard, heard) = listen(&locker);
    let (hold, block) = (locker.hold("menu"), guard.block());
    drop((hold, block));
    drop(locker.hold("menu"));
    assert_eq!(all(&heard), [true, false]);
}

#[test]
fn clear_is_heard_and_keeps_the_observers() {
    let locker = ServiceLocker::new();
    let (_guard, heard) = listen(&locker);
    locker.lock("menu");
    locker.clear();
    locker.lock("menu");
    assert_eq!(all(&heard), [true, false, true]);
}

#[test]
fn clearing_the_observers_frees_a_locker_that_they_hold() {
    let locker = ServiceLocker::new();
    let (weak, strong) = (locker.downgrade(), locker.clone());
    locker.observe(move |_| strong.clear()).detach();
    locker.clear_observers();
    drop(locker);
    assert!(weak.upgrade().is_none());
}

#[test]
fn observers_that_undo_each_other_are_stopped_with_one_fault() {
    let (locker, (faults, reported)) = (ServiceLocker::new(), channel());
    locker.set_fault_hook(move |fault| faults.send(fault.kind()).unwrap());
    let contrarian = react(&locker, |locker, is_locked| {
        assert!(if is_locked { locker.unlock("menu") } else { locker.lock("menu") });
    });
    let (_guard, heard) = listen(&locker);
    locker.lock("menu");
    assert_eq!(all(&reported), [corekit_locking::FaultKind::Endless]);
    assert_eq!(all(&heard), [true, false].repeat(64));

    drop(contrarian);
    locker.clear();
    locker.lock("menu");
    assert_eq!(all(&heard), [true]);
}

#[cfg(feature = "std")]
mod panics {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    #[test]
    fn a_panicking_observer_is_reported_and_the_others_still_hear() {
        let (locker, (faults, reported)) = (ServiceLocker::new(), channel());
        locker.set_fault_hook(move |fault| faults.send(fault.message() == Some("ouch")).unwrap());
        let _faulty = locker.observe(|_| panic!("ouch"));
        let (_guard, heard) = listen(&locker);
        assert!(locker.lock("menu"));
        assert_eq!([all(&reported), all(&heard)], [[true]; 2]);
    }

    #[test]
    fn a_hold_that_a_rethrown_panic_interrupts_is_released_without_aborting() {
        let locker = ServiceLocker::new();
        locker.set_fault_hook(|fault| fault.rethrow());
        let _faulty = locker.observe(|_| panic!("on the way in, and on the way out"));
        assert!(catch_unwind(AssertUnwindSafe(|| locker.hold("menu"))).is_err());
        assert!(!locker.is_locked());
    }
}
