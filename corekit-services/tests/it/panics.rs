//! Failures of a scope that is disposed by being dropped.
#![cfg(feature = "std")]

use std::panic::{AssertUnwindSafe, catch_unwind, panic_any};

use corekit_services::{DisposeFailure, ServiceProvider};

use crate::support::{Log, setup};

/// Disposed in the order "bad", "worse", "good". The first two panic with their names.
fn fill(services: &ServiceProvider, log: &Log) {
    log.register(services, "good");
    for name in ["worse", "bad"] {
        services.register_tagged(name, log.probe_with(name, move || panic_any(name))).unwrap();
    }
}

fn panic_of(run: impl FnOnce()) -> Option<&'static str> {
    catch_unwind(AssertUnwindSafe(run)).err().map(|panic| *panic.downcast().unwrap())
}

#[test]
fn with_no_hook_the_rest_are_disposed_and_then_the_first_panic_goes_on() {
    let (services, log) = setup();
    fill(&services, &log);
    assert_eq!(panic_of(|| drop(services)), Some("bad"));
    assert_eq!(log.take(), ["bad", "worse", "good"]);
}

#[test]
fn nothing_is_rethrown_while_a_panic_is_unwinding() {
    for has_hook in [false, true] {
        let (services, log) = setup();
        if has_hook {
            services.set_fault_hook(DisposeFailure::rethrow);
        }
        fill(&services, &log);
        let unwind = move || {
            let _dropped = services;
            panic_any("outer");
        };
        assert_eq!(panic_of(unwind), Some("outer"));
        assert_eq!(log.take(), ["bad", "worse", "good"]);
    }
}

#[test]
fn a_parent_that_ends_with_its_failing_child_is_still_disposed() {
    let (game, log) = setup();
    let level = game.child();
    fill(&level, &log);
    game.register(log.probe_with("game", || panic_any("game"))).unwrap();
    drop(game);
    assert_eq!(panic_of(|| drop(level)), Some("bad"));
    assert_eq!(log.take(), ["bad", "worse", "good", "game"]);
}

#[test]
fn the_hook_hears_every_failure_of_a_dropped_child_but_none_that_is_returned() {
    let (game, log) = setup();
    let (level, heard) = (game.child(), log.clone());
    game.set_fault_hook(move |failure| heard.push(format!("heard {}", failure.message)));
    fill(&level, &log);
    assert_eq!(game.dispose_all().len(), 2);
    assert_eq!(log.take(), ["bad", "worse", "good"]);

    fill(&level, &log);
    drop(level);
    assert_eq!(log.take(), ["bad", "worse", "good", "heard bad", "heard worse"]);
}

#[test]
fn a_failure_gives_up_its_payload_once_and_then_its_message() {
    let (services, log) = setup();
    services.register(log.probe_with("odd", || panic_any(7_u8))).unwrap();
    let failure = services.dispose_all().remove(0);
    assert_eq!(failure.clone().into_panic().downcast_ref(), Some(&7_u8));
    assert_eq!(failure.clone().into_panic().downcast_ref(), Some(&failure.message));
    let _crosses_threads: Box<dyn std::error::Error + Send + Sync> = failure.into();
}

#[test]
fn a_panic_from_the_global_provider_as_its_thread_ends_does_not_abort() {
    struct Bomb(std::sync::mpsc::Sender<()>);
    impl corekit_services::Service for Bomb {}
    impl Drop for Bomb {
        fn drop(&mut self) {
            self.0.send(()).unwrap();
            panic!("in drop");
        }
    }

    let (sender, drops) = std::sync::mpsc::channel();
    let worker = move || ServiceProvider::global().register(Bomb(sender).into()).unwrap();
    std::thread::spawn(worker).join().unwrap();
    assert_eq!(drops.try_iter().count(), 1);
}
