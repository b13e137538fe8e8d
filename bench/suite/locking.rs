//! Locking.

use corekit_locking::ServiceLocker;
use corekit_ticking::TickService;
use harness::{Case, Counter, Row};
use peers::{
    crowd::{Crowd, Shape::Uniform},
    locking::TOGGLE,
    tick::{FRAME, frame_work},
};

use crate::tick::register;

pub fn rows(rows: &mut Vec<Row>) {
    Row::new("locker, lock and unlock", (), toggle).peers(&[TOGGLE]).add_to(rows);
    Row::new("locker, hold and release", (), hold).peers(&[TOGGLE]).add_to(rows);
    // A tick follows each change, so that deferred work counts. One of the two runs the crowd.
    let crowd = Crowd::new(10_000, Uniform);
    Row::new(crowd.name("unlock, tick, lock, tick", "gated service"), crowd, gating)
        .target(1.0, ("5 ticks a change, and 1", |crowd| ticks(crowd, 11)))
        .add_to(rows);
}

/// A case that counts the locker's state after `lock` and after `unlock`.
fn toggling<G>(
    lock: impl Fn(&ServiceLocker, &str) -> G + 'static,
    unlock: impl Fn(&ServiceLocker, &str, G) + 'static,
) -> Case {
    Case::new(
        1,
        (ServiceLocker::new(), "menu", Counter::default()),
        move |(locker, reason, seen)| {
            let guard = lock(locker, reason);
            seen.add(locker.is_locked().into());
            unlock(locker, reason, guard);
            seen.add(locker.is_locked().into());
        },
    )
}

fn toggle((): ()) -> Case {
    toggling(ServiceLocker::lock, |locker, reason, _| _ = locker.unlock(reason))
}

fn hold((): ()) -> Case {
    toggling(ServiceLocker::hold, |_, _, hold| hold.release())
}

fn registered(crowd: Crowd) -> (TickService, ServiceLocker) {
    let ticker = TickService::new();
    let ((), locker) = register::<Counter, false, false>(&ticker, crowd);
    (ticker, locker)
}

fn gating(crowd: Crowd) -> Case {
    Case::new(frame_work(crowd), registered(crowd.locked(100)), |(ticker, locker)| {
        locker.unlock("cutscene");
        ticker.tick(FRAME);
        locker.lock("cutscene");
        ticker.tick(FRAME);
    })
}

fn ticks(crowd: Crowd, ticks: u64) -> Case {
    Case::new(ticks * frame_work(crowd), registered(crowd).0, move |ticker| {
        (0..ticks).for_each(|_| ticker.tick(FRAME));
    })
}
