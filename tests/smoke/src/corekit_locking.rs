use corekit_locking::ServiceLocker;

pub fn run() {
    let locker = ServiceLocker::new();
    let hold = locker.hold("loading");
    assert!(locker.lock("cutscene"));
    drop(hold);
    assert!(locker.is_locked());
    assert!(locker.unlock("cutscene"));
    assert!(!locker.is_locked());
}
