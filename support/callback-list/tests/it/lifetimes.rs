//! When handlers are dropped, and what their guards and owners do.

use std::rc::Rc;

use callback_core::Subscription;
use callback_list::Which;

use crate::scene::{Scene, note, scenes};

#[test]
fn a_removed_closure_is_dropped_before_the_outermost_call_returns() {
    for mut scene in scenes() {
        let captured = Rc::new(());
        drop(scene.hub.own(captured.clone()));
        assert_eq!(Rc::strong_count(&captured), 1);
        scene.guards.push(scene.hub.own(captured.clone()));
        scene.keep(|_, scene| scene.guards.clear());
        scene.fire(1);
        assert_eq!((Rc::strong_count(&captured), scene.hub.len()), (1, 0));
    }
}

#[test]
fn the_drop_of_a_closure_may_add_remove_and_fire() {
    for mut scene in scenes() {
        let (hub, victim) = (scene.hub.clone(), scene.hub.add(note("victim")));
        let farewell = Subscription::on_drop(move || {
            drop(victim);
            hub.add(note("heir")).detach();
            assert_eq!(Scene { hub, log: vec![], guards: vec![] }.heard(1), "heir1");
        });
        drop(scene.hub.own(farewell));
        assert_eq!(scene.heard(2), "heir2");
    }
}

#[test]
fn a_long_chain_of_closures_that_own_each_other_drops_without_recursing() {
    for scene in scenes() {
        let head = (0..50_000).fold(Subscription::default(), |next, _| scene.hub.own(next));
        assert_eq!(scene.hub.len(), 50_000);
        drop(head);
        assert_eq!(scene.hub.len(), 0);
    }
}

#[test]
fn a_guard_that_outlives_its_handler_does_not_touch_the_one_in_its_place() {
    for mut scene in scenes() {
        let stale = scene.hub.once(note("spent"));
        let stale_block = (scene.heard(1), stale.block());
        ["a", "b"].into_iter().for_each(|name| scene.keep(note(name)));
        stale.set_priority(9);
        drop((stale, stale_block));
        assert_eq!(scene.heard(2), "a2 b2");
    }
}

#[test]
fn a_guard_does_not_keep_its_list_alive_and_does_nothing_afterwards() {
    for scene in scenes() {
        let captured = Rc::new(());
        let guard = scene.hub.own(captured.clone());
        let _block = guard.block();
        drop(scene);
        assert_eq!((Rc::strong_count(&captured), guard.with_priority(1).is_active()), (1, false));
    }
}

#[test]
#[cfg(feature = "std")]
fn dropping_the_last_handle_gets_past_several_drops_that_panic() {
    for scene in scenes() {
        let captured = Rc::new(());
        for _ in 0..3 {
            scene.hub.own((Subscription::on_drop(|| panic!("bomb")), captured.clone())).detach();
        }
        let panic = callback_core::unwind::catch(|| drop(scene)).unwrap_err();
        assert_eq!((panic.downcast_ref(), Rc::strong_count(&captured)), (Some(&"bomb"), 1));
    }
}

#[test]
fn clear_breaks_a_cycle_through_a_strong_handle() {
    for scene in scenes() {
        let captured = Rc::new(());
        scene.hub.own((scene.hub.clone(), captured.clone())).detach();
        scene.hub.remove_all(Which::All);
        assert_eq!(Rc::strong_count(&captured), 1);
    }
}

#[test]
fn a_bound_handler_counts_until_a_dispatch_or_sweep_finds_its_owner_gone() {
    for mut scene in scenes() {
        let [a, b, c] = ["a", "b", "c"].map(Rc::<str>::from);
        [&a, &b, &c].into_iter().for_each(|owner| scene.hub.bind(owner).detach());
        drop(a);
        assert_eq!(scene.hub.len(), 3);
        assert_eq!((scene.heard(1), scene.hub.len()), ("b c".into(), 2));
        drop(b);
        scene.hub.remove_all(Which::Orphans);
        assert_eq!(scene.hub.len(), 1);
    }
}

#[test]
fn a_bound_handler_does_not_run_if_its_owner_dies_earlier_in_the_dispatch() {
    for mut scene in scenes() {
        let owner = Rc::<str>::from("owner");
        let _bound = scene.hub.bind(&owner).with_priority(1);
        let _killer = scene.hub.once(move |_, _| drop(owner));
        assert_eq!(scene.heard(1), "");
    }
}

#[test]
fn a_guard_is_not_active_once_its_bound_owner_has_gone() {
    for (scene, count) in scenes().zip([1, 20]) {
        let owner = Rc::<str>::from("owner");
        let guards = Vec::from_iter((0..count).map(|_| scene.hub.bind(&owner)));
        assert!(guards.iter().all(Subscription::is_active));
        drop(owner);
        assert!(!guards.iter().any(Subscription::is_active));
    }
}
