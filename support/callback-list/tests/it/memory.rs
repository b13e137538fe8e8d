//! No allocation once warm, and bounded storage.

use std::collections::VecDeque;
use std::rc::Rc;

use allocation_counter::measure;
use callback_core::GateOwner;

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
        scene.fire(0);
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
        let (locker, resident) = (GateOwner::default(), scene.hub.add(idle));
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
fn waves_of_like_and_unlike_handlers_come_and_go_without_allocating() {
    for (mut scene, size) in scenes().flat_map(|it| {
        [1, 3, 50, 700]
            .map(|size| (Scene { hub: it.hub.clone(), log: vec![], guards: vec![] }, size))
    }) {
        let mut wave = || {
            for number in 0..size {
                scene.keep(move |ping, _| assert!(ping.0 <= number));
                if number % 100 > 90 {
                    scene.keep(move |_, _| assert!(number > 90));
                }
            }
            scene.fire(0);
            scene.guards.clear();
        };
        (0..4).for_each(|_| wave());
        assert_eq!(measure(|| (0..4).for_each(|_| wave())).count_total, 0, "{size}");
    }
}
