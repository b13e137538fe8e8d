use std::{cell::Cell, rc::Rc};

use carrot_signals_assets::{Response, SignalListener, Subscription};

use crate::level::Level;

const CAVE: &str = r#"
    (name: "a", signal: "go", group: "cave", once: true, responses: [(action: "int", with: 1)]),
    (name: "b", signal: "go", group: "cave", responses: [(action: "int", with: 2), (action: "none", delay: 1)]),
    (name: "c", signal: "go", responses: [(action: "int", with: 3)])"#;

#[test]
fn a_listeners_guard_can_be_blocked_and_only_one_made_in_code_reordered() {
    let level = Level::new(CAVE);
    let go = level.library.signal::<()>("go").unwrap();
    let pause = callback_core::GateOwner::default();
    let door = SignalListener::new("door", &go, [Response::fixed("int", 4)]).unwrap();
    let door = Subscription::from(door).gated_by(&pause);
    pause.set_closed(true);
    assert_eq!(level.go(), "3");
    pause.set_closed(false);
    door.set_priority(-1);
    assert_eq!(level.go(), "4 3");

    let authored = Subscription::from(level.library.listener("c").unwrap()).with_priority(-2);
    let block = authored.block();
    level.reload(CAVE);
    assert_eq!(level.go(), "4");
    drop(authored);
    assert_eq!(level.go(), "4 3");
    drop((block, door));
    assert_eq!(level.go(), "3");
}

#[test]
fn the_time_of_a_gated_group_stands_still() {
    let level = Level::new(
        r#"(name: "a", signal: "go", group: "cave", cooldown: 4, responses: [
            (action: "int", with: 1, delay: 1), (action: "int", with: 2, delay: 2),
            (action: "int", with: 3, delay: 3),
        ])"#,
    );
    let pause = callback_core::GateOwner::default();
    let _cave = level.library.enable_group("cave").gated_by(&pause);
    level.go();
    level.wait(500);
    for pause_for in [100, 60_000] {
        pause.set_closed(true);
        assert_eq!([level.go(), level.wait(pause_for)], ["", ""]);
        level.library.restore_with(&level.library.state().unwrap(), &mut vec![]);
        assert_eq!(level.wait(pause_for), "");
        pause.set_closed(false);
    }
    let calls = [499, 1, 999, 1, 1000].map(|millis| level.wait(millis));
    assert_eq!(calls, ["", "1", "", "2", "3"]);
    assert_eq!(level.library.listener("a").unwrap().cooldown_left().as_millis(), 1000);
}

#[test]
fn a_pause_that_a_delay_ends_is_equally_long_at_any_frame_rate() {
    for frame in [1, 100, 700, 3500] {
        let level = Level::empty();
        let pause = Rc::new(callback_core::GateOwner::default());
        let _cave = level.library.enable_group("cave").gated_by(&*pause);
        let _pause = level.library.register_action("pause", move |it| pause.set_closed(*it));
        level.reload(
            r#"(name: "a", signal: "go", group: "cave", responses: [(action: "int", with: 2, delay: 1)]),
            (name: "b", signal: "go", responses: [
                (action: "pause", with: true, delay: 0.5), (action: "pause", with: false, delay: 2.5),
                (action: "int", with: 1, delay: 2.999), (action: "int", with: 3, delay: 3.001),
            ])"#,
        );
        level.go();
        let calls = String::from_iter((0..3500 / frame).map(|_| level.wait(frame)));
        assert_eq!(calls.replace(' ', ""), "123", "{frame} ms");
    }
}

#[test]
fn a_second_guard_leaves_a_group_as_it_is_and_reset_group_starts_it_afresh() {
    let level = Level::new(CAVE);
    let first = level.library.enable_group("cave");
    assert_eq!(level.go(), "1 2 3");
    let _second = level.library.enable_group("cave");
    drop(first);
    assert_eq!([level.wait(1000), level.go()], ["()", "2 3"]);
    level.library.reset_group("cave");
    assert_eq!([level.wait(5000), level.go()], ["", "1 2 3"]);
}

#[test]
fn a_tool_switches_a_group_until_the_game_does() {
    let level = Level::new(CAVE);
    let _cave = level.library.enable_group("cave");
    level.library.set_group_enabled("cave", false);
    assert_eq!((level.go(), level.library.groups()), ("3".into(), vec![("cave".into(), false)]));
    level.library.set_group_enabled("cave", true);
    assert_eq!(level.go(), "1 2 3");
}

#[test]
fn the_guards_of_actions_and_observers_can_be_blocked_and_reordered() {
    let (level, seen) = (Level::new(CAVE), Rc::new(Cell::new(0)));
    let action = level.library.register_action_with("int", |_: &i32, log| log.push("new".into()));
    let shared = seen.clone();
    let observer = level.library.observe(move |_| shared.update(|count| count + 1));
    action.set_priority(-1);
    assert_eq!((level.go(), seen.get()), ("new 3".into(), 4));
    let _blocks = [action.block(), observer.block()];
    assert_eq!((level.go(), seen.get()), ("3".into(), 4));
}

#[test]
fn suspending_stops_the_wiring_and_loses_nothing() {
    let level = Level::new(CAVE);
    let _cave = level.library.enable_group("cave");
    let _code =
        level.library.signal::<()>("go").unwrap().add_with(|(), log| log.push("code".into()));
    assert_eq!([level.go(), level.wait(500)], ["1 2 3 code", ""]);
    level.library.set_suspended(true);
    level.reload(CAVE);
    assert_eq!([level.go(), level.wait(5000), level.emit("up")], ["code", "", ""]);
    level.library.set_suspended(false);
    assert_eq!([level.wait(499), level.wait(1), level.go()], ["", "()", "2 3 code"]);
    assert_eq!(level.library.property::<i32>("count").unwrap().get(), 0);
}
