use corekit_locking::{ServiceLocker, Subscription};

#[test]
fn it_stays_locked_until_every_reason_is_released() {
    let locker = ServiceLocker::new();
    assert!(!locker.is_locked());
    assert!(locker.lock("cutscene") && locker.clone().lock("loading"));
    assert!(locker.unlock("cutscene") && locker.is_locked());
    assert!(locker.unlock("loading") && !locker.is_locked());
}

#[test]
fn locking_twice_for_one_reason_counts_once() {
    let locker = ServiceLocker::new();
    assert_eq!([locker.lock("menu"), locker.lock(&String::from("menu"))], [true, false]);
    assert_eq!([locker.unlock("menu"), locker.unlock("menu")], [true, false]);
    assert!(!locker.is_locked());
}

#[test]
fn unlocking_an_unknown_reason_does_nothing() {
    let locker = ServiceLocker::new();
    locker.lock("menu");
    assert!(!locker.unlock("Menu") && !locker.unlock("") && locker.is_locked());
}

#[test]
fn each_hold_counts_on_its_own() {
    let locker = ServiceLocker::new();
    let [first, second] = [locker.hold("loading"), locker.hold("loading")];
    assert!(!locker.unlock("loading"));
    first.release();
    assert!(locker.is_locked() && second.is_active());
    drop(Subscription::from(second));
    assert!(!locker.is_locked());
}

#[test]
fn releasing_a_hold_leaves_the_lock_of_the_same_reason() {
    let locker = ServiceLocker::new();
    let hold = locker.hold("menu");
    assert!(locker.lock("menu"));
    drop(hold);
    assert!(locker.is_locked());
}

#[test]
fn clear_releases_everything_and_older_holds_become_inert() {
    let locker = ServiceLocker::new();
    let old = locker.hold("loading");
    locker.hold("detached").detach();
    locker.lock("menu");
    locker.clear();
    assert!(!locker.is_locked() && !old.is_active() && !locker.unlock("menu"));
    let _new = [(); 3].map(|()| locker.hold("loading"));
    drop(old);
    assert_eq!(locker.holders().len(), 3);
}

#[test]
fn holds_and_weak_handles_do_not_keep_the_locker_alive() {
    let locker = ServiceLocker::new();
    let (hold, weak) = (locker.hold("menu"), locker.downgrade());
    assert!(weak.upgrade().unwrap().is_locked());
    drop(locker);
    assert!(!hold.is_active() && weak.upgrade().is_none());
}

#[test]
fn holders_are_listed_oldest_first_with_reason_and_call_site() {
    let locker = ServiceLocker::new();
    locker.lock("gone");
    let (_hold, hold_line) = (locker.hold("loading"), line!());
    locker.unlock("gone");
    let (_, lock_line) = (locker.lock("cutscene"), line!());
    locker.lock("cutscene");
    let holders = locker.holders();
    let listed: Vec<_> = holders.iter().map(|it| (it.reason(), it.location().line())).collect();
    assert_eq!(listed, [("loading", hold_line), ("cutscene", lock_line)]);
    assert_eq!(holders[0].location().file(), file!());
}

#[test]
fn a_printed_reason_has_its_control_characters_escaped() {
    let locker = ServiceLocker::new();
    locker.lock("a\n\x1b[2J");
    assert!(locker.holders()[0].to_string().starts_with(r#""a\n\u{1b}[2J" at "#));
}

#[test]
fn a_flood_of_other_reasons_disturbs_no_lock_or_hold() {
    let locker = ServiceLocker::new();
    let (_, hold) = (locker.lock("menu"), locker.hold("loading"));
    (0..5000).for_each(|number| drop(locker.hold(&number.to_string())));
    assert_eq!(locker.holders()[1].reason(), "loading");
    drop(hold);
    assert!(locker.unlock("menu") && !locker.is_locked());
}
