use std::{cell::Cell, rc::Rc};

use carrot_signals_assets::{Response, SignalListener, Subscription};

use crate::level::Level;

const CAVE: &str = r#"
    (name: "a", signal: "go", group: "cave", once: true, responses: [(action: "int", with: 1)]),
    (name: "b", signal: "go", group: "cave", responses: [(action: "int", with: 2), (action: "none", delay: 1)]),
    (name: "c", signal: "go", responses: [(action: "int", with: 3)])"#;

#[test]
fn a_listeners_guard_can_be_gated_blocked_and_reordered() {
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
    assert_eq!(level.go(), "3 4");
    drop((block, door));
    assert_eq!(level.go(), "3");
}

#[test]
fn a_groups_guard_works_on_all_its_listeners_and_holds_back_their_delays() {
    let level = Level::new(CAVE);
    let cave = level.library.enable_group("cave").with_priority(-1);
    let block = cave.block();
    assert_eq!(level.go(), "3");
    drop(block);
    assert_eq!(level.go(), "1 2 3");
    let block = cave.block();
    assert_eq!(level.wait(5000), "");
    drop(block);
    assert_eq!(level.wait(0), "()");
}

#[test]
fn enabling_a_group_again_starts_it_afresh() {
    let level = Level::new(CAVE);
    let mut cave = level.library.enable_group("cave");
    assert_eq!([level.go(), level.go()], ["3 1 2", "3 2"]);
    assert!(cave.is_active());
    cave = level.library.enable_group("cave");
    assert_eq!([level.wait(5000), level.go()], ["", "3 1 2"]);
    drop(cave);
    assert_eq!(level.library.signal::<()>("go").unwrap().signal().listener_count(), 1);
}

#[test]
fn a_tool_switches_a_group_until_the_game_does() {
    let level = Level::new(CAVE);
    let _cave = level.library.enable_group("cave");
    level.library.set_group_enabled("cave", false);
    assert_eq!((level.go(), level.library.groups()), ("3".into(), vec![("cave".into(), false)]));
    level.library.set_group_enabled("cave", true);
    assert_eq!(level.go(), "3 1 2");
}

#[test]
fn the_guards_of_actions_and_observers_can_be_blocked_and_reordered() {
    let (level, seen) = (Level::new(CAVE), Rc::new(Cell::new(0)));
    let action = level.library.register_action_with("int", |_: &i32, log| log.push("new".into()));
    let shared = seen.clone();
    let observer = level.library.observe(move |_| shared.update(|count| count + 1));
    action.set_priority(-1);
    assert_eq!((level.go(), seen.get()), ("new 3".into(), 2));
    let _blocks = [action.block(), observer.block()];
    assert_eq!((level.go(), seen.get()), ("3".into(), 2));
}

#[test]
fn suspending_stops_the_wiring_and_loses_nothing() {
    let level = Level::new(CAVE);
    let _cave = level.library.enable_group("cave");
    let _code =
        level.library.signal::<()>("go").unwrap().add_with(|(), log| log.push("code".into()));
    assert_eq!([level.go(), level.wait(500)], ["3 1 2 code", ""]);
    level.library.set_suspended(true);
    level.reload(CAVE);
    assert_eq!([level.go(), level.wait(5000), level.emit("up")], ["code", "", ""]);
    level.library.set_suspended(false);
    assert_eq!([level.wait(499), level.wait(1), level.go()], ["", "()", "3 2 code"]);
    assert_eq!(level.library.property::<i32>("count").unwrap().get(), 0);
}
