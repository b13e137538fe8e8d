//! No allocation once warm, and bounded storage, on the bus and the signal alike.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use allocation_counter::measure;
use corekit_game::prelude::*;

use crate::scene::{Ping, Scene, scenes};

fn idle(_: &Ping, _: &mut Scene) {}

#[test]
fn dispatching_nesting_and_blocking_do_not_allocate() {
    for mut scene in scenes() {
        (0..100).for_each(|_| scene.keep(idle));
        scene.keep(|ping, scene| {
            let _block = scene.guards[ping.0 as usize].block();
            ping.0.checked_sub(1).into_iter().for_each(|less| scene.fire(less));
        });
        scene.hub.add(idle).with_priority(-1).detach();
        assert_eq!(measure(|| (0..20).for_each(|depth| scene.fire(depth))).count_total, 0);
    }
}

#[test]
fn unsubscribing_from_inside_a_handler_never_allocates_even_the_first_time() {
    for mut scene in scenes() {
        for _ in 0..200 {
            scene.keep(idle);
            scene.hub.once(|_, scene| drop(scene.guards.pop())).detach();
        }
        assert_eq!((measure(|| scene.fire(1)).count_total, scene.hub.len()), (0, 0));
    }
}

#[test]
fn steady_adding_and_removing_do_not_allocate() {
    for mut scene in scenes() {
        scene.keep(|_, scene| scene.hub.once(idle).with_priority(-1).detach());
        let mut guards: VecDeque<_> = (0..50).map(|_| scene.hub.add(idle)).collect();
        let mut churn = || {
            for round in 0..1000 {
                guards.pop_front();
                guards.push_back(scene.hub.add(idle).with_priority(round % 2));
                scene.fire(1);
            }
        };
        churn();
        assert_eq!(measure(churn).count_total, 0);
    }
}

#[test]
fn storage_stays_bounded_on_a_list_that_churns_and_never_fires() {
    for scene in scenes() {
        let (locker, resident) = (ServiceLocker::new(), scene.hub.add(idle));
        let used = measure(|| {
            for number in 0..30_000 {
                drop(scene.hub.add(idle).gated_by(&locker));
                drop(scene.hub.once(idle).with_priority(number));
                scene.hub.bind(&Rc::from("short-lived")).detach();
                resident.set_priority(-number);
            }
        });
        assert!(used.bytes_max < 100_000, "{used:?}");
    }
}

#[test]
fn a_locker_does_not_remember_the_lists_that_are_gone() {
    let locker = ServiceLocker::new();
    let spawn = || Signal::<()>::new().add(|()| {}).gated_by(&locker).detach();
    let used = measure(|| (0..10_000).for_each(|_| spawn()));
    assert!(used.bytes_max < 20_000, "{used:?}");
}

#[test]
fn a_warm_frame_through_every_module_does_not_allocate() {
    struct Score(Signal<u32, u32>);
    impl Service for Score {}

    let (game, locker, mut total) = (Game::<u32>::default(), ServiceLocker::new(), 0);
    let (pings, services) = (game.events().channel(), game.services().clone());
    let scored = Signal::default();
    scored.add_with(|points, total| *total += points).gated_by(&locker).detach();
    services.register(Rc::new(Score(scored))).unwrap();
    let on_ping = move |ping: &Ping, total: &mut u32| {
        services.get::<Score>().unwrap().0.dispatch_with(&ping.0, total);
    };
    game.events().subscribe_with(on_ping).gated_by(&locker).detach();
    game.ticker().register_fn(move |_| pings.enqueue(Ping(1)).unwrap()).gated_by(&locker).detach();
    let mut two_frames = || {
        game.advance_with(Duration::from_millis(16), &mut total);
        let _menu = locker.hold("menu");
        game.advance_with(Duration::from_millis(16), &mut total);
    };
    two_frames();
    assert_eq!(measure(|| (0..50).for_each(|_| two_frames())).count_total, 0);
    assert_eq!(total, 51);
}
