use carrot_signals_assets::{Code, Origin, Response, SignalListener, Subscription};

use crate::support::{Game, WIRING, assert_says, codes, logged};

#[test]
fn handles_and_subscribers_survive_and_keep_their_order() {
    let game = Game::new(WIRING);
    let (damage, spikes) =
        (game.library.signal::<i32>("damage").unwrap(), game.library.emitter("spikes").unwrap());
    let _code = damage.add_with(|_, log| log.push("code".into()));
    game.load(&WIRING.replace("25", "30").replace("Hit points", "Lives")).unwrap();
    assert_eq!(logged(|log| spikes.dispatch_with(log)), "30 code");
    assert_eq!((&*damage.description(), damage.listener_count()), ("Lives lost", 2));
}

#[test]
fn listeners_respond_in_the_files_order_after_any_reload() {
    let game = Game::empty();
    for order in ["1 2 3", "3 1 2", "3 4 1 2", "2 1", "1 2 3"] {
        let listener =
            |n| format!(r#"(name: "{n}", signal: "s", responses: [(action: "int", with: {n})]),"#);
        let listeners: String = order.split(' ').map(listener).collect();
        game.load(&format!(r#"(signals: [(name: "s")], listeners: [{listeners}])"#)).unwrap();
        assert_eq!(game.dispatch("s", ()), order);
    }
}

#[test]
fn a_bad_edit_changes_nothing() {
    let game = Game::new(WIRING);
    let bad = WIRING.replace("25", "true").replace("healed", "mended");
    assert_eq!(codes(&game.load(&bad).unwrap_err()), [Code::WrongType]);
    assert_eq!((game.emit("spikes"), game.library.is_current()), ("25".into(), false));
    assert!(game.library.any_signal("mended").is_none());
}

#[test]
fn what_the_game_switched_stays_until_the_file_changes_that_field() {
    let game = Game::new(WIRING);
    let bar = game.library.listener("bar").unwrap();
    bar.set_enabled(false);
    bar.set_signal(&game.library.any_signal("healed").unwrap()).unwrap();
    game.load(&WIRING.replace("25", "1")).unwrap();
    assert_eq!((bar.is_enabled(), bar.signal().name()), (false, "healed"));

    game.load(&WIRING.replace("responses:", "enabled: false, responses:")).unwrap();
    game.load(&WIRING.replace("damage", "hurt")).unwrap();
    assert_eq!((bar.is_enabled(), bar.signal().name()), (true, "hurt"));
}

#[test]
fn a_signal_held_in_any_way_is_reported_when_it_vanishes_and_cannot_be_retyped() {
    type Hold = fn(&Game) -> Box<dyn std::any::Any>;
    let holds: [Hold; 4] = [
        |game| Box::new(game.library.signal::<i32>("healed").unwrap()),
        |game| Box::new(game.library.signal::<i32>("healed").unwrap().view()),
        |game| Box::new(game.library.signal::<i32>("healed").unwrap().add(|_| {})),
        |game| {
            Box::new(
                game.library
                    .listener("bar")
                    .unwrap()
                    .set_signal(&game.library.any_signal("healed").unwrap()),
            )
        },
    ];
    for hold in holds {
        let game = Game::new(WIRING);
        let _held = hold(&game);
        let retyped = WIRING.replace(r#""healed", payload: "int""#, r#""healed""#);
        assert_eq!(codes(&game.load(&retyped).unwrap_err()), [Code::Retyped]);
        assert_says(
            game.load(&WIRING.replace("healed", "mended")).unwrap(),
            "holds the signal `healed`",
        );
        assert_eq!(codes(&game.load(&retyped).unwrap_err()), [Code::Retyped]);
    }
}

#[test]
fn what_nobody_holds_can_vanish_or_be_retyped() {
    let game = Game::new(WIRING);
    let _observer = game.library.observe(|_| {});
    assert!(game.load(&WIRING.replace("\"int\"", "\"float\"")).unwrap().is_empty());
    assert_eq!(game.emit("spikes"), "25.0");
    assert!(game.load("").unwrap().is_empty() && game.library.signals().is_empty());
}

#[test]
fn held_assets_sleep_while_the_files_lack_them() {
    let game = Game::new(WIRING);
    let damage = game.library.signal::<i32>("damage").unwrap();
    let _code = damage.add_with(|_, log| log.push("code".into()));
    let (bar, spikes) =
        (game.library.listener("bar").unwrap(), game.library.emitter("spikes").unwrap());
    for _ in 0..2 {
        assert_eq!(codes(&game.load("").unwrap()), [Code::Missing; 3]);
    }
    bar.set_enabled(true);
    assert_eq!((damage.origin(), bar.is_connected()), (Origin::Missing, false));
    assert_eq!(
        (logged(|log| spikes.dispatch_with(log)), game.dispatch("damage", 1)),
        ("".into(), "code".into())
    );

    assert!(game.load(WIRING).unwrap().is_empty());
    assert_eq!((damage.origin(), bar.is_connected()), (Origin::Files, true));
    assert_eq!(logged(|log| spikes.dispatch_with(log)), "25 code");
}

#[test]
fn a_reserved_signal_works_once_broken_files_are_mended() {
    let game = Game::empty();
    game.load("(signals: [").unwrap_err();
    let damage = game.library.reserve_signal::<i32>("damage").unwrap();
    game.load(WIRING).unwrap();
    assert_eq!(logged(|log| damage.dispatch_with(&4, log)), "4");
}

#[test]
fn an_action_can_reload_the_library_that_calls_it() {
    let game = Game::empty();
    let library = game.library.downgrade();
    let _reload = game.library.register_action("reload", move |()| {
        library.upgrade().unwrap().load_strs([("a", WIRING.replace("bar", "new"))]).unwrap();
    });
    game.load(&WIRING.replace(r#"[(action"#, r#"[(action: "reload"), (action"#)).unwrap();
    assert_eq!([game.emit("spikes"), game.emit("spikes")], ["", "25"]);
}

#[test]
fn reloads_and_detached_listeners_leave_no_memory_behind() {
    let game = Game::new(WIRING);
    let misspell = |from: usize| {
        for n in from..from + 100 {
            game.load(&WIRING.replace(r#"action: "int"#, &format!(r#"action: "x{n}"#))).unwrap();
        }
    };
    misspell(100);
    let growth = allocation_counter::measure(|| misspell(200)).bytes_current;
    assert!(growth < 1000, "{growth} bytes");

    let whole_life = allocation_counter::measure(|| {
        let game = Game::new(WIRING);
        let healed = game.library.any_signal("healed").unwrap();
        let door = SignalListener::new("door", &healed, [Response::action("int")]).unwrap();
        Subscription::from(door).detach();
        assert_eq!(game.dispatch("healed", 1), "1");
    });
    assert_eq!(whole_life.bytes_current, 0);
}

#[test]
fn a_reload_keeps_the_listeners_ahead_of_the_games_handlers() {
    let file = |order: &str| {
        let listener = |name: &str| {
            let group = if name.starts_with('g') { r#"group: "g","# } else { "" };
            let response = format!(r#"(action: "string", with: "{name}")"#);
            format!(r#"(name: "{name}", signal: "s", {group} responses: [{response}]),"#)
        };
        let listeners: String = order.split_whitespace().map(listener).collect();
        format!(r#"(signals: [(name: "s")], listeners: [{listeners}])"#)
    };
    for first in ["a b g1", "g1"] {
        let game = Game::new(&file(first));
        let signal = game.library.signal::<()>("s").unwrap();
        let code = |name: &'static str| signal.add_with(move |(), log| log.push(name.into()));
        let _guards = [code("CODE"), game.library.enable_group("g"), code("LAST")];
        for (order, expected) in [
            ("n a b g1", "n a b g1 CODE LAST"),
            ("g2 b g1 a z", "g2 b g1 a z CODE LAST"),
            ("", "CODE LAST"),
            ("g3 x", "g3 x CODE LAST"),
        ] {
            game.load(&file(order)).unwrap();
            assert_eq!(game.dispatch("s", ()).replace('"', ""), expected);
            assert_eq!(signal.listener_count(), expected.split(' ').count());
        }
    }
}

#[test]
fn a_signal_that_the_game_looks_up_each_time_is_safe_until_it_unloads() {
    let game = Game::new(WIRING);
    game.dispatch("healed", 1);
    let retyped = WIRING.replace(r#""healed", payload: "int""#, r#""healed""#);
    assert_eq!(codes(&game.load(&retyped).unwrap_err()), [Code::Retyped]);
    game.library.unload();
    game.load(&retyped).unwrap();
}
