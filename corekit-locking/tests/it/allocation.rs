use allocation_counter::measure;
use corekit_locking::ServiceLocker;

#[test]
fn checks_and_reasons_seen_before_do_not_allocate() {
    let (locker, built) = (ServiceLocker::new(), format!("loading level {}", 7));
    let _observer = locker.observe(|_| {});
    let round = || {
        assert!(locker.lock("cutscene") && locker.lock(&built) && locker.is_locked());
        let _holds = [locker.hold("menu"), locker.hold("menu")];
        assert!(locker.unlock(&built));
        locker.clear();
    };
    round();
    let used = measure(|| {
        (0..100).for_each(|_| round());
        assert!(!locker.unlock("never seen"));
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn a_reason_in_steady_use_is_remembered_while_fewer_than_1024_others_pass() {
    let locker = ServiceLocker::new();
    let touch = |reason: &str| drop(locker.hold(reason));
    touch("menu");
    for batch in 0..8 {
        (0..1000).for_each(|number| touch(&format!("asset {batch} {number}")));
        assert_eq!(measure(|| touch("menu")).count_total, 0, "after batch {batch}");
    }
}

#[test]
fn reasons_that_never_recur_do_not_pile_up() {
    let locker = ServiceLocker::new();
    let used = measure(|| (0..50_000).for_each(|number| drop(locker.hold(&number.to_string()))));
    assert!(used.bytes_max < 500_000, "{used:?}");
}
