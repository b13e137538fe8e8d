use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Component, Debug, PartialEq)]
struct Door(u64, bool);

const COINS: &str = r#"(
    signals: [(name: "coins", payload: "int", initial: 3)],
    listeners: [(name: "purse", signal: "coins", responses: [(action: "count")])],
    emitters: [(name: "chest", signal: "coins", add: 10)],
)"#;

fn count(signals: Res<Signals>, mut log: ResMut<Log>) -> Result {
    log.0.push(format!("{} coins", signals.get::<i32>("coins")?));
    Ok(())
}

fn coin_app() -> App {
    let mut app = wired_app(COINS);
    app.add_action("count", count).add_remembered::<i32>("coins");
    app
}

#[test]
fn an_action_is_a_system_whose_commands_run_before_the_next_response() {
    fn build(In(id): In<EntityId>, mut commands: Commands) {
        commands.spawn(Door(id.0, false));
    }
    fn open(In(id): In<EntityId>, mut doors: Query<&mut Door>) {
        doors.iter_mut().filter(|it| it.0 == id.0).for_each(|mut door| door.1 = true);
    }
    let mut app = wired_app(
        r#"(signals: [(name: "plate", payload: "entity")], listeners: [(name: "a", signal: "plate",
            responses: [(action: "build", with: 1), (action: "build"), (action: "open")])])"#,
    );
    app.add_action("build", build).add_action("open", open).play(1);
    app.command(|it| it.dispatch("plate", EntityId(7)));
    let doors = Vec::from_iter(app.world_mut().query::<&Door>().iter(app.world()));
    assert_eq!(doors, [&Door(1, false), &Door(7, true)]);
}

#[test]
fn an_action_can_set_itself_off_and_keeps_its_locals() {
    fn down(In(left): In<i32>, mut calls: Local<u32>, mut log: ResMut<Log>, mut it: Commands) {
        *calls += 1;
        log.0.push(format!("{left} in call {}", *calls));
        if left > 0 {
            it.dispatch("go", left - 1);
        }
    }
    let mut app = wired_app(
        r#"(signals: [(name: "go", payload: "int")],
            listeners: [(name: "a", signal: "go", responses: [(action: "down")])])"#,
    );
    app.add_action("down", down).play(1);
    assert_eq!(
        app.command(|it| it.dispatch("go", 2)),
        ["2 in call 1", "1 in call 2", "0 in call 3"]
    );
}

#[test]
fn a_payload_of_the_games_own_reaches_actions_and_then_observers() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    enum Spell {
        Fire,
        Ice,
    }
    let mut app = wired_app(
        r#"(signals: [(name: "cast", payload: "spell")], listeners: [(name: "a", signal: "cast",
            when: [(is: Ice)], responses: [(action: "say", with: "brr")])])"#,
    );
    let hear =
        |cast: On<Heard<Spell>>, mut log: ResMut<Log>| log.0.push(format!("{:?}", cast.value));
    app.add_payload::<Spell>("spell").add_signal_observer("cast", hear).play(1);
    let log = app
        .command(|it| [Spell::Fire, Spell::Ice].into_iter().for_each(|x| it.dispatch("cast", x)));
    assert_eq!(log, ["Fire", "brr", "Ice"]);
}

#[test]
fn systems_and_actions_read_the_current_remembered_value() {
    let mut app = coin_app();
    assert_eq!(app.add_systems(Startup, count).play(1), ["3 coins"]);
    assert_eq!(app.command(|it| it.emit("chest")), ["13 coins"]);
    app.world_mut().dispatch("coins", 5);
    assert_eq!(app.play(0), ["5 coins"]);
}

#[test]
fn a_wrong_name_or_type_is_logged_with_its_caller() {
    let mut app = coin_app();
    app.play(1);
    assert_eq!(app.command(|it| it.dispatch("coin", 1)), NOTHING);
    assert_problem(&["ERROR", "signals.rs", "cannot dispatch `coin`", "coins"]);
    assert_eq!(app.command(|it| it.dispatch("coins", 1.5)), NOTHING);
    assert_problem(&["signals.rs", "int", "f64"]);
    assert_eq!(app.command(|it| it.emit("chets")), NOTHING);
    assert_problem(&["signals.rs", "cannot fire `chets`", "chest"]);
}

#[test]
fn a_read_that_fails_says_why() {
    let mut app = coin_app();
    let error = |app: &App, name| app.world().resource::<Signals>().get::<bool>(name).unwrap_err();
    assert!(error(&app, "coins").to_string().contains("have not loaded"));
    app.add_remembered::<i32>("conis").play(1);
    assert_problem(&["conis", "coins"]);
    assert!(error(&app, "coins").to_string().contains("holds `i32`, not `bool`"));
    assert!(error(&app, "gems").to_string().contains(r#"add_remembered::<bool>("gems")"#));
}

#[test]
fn an_actions_error_goes_to_the_apps_handler() {
    let mut app = wired_app(COINS);
    app.add_action("count", || -> Result { Err(BevyError::error("no purse")) }).play(1);
    app.command(|it| it.emit("chest"));
    assert_problem(&["no purse"]);
}

#[test]
fn the_librarys_log_names_the_system_that_dispatched() {
    let mut app = coin_app();
    app.play(1);
    let (sender, lines) = std::sync::mpsc::channel();
    let _log = app.world().signal_library().observe(move |it| sender.send(it.to_string()).unwrap());
    app.command(|it| it.dispatch("coins", 1));
    app.command(|it| it.emit("chest"));
    assert_eq!(lines.try_iter().filter(|line| line.contains("signals.rs")).count(), 2);
}

#[test]
fn a_label_is_redrawn_for_the_first_value_a_new_one_and_a_loaded_one() {
    let mut app = wired_app(r#"(signals: [(name: "coins", payload: "int", initial: 3)])"#);
    app.add_remembered::<i32>("coins");
    app.add_systems(Update, count.run_if(resource_changed::<Signals>));
    assert_eq!(app.play(3), ["3 coins"]);
    let state = app.world().save_state().unwrap();
    app.world_mut().dispatch("coins", 5);
    assert_eq!(app.play(3), ["5 coins"]);
    app.world_mut().restore_state(&state, &default()).unwrap();
    assert_eq!(app.play(3), ["3 coins"]);
}

#[test]
fn bevys_vector_can_be_a_payload() {
    let mut app = wired_app(
        r#"(signals: [(name: "spot", payload: "position", initial: (1, 2, 3))],
            emitters: [(name: "home", signal: "spot", value: (4, 5.5, 6))])"#,
    );
    app.add_payload::<Vec3>("position").add_remembered::<Vec3>("spot").play(1);
    app.world_mut().emit("home");
    assert_eq!(app.world().resource::<Signals>().get("spot").ok(), Some(&vec3(4.0, 5.5, 6.0)));
}
