//! Order, nesting, once-handlers and blocking.

use crate::scene::{Ping, Scene, note, scenes};

#[test]
fn handlers_run_by_ascending_priority_then_in_subscription_order() {
    for mut scene in scenes() {
        scene.hub.add(note("last")).with_priority(i32::MAX).detach();
        scene.keep(note("a"));
        scene.hub.once(note("b")).detach();
        scene.hub.add(note("first")).with_priority(i32::MIN).detach();
        scene.keep(note("c"));
        assert_eq!(scene.heard(1), "first1 a1 b1 c1 last1");
    }
}

#[test]
fn the_same_function_subscribed_twice_runs_twice_and_leaves_singly() {
    for mut scene in scenes() {
        let handler = note("same");
        (0..2).for_each(|_| scene.keep(handler));
        assert_eq!(scene.heard(1), "same1 same1");
        scene.guards.pop();
        assert_eq!(scene.heard(2), "same2");
    }
}

#[test]
fn a_nested_fire_runs_at_once_and_the_outer_one_misses_and_repeats_nobody() {
    for mut scene in scenes() {
        scene.keep(note("a"));
        scene.keep(|ping, scene| (ping.0 + 1..4).take(1).for_each(|next| scene.fire(next)));
        scene.keep(note("z"));
        assert_eq!(scene.heard(1), "a1 a2 a3 z3 z2 z1");
    }
}

#[test]
fn a_handler_added_during_a_dispatch_is_called_by_a_nested_one_and_not_by_that_one() {
    for mut scene in scenes() {
        let _adder = scene.hub.once(|_, scene| {
            scene.hub.add(note("new")).with_priority(-1).detach();
            assert_eq!(scene.hub.len(), 2);
            scene.fire(2);
            scene.fire(3);
        });
        scene.keep(note("old"));
        assert_eq!(scene.heard(1), "new2 old2 new3 old3 old1");
        assert_eq!(scene.heard(4), "new4 old4");
    }
}

#[test]
fn a_handler_added_and_removed_during_a_dispatch_never_runs() {
    for mut scene in scenes() {
        scene.keep(|_, scene| scene.hub.add(note("never")).unsubscribe());
        assert_eq!([scene.heard(1), scene.heard(2)], ["", ""]);
        assert_eq!(scene.hub.len(), 1);
    }
}

#[test]
fn a_priority_changed_during_a_dispatch_applies_after_it() {
    for mut scene in scenes() {
        scene.keep(note("mover"));
        scene.hub.once(|_, scene| scene.guards[0].set_priority(0)).detach();
        scene.keep(note("other"));
        assert_eq!([scene.heard(1), scene.heard(2)], ["mover1 other1", "other2 mover2"]);
    }
}

#[test]
fn a_nested_dispatch_follows_a_priority_changed_a_moment_ago() {
    for mut scene in scenes() {
        let _mover = scene.hub.once(|_, scene| {
            scene.guards[0].set_priority(1);
            scene.fire(2);
        });
        ["a", "b"].into_iter().for_each(|name| scene.keep(note(name)));
        assert_eq!(scene.heard(1), "b2 a2 a1 b1");
    }
}

#[test]
fn a_once_handler_is_retired_before_its_call_so_it_runs_once_however_dispatches_nest() {
    for mut scene in scenes() {
        let first = scene.hub.once(|ping, scene| {
            note("first")(ping, scene);
            assert!(!scene.guards[0].is_active() && scene.hub.len() == 1);
            scene.fire(2);
        });
        scene.guards.extend([first, scene.hub.once(note("second"))]);
        assert_eq!([scene.heard(1), scene.heard(3)], ["first1 second2", ""]);
    }
}

#[test]
fn a_once_handler_may_add_a_new_one() {
    fn rearm(ping: &Ping, scene: &mut Scene) {
        note("once")(ping, scene);
        scene.hub.once(rearm).detach();
    }

    for mut scene in scenes() {
        scene.hub.once(rearm).detach();
        assert_eq!([1, 2, 3].map(|value| scene.heard(value)), ["once1", "once2", "once3"]);
    }
}

#[test]
fn blocks_are_counted_and_the_handler_keeps_its_place_and_state() {
    for mut scene in scenes() {
        let once = scene.hub.once(note("once"));
        scene.keep(note("other"));
        let [first, second] = [once.block(), once.block()];
        drop(first);
        assert_eq!((scene.heard(1), scene.hub.len()), ("other1".into(), 2));
        drop(second);
        assert_eq!(scene.heard(2), "once2 other2");
    }
}

#[test]
fn blocking_and_unblocking_act_at_once_within_a_dispatch() {
    for mut scene in scenes() {
        ["blocked", "freed"].into_iter().for_each(|name| scene.keep(note(name)));
        let block = scene.guards[1].block();
        let swap = scene.hub.once(move |_, scene| {
            drop(block);
            let block = scene.guards[0].block();
            scene.hub.own(block).detach();
        });
        swap.with_priority(-1).detach();
        assert_eq!(scene.heard(1), "freed1");
    }
}
