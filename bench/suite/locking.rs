//! Locking, and pausing.

use corekit_locking::ServiceLocker;
use corekit_ticking::TickService;
use harness::{Case, Counter, Row};
use peers::{
    crowd::{Crowd, Shape::*},
    locking::{CHECK, TOGGLE},
    tick::{FRAME, frame_work},
};

use crate::tick::{Service, register};

pub fn rows(rows: &mut Vec<Row>) {
    Row::new("locker, is_locked", (), check).peers(&[CHECK]).add_to(rows);
    Row::new("locker, lock and unlock", (), toggle).peers(&[TOGGLE]).add_to(rows);
    Row::new("locker, hold and release", (), hold).peers(&[TOGGLE]).add_to(rows);
    Row::new("locker, lock and unlock, observed", (), observed).peers(&[TOGGLE]).add_to(rows);
    for shape in [Uniform, Shuffled] {
        let crowd = Crowd::new(10_000, shape);
        // A tick follows each change, so that deferred work counts. One of the two runs the crowd.
        Row::new(crowd.name("unlock, tick, lock, tick", "gated service"), crowd, gating)
            .target(1.0, ("5 ticks a change, and 1", |crowd| ticks(crowd, 11)))
            .add_to(rows);
    }
    let crowd = Crowd::new(1000, Uniform);
    Row::new(crowd.name("pause one, tick, resume, tick", "service"), crowd, pausing)
        .peers(&[("2 ticks", |crowd| ticks(crowd, 2))])
        .add_to(rows);
}

fn check((): ()) -> Case {
    let locker = ServiceLocker::new();
    locker.lock("menu");
    Case::new(1, (locker, Counter::default()), |(locker, seen)| seen.add(locker.is_locked().into()))
}

/// A case that counts the locker's state after `lock` and after `unlock`.
fn toggling<G>(
    work: u64,
    locker: ServiceLocker,
    lock: impl Fn(&ServiceLocker, &str) -> G + 'static,
    unlock: impl Fn(&ServiceLocker, &str, G) + 'static,
) -> Case {
    Case::new(work, (locker, "menu", Counter::default()), move |(locker, reason, seen)| {
        let guard = lock(locker, reason);
        seen.add(locker.is_locked().into());
        unlock(locker, reason, guard);
        seen.add(locker.is_locked().into());
    })
}

fn by_reason(work: u64, locker: ServiceLocker) -> Case {
    toggling(work, locker, ServiceLocker::lock, |locker, reason, _| _ = locker.unlock(reason))
}

fn toggle((): ()) -> Case {
    by_reason(1, ServiceLocker::new())
}

fn hold((): ()) -> Case {
    toggling(1, ServiceLocker::new(), ServiceLocker::hold, |_, _, hold| hold.release())
}

fn observed((): ()) -> Case {
    let (locker, heard) = (ServiceLocker::new(), Counter::default());
    locker.observe(move |_| heard.add(1)).detach();
    by_reason(3, locker)
}

fn registered(crowd: Crowd) -> (TickService, ServiceLocker) {
    let ticker = TickService::new();
    let ((), locker) = register::<Counter, true, false>(&ticker, crowd);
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

fn pausing(crowd: Crowd) -> Case {
    let others = Crowd { size: crowd.size - 1, ..crowd };
    let (ticker, _) = registered(others);
    let last = ticker.register(<Service>::default());
    Case::new(frame_work(others) + frame_work(crowd), (ticker, last), |(ticker, last)| {
        last.pause();
        ticker.tick(FRAME);
        last.resume();
        ticker.tick(FRAME);
    })
}
