//! Lockers gating the callbacks of the other modules.

use std::time::Duration;

use corekit_game::prelude::*;

use crate::scene::{note, scenes};

const FRAME: Duration = Duration::from_millis(10);

fn count(tick: &mut Tick<u32>) {
    *tick.context += 1;
}

fn calls(ticker: &TickService<u32>) -> u32 {
    let mut calls = 0;
    ticker.tick_with(FRAME, &mut calls);
    calls
}

#[test]
fn a_gated_handler_misses_events_for_good_even_after_detach() {
    for mut scene in scenes() {
        let cutscene = ServiceLocker::new();
        let hold = cutscene.hold("intro");
        scene.hub.add(note("gated")).gated_by(&cutscene).detach();
        scene.keep(note("free"));
        assert_eq!(scene.heard(1), "free1");
        drop(hold);
        assert_eq!(scene.heard(2), "gated2 free2");
    }
}

#[test]
fn locking_during_a_dispatch_acts_at_once() {
    for mut scene in scenes() {
        let locker = ServiceLocker::new();
        let _gated = scene.hub.add(note("gated")).gated_by(&locker).with_priority(1);
        scene.keep(move |_, _| assert!(locker.lock("now")));
        assert_eq!(scene.heard(1), "");
    }
}

#[test]
fn a_service_runs_only_when_unpaused_with_none_of_its_lockers_engaged() {
    struct Guarded(ServiceLocker);

    impl Tickable<u32> for Guarded {
        fn tick(&mut self, tick: &mut Tick<u32>) {
            count(tick);
        }

        fn locker(&self) -> Option<&dyn AsRef<Gate>> {
            Some(&self.0)
        }
    }

    let (ticker, [own, shared]) = (TickService::default(), [(); 2].map(|()| ServiceLocker::new()));
    let service = ticker.register(Guarded(own.clone())).gated_by(&shared).gated_by(&shared);
    for reasons in (0..8).rev() {
        let _own = (reasons & 1 != 0).then(|| own.hold("own"));
        let _shared = (reasons & 2 != 0).then(|| shared.hold("shared"));
        if reasons & 4 != 0 {
            service.pause()
        } else {
            service.resume()
        }
        assert_eq!(calls(&ticker), u32::from(reasons == 0), "{reasons:03b}");
    }
}

#[test]
fn locking_and_unlocking_during_a_tick_act_at_once_on_a_detached_service() {
    let (ticker, locker) = (TickService::default(), ServiceLocker::new());
    ticker.register_fn(count).gated_by(&locker).with_priority(1).detach();
    let _toggle = ticker.register_fn(move |_| assert!(locker.lock("odd") || locker.unlock("odd")));
    assert_eq!([(); 4].map(|()| calls(&ticker)), [0, 1, 0, 1]);
}

#[test]
fn gates_have_changed_by_the_time_that_observers_run() {
    let (ticker, locker) = (TickService::default(), ServiceLocker::new());
    let (handle, (seen, observed)) = (ticker.clone(), std::sync::mpsc::channel());
    let _observer =
        locker.observe(move |is_locked| seen.send((is_locked, calls(&handle))).unwrap());
    let _service = ticker.register_fn(count).gated_by(&locker);
    drop(locker.hold("menu"));
    assert_eq!(observed.try_iter().collect::<Vec<_>>(), [(true, 0), (false, 1)]);
}

#[test]
fn timers_and_intervals_stand_still_while_locked() {
    let (ticker, locker) = (TickService::default(), ServiceLocker::new());
    ticker.after(2 * FRAME, count).gated_by(&locker).detach();
    ticker.schedule_fn(Schedule::UPDATE.every(2 * FRAME), count).gated_by(&locker).detach();
    assert_eq!(calls(&ticker), 0);
    locker.lock("menu");
    assert_eq!([(); 3].map(|()| calls(&ticker)), [0; 3]);
    locker.clear();
    assert_eq!([(); 3].map(|()| calls(&ticker)), [2, 0, 1]);
}

#[test]
fn dropping_the_last_handle_of_a_locked_locker_opens_its_gates() {
    let (ticker, locker) = (TickService::default(), ServiceLocker::new());
    let (_hold, _service) = (locker.hold("menu"), ticker.register_fn(count).gated_by(&locker));
    let owner = ticker.register_fn(move |_| assert!(locker.is_locked()));
    assert_eq!(calls(&ticker), 0);
    drop(owner);
    assert_eq!(calls(&ticker), 1);
}

#[test]
fn a_gate_does_not_pass_to_the_service_that_takes_a_removed_ones_place() {
    let (ticker, locker) = (TickService::default(), ServiceLocker::new());
    drop(ticker.register_fn(count).gated_by(&locker));
    let _heir = ticker.register_fn(count);
    locker.lock("menu");
    assert_eq!(calls(&ticker), 1);
}

#[test]
#[should_panic(expected = "no callback")]
fn a_hold_cannot_be_blocked_in_silence() {
    let cutscene = ServiceLocker::new();
    let _block = Subscription::from(cutscene.hold("intro")).block();
}
