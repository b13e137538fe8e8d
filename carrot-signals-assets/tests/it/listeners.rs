use std::{cell::RefCell, rc::Rc};

use carrot_signals_assets::{Code, Response, SignalListener, Subscription};

use crate::support::{Game, WIRING, assert_says, codes};

fn with_listeners(listeners: &str) -> String {
    WIRING.replace(r#"(name: "bar", signal: "damage", responses: [(action: "int")]),"#, listeners)
}

#[test]
fn responses_run_in_order_with_the_payload_a_fixed_value_or_nothing() {
    let game = Game::new(&with_listeners(
        r#"(name: "z", signal: "damage", responses: [(action: "int"), (action: "string", with: "hit"), (action: "none")]),
        (name: "a", signal: "damage", responses: [(action: "int", with: -1)])"#,
    ));
    assert_eq!(game.emit("spikes"), r#"25 "hit" () -1"#);
}

#[test]
fn a_listener_switches_signals_only_while_enabled() {
    let game = Game::new(WIRING);
    let bar = game.library.listener("bar").unwrap();
    let heard = || [game.dispatch("damage", 1), game.dispatch("healed", 2)];
    bar.set_signal(&game.library.signal::<i32>("healed").unwrap()).unwrap();
    assert_eq!(heard(), ["", "2"]);
    bar.set_enabled(false);
    bar.set_signal(&game.library.signal::<i32>("damage").unwrap()).unwrap();
    assert_eq!(heard(), ["", ""]);
    bar.set_enabled(true);
    bar.set_enabled(true);
    assert_eq!(heard(), ["1", ""]);

    assert_says(
        bar.set_signal(&game.library.any_signal("game_over").unwrap()).unwrap_err(),
        "not `int`",
    );
    let other = Game::new(WIRING);
    assert_says(
        bar.set_signal(&other.library.any_signal("healed").unwrap()).unwrap_err(),
        "another library",
    );
}

#[test]
fn a_listener_stopped_during_a_dispatch_does_not_respond_to_it() {
    type Stop = fn(&mut Option<SignalListener<Vec<String>>>);
    let stops: [Stop; 3] = [
        |it| *it = None,
        |it| it.as_ref().unwrap().set_enabled(false),
        |it| [false, true].into_iter().for_each(|is_on| it.as_ref().unwrap().set_enabled(is_on)),
    ];
    for stop in stops {
        let game = Game::new(WIRING);
        let (healed, door) =
            (game.library.signal::<i32>("healed").unwrap(), Rc::new(RefCell::new(None)));
        let shared = door.clone();
        let _first = healed.add(move |_| stop(&mut shared.borrow_mut()));
        door.replace(SignalListener::new("door", &healed, [Response::action("int")]).ok());
        assert_eq!(healed.listener_count(), 2);
        assert_eq!(game.dispatch("healed", 1), "");
    }
}

#[test]
fn a_listener_that_disables_itself_stops_there_and_is_warned_about() {
    let game = Game::empty();
    let responses = r#"(action: "int"), (action: "carrot.disable", with: "bar"), (action: "none")"#;
    let report = game.load(&WIRING.replace(r#"(action: "int")"#, responses)).unwrap();
    assert_eq!(codes(&report), [Code::Unreachable]);
    assert_eq!([game.emit("spikes"), game.emit("spikes")], ["25", ""]);
}

#[test]
fn a_game_object_owns_its_listener() {
    let game = Game::new(WIRING);
    let over = game.library.signal::<()>("game_over").unwrap();
    let responses = [
        Response::fixed("bool", true),
        Response::emit("spikes"),
        Response::disable("bar"),
        Response::emit("spikes"),
        Response::enable("bar"),
    ];
    let scene: Vec<Subscription> =
        vec![SignalListener::new("door", &over, responses).unwrap().into()];
    game.load(WIRING).unwrap();
    [false, true].into_iter().for_each(|is_playing| game.library.set_playing(is_playing));
    assert_eq!([(); 2].map(|()| game.dispatch("game_over", ())), ["true 25"; 2]);
    drop(scene);
    assert_eq!((over.listener_count(), game.library.listeners().len()), (0, 1));

    for (response, reason) in [
        (Response::action("int"), "is `int`, not `none`"),
        (Response::fixed("int", 0.5), "is `int`"),
        (Response::emit("spike"), "did you mean `spikes`"),
    ] {
        assert_says(SignalListener::new("door", &over, [response]).unwrap_err(), reason);
    }
}

#[test]
fn a_group_is_on_while_any_guard_lives_and_starts_afresh() {
    let game = Game::new(&WIRING.replace("responses:", r#"group: "cave", responses:"#));
    assert_eq!(game.emit("spikes"), "");
    let [first, second] = [(); 2].map(|()| game.library.enable_group("cave"));
    drop(first);
    assert_eq!(game.emit("spikes"), "25");
    drop(second);
    assert_eq!(game.emit("spikes"), "");

    let cave = game.library.enable_group("cave");
    game.library.listener("bar").unwrap().set_enabled(false);
    drop(cave);
    let _cave = game.library.enable_group("cave");
    assert_eq!(game.emit("spikes"), "25");
}

#[test]
fn a_group_follows_reloads() {
    let grouped = |group| WIRING.replace("responses:", &format!("group: {group:?}, responses:"));
    let game = Game::new(&grouped("cave"));
    let cave = game.library.enable_group("cave");
    game.load(&grouped("town")).unwrap();
    assert_eq!(game.emit("spikes"), "");
    let _town = game.library.enable_group("town");
    drop(cave);
    assert_eq!(game.emit("spikes"), "25");
    assert!(game.load("").unwrap().is_empty(), "a group does not count as the game's handle");
}

#[test]
fn an_action_may_come_late_overlap_and_go() {
    let game = Game::empty();
    let report = game.load(&WIRING.replace(r#""int")]"#, r#""late", with: 3)]"#)).unwrap();
    assert_eq!((codes(&report), game.emit("spikes")), (vec![Code::UnknownAction], String::new()));

    let register = |mark| {
        game.library
            .register_action_with("late", move |it: &u8, log| log.push(format!("{mark}{it}")))
    };
    let (old, new) = (register('a'), register('b'));
    assert_eq!(game.emit("spikes"), "a3 b3");
    drop(old);
    assert_eq!(game.emit("spikes"), "b3");
    drop(new);

    let mistyped = game.library.register_action("late", |_: &String| unreachable!());
    assert_eq!(game.emit("spikes"), "");
    assert_eq!(codes(&game.library.check_documents(&game.library.documents())), [Code::WrongType]);
    drop(mistyped);
    let _retyped =
        game.library.register_action_with("late", |it: &f32, log| log.push(format!("{it:?}")));
    assert_eq!(game.emit("spikes"), "3.0");
}

#[test]
#[should_panic = "the action `int` already takes `i32`, not `bool`"]
fn one_action_cannot_take_two_types() {
    Game::empty().library.register_action("int", |_: &bool| {}).detach();
}

#[test]
fn a_listener_that_ignores_its_payload_can_move_to_any_signal() {
    let ignoring =
        WIRING.replace(r#"(action: "int")"#, r#"(action: "int", with: 1), (action: "none")"#);
    let game = Game::new(&ignoring);
    let bar = game.library.listener("bar").unwrap();
    bar.set_signal(&game.library.any_signal("game_over").unwrap()).unwrap();
    game.load(&ignoring).unwrap();
    assert_eq!([game.dispatch("game_over", ()), game.emit("spikes")], ["1 ()", ""]);
    game.load(WIRING).unwrap();
    assert_eq!([game.dispatch("game_over", ()), game.emit("spikes")], ["", "25"]);

    game.load(&ignoring.replace("responses:", "when: [(above: 0)], responses:")).unwrap();
    bar.set_signal(&game.library.any_signal("game_over").unwrap()).unwrap_err();
}

#[test]
fn an_action_that_removes_itself_is_not_called_again_and_is_dropped() {
    let (game, guard) = (Game::empty(), Rc::new(RefCell::new(Subscription::default())));
    let shared = guard.clone();
    let tick = game.library.create_signal::<i32>("tick", "").unwrap();
    let again = tick.clone();
    drop(guard.replace(game.library.register_action_with("brief", move |it: &i32, log| {
        log.push(it.to_string());
        drop(shared.take());
        again.dispatch_with(&2, log);
    })));
    let responses = r#"(action: "brief"), (action: "brief", with: 3), (action: "int")"#;
    game.load(&format!(r#"(listeners: [(name: "a", signal: "tick", responses: [{responses}])])"#))
        .unwrap();
    assert_eq!((game.dispatch("tick", 1), Rc::strong_count(&guard)), ("1 2 1".into(), 1));
}

#[test]
fn listeners_keep_the_files_order_however_they_are_switched() {
    let listener = |n, terms| {
        format!(
            r#"(name: "{n}", signal: "healed", {terms} responses: [(action: "int", with: {n})]),"#
        )
    };
    let [first, second, third] =
        [listener(1, r#"group: "g","#), listener(2, "enabled: false,"), listener(3, "")];
    let game = Game::new(&with_listeners(&format!("{first}{second}{third}")));
    let healed = game.library.signal::<i32>("healed").unwrap();
    let _code = healed.add_with(|_, log| log.push("code".into()));
    let assert_in_order = || assert_eq!(game.dispatch("healed", 0), "1 2 3 code");
    let two = game.library.listener("2").unwrap();
    two.set_enabled(true);
    let _group = game.library.enable_group("g");
    assert_in_order();
    game.library.restore_with(&game.library.state().unwrap(), &mut vec![]);
    assert_in_order();
    [false, true].into_iter().for_each(|is_enabled| two.set_enabled(is_enabled));
    assert_in_order();
    for signal in ["damage", "healed"] {
        two.set_signal(&game.library.any_signal(signal).unwrap()).unwrap();
    }
    assert_in_order();
    for cut_and_pasted in ["", &first] {
        game.load(&with_listeners(&format!("{cut_and_pasted}{second}{third}"))).unwrap();
    }
    assert_in_order();
    assert_eq!(healed.signal().listener_count(), 2);
}

#[test]
fn a_listener_that_is_switched_on_during_a_dispatch_misses_it() {
    let game = Game::new(&with_listeners(
        r#"(name: "a", signal: "healed", when: [(is: 2)], responses: [
            (action: "carrot.enable", with: "off"), (action: "carrot.enable", with: "spent"),
        ]),
        (name: "off", signal: "healed", enabled: false, responses: [(action: "int")]),
        (name: "spent", signal: "healed", once: true, responses: [(action: "none")])"#,
    ));
    assert_eq!([1, 2, 3].map(|it| game.dispatch("healed", it)), ["()", "", "3 ()"]);
}
