use std::{rc::Rc, time::Duration};

use carrot_signals_assets::{
    Borrowed, Borrowing, Error, SignalEmitter, SignalLibrary, SignalListener, Vec2, Vec3,
    WiringState,
};

use crate::{
    level::wiring,
    support::{Game, Hit, WIRING, assert_says, logged},
};

#[test]
fn sender_and_receiver_share_a_signal_by_name_alone() {
    let game = Game::new(WIRING);
    let [enemy, score] = [(); 2].map(|()| game.library.signal::<i32>("healed").unwrap());
    assert!(enemy.signal().ptr_eq(score.signal()));
    let counter = score.add_with(|amount, log| log.push(format!("scored {amount}")));
    assert_eq!(
        (logged(|log| enemy.dispatch_with(&5, log)), enemy.listener_count()),
        ("scored 5".into(), 1)
    );
    drop(counter);
    assert_eq!((game.dispatch("healed", 5), enemy.listener_count()), (String::new(), 0));
}

#[test]
fn a_lookup_names_its_mistake() {
    let library = Game::new(WIRING).library;
    assert_says(library.signal::<i32>("damge").unwrap_err(), "did you mean `damage`?");
    assert_says(library.emitter("Spikes").unwrap_err(), "did you mean `spikes`?");
    assert_says(library.signal::<f32>("damage").unwrap_err(), "`int (i32)`, not `f32`");
    assert!(matches!(library.create_signal::<i32>("damage", ""), Err(Error::NameTaken(..))));
    assert_says(library.create_signal::<u8>("byte", "").unwrap_err(), "register_payload");
}

#[test]
fn a_payload_has_one_name_and_a_name_one_payload() {
    let library = Game::empty().library;
    library.register_payload::<Hit>("hit").unwrap();
    assert_says(library.register_payload::<Hit>("blow").unwrap_err(), "`hit` is already");
    assert_says(library.register_payload::<u8>("INT").unwrap_err(), "`int` is already `i32`");
}

#[test]
fn assets_and_emitters_can_be_made_in_code_and_used_by_files() {
    let game = Game::empty();
    let wind = game.library.create_signal::<f32>("wind", "Its speed").unwrap();
    let gust = SignalEmitter::new("gust", &wind, 9.5);
    game.load(r#"(listeners: [(name: "flag", signal: "wind", responses: [(action: "float")])])"#)
        .unwrap();
    assert_eq!(logged(|log| gust.dispatch_with(log)), "9.5");
    assert_eq!((&*wind.description(), game.library.emitters().len()), ("Its speed", 1));
    drop(gust);
    assert!(game.library.emitters().is_empty());
    assert_says(game.load(r#"(signals: [(name: "wind")])"#).unwrap_err(), "the game makes `wind`");
}

#[test]
fn unloading_or_dropping_the_library_clears_handlers() {
    let Game { library } = Game::new(WIRING);
    let (damage, token) = (library.signal::<i32>("damage").unwrap(), Rc::new(()));
    let subscribe = || {
        let captured = (damage.clone(), token.clone());
        damage.add(move |_| _ = captured.clone()).detach();
    };
    subscribe();
    let door = SignalListener::new("door", &damage, []).unwrap();
    library.unload();
    assert_eq!(
        (damage.listener_count(), Rc::strong_count(&token), library.signals().len()),
        (0, 1, 1)
    );

    library.load_strs([("a", WIRING)]).unwrap();
    assert_eq!(logged(|log| damage.dispatch_with(&1, log)), "1");
    assert!(door.is_connected());
    subscribe();
    drop(library);
    assert_eq!((damage.listener_count(), Rc::strong_count(&token)), (0, 1));
}

#[test]
fn play_mode_wires_and_unwires_everything() {
    let game = Game::empty();
    game.library.set_playing(false);
    game.load(WIRING).unwrap();
    let damage = game.library.signal::<i32>("damage").unwrap();
    assert_eq!((damage.listener_count(), game.emit("spikes")), (0, String::new()));

    game.library.set_playing(true);
    damage.add_with(|_, log| log.push("code".into())).detach();
    assert_eq!(game.emit("spikes"), "25 code");
    let bar = game.library.listener("bar").unwrap();
    bar.set_signal(&game.library.any_signal("healed").unwrap()).unwrap();
    bar.set_enabled(false);

    game.library.set_playing(false);
    assert!(game.library.signals().iter().all(|signal| signal.listener_count() == 0));
    game.library.set_playing(true);
    assert_eq!(game.emit("spikes"), "25");
}

#[test]
fn a_context_can_borrow() {
    struct Frame<'a> {
        hp: &'a mut i32,
        heard: &'a mut Vec<i32>,
    }
    impl Borrowing for Frame<'static> {
        type Of<'a> = Frame<'a>;
    }
    let library = SignalLibrary::<Borrowed<Frame<'static>>>::default();
    let _hurt = library.register_action_with("int", |amount: &i32, frame| *frame.hp -= amount);
    let clock = library.clock();
    let listener =
        r#"(name: "a", signal: "count", responses: [(action: "int"), (action: "int", delay: 1)])"#;
    library.load_strs([("a", wiring(listener))]).unwrap();
    let count = library.property::<i32>("count").unwrap();

    let (mut hp, mut heard) = (100, Vec::new());
    let frame = &mut Frame { hp: &mut hp, heard: &mut heard };
    let _observer = count.observe_with(frame, |count, frame| frame.heard.push(*count));
    count.signal().dispatch_with(&10, frame);
    library.emitter("up").unwrap().dispatch_with(frame);
    clock.advance_with(Duration::from_secs(1), frame);
    assert!(library.restore_with(&WiringState::default(), frame).is_empty());
    assert_eq!((hp, heard), (58, vec![0, 10, 11, 0]));
}

#[test]
fn vectors_convert_through_mint_and_arrays() {
    assert_eq!(Vec2::from_mint([1.0, 2.0]), Vec2::new(1.0, 2.0));
    assert_eq!(Vec3::new(1.0, 2.0, 3.0).into_mint::<[f32; 3]>(), [1.0, 2.0, 3.0]);
    assert_eq!(<[f32; 2]>::from(Vec2::from(mint::Vector2 { x: 3.0, y: 4.0 })), [3.0, 4.0]);
}

#[test]
fn vectors_convert_to_and_from_glam() {
    assert_eq!(Vec2::from_mint(glam::vec2(1.0, 2.0)), Vec2::new(1.0, 2.0));
    assert_eq!(Vec2::new(1.0, 2.0).into_mint::<glam::Vec2>(), glam::vec2(1.0, 2.0));
    assert_eq!(Vec3::from_mint(glam::vec3(1.0, 2.0, 3.0)), Vec3::new(1.0, 2.0, 3.0));
    assert_eq!(Vec3::new(1.0, 2.0, 3.0).into_mint::<glam::Vec3>(), glam::vec3(1.0, 2.0, 3.0));
}

#[test]
fn a_dispatch_through_listeners_and_emitters_allocates_nothing() {
    let library = SignalLibrary::<usize>::default();
    let _add = library.register_action_with("add", |text: &String, sum| *sum += text.len());
    let wiring = r#"(
        signals: [(name: "a"), (name: "b", payload: "string")],
        listeners: [
            (name: "relay", signal: "a", responses: [
                (action: "carrot.enable", with: "once"),
                (action: "add", with: "four"),
                (action: "carrot.emit", with: "b"),
            ]),
            (name: "once", signal: "b", responses: [(action: "add"), (action: "carrot.disable", with: "once")]),
        ],
        emitters: [(name: "b", signal: "b", value: "six...")],
    )"#;
    library.load_strs([("a", wiring)]).unwrap();
    let (signal, mut sum) = (library.signal::<()>("a").unwrap(), 0);
    let mut run = || (0..100).for_each(|_| signal.dispatch_with(&(), &mut sum));
    run();
    assert_eq!(allocation_counter::measure(run).count_total, 0);
    assert_eq!(sum, 2000);
}

#[test]
fn a_failed_lookup_copies_no_names_and_can_be_shown_elsewhere_later() {
    let signals: String = (0..1000).map(|n| format!(r#"(name: "signal {n}"),"#)).collect();
    let game = Game::new(&format!("(signals: [{signals}])"));
    let fail = || game.library.signal::<()>("signal_999").unwrap_err();
    let error = fail();
    assert!(allocation_counter::measure(|| drop(fail())).count_total < 5);
    game.load(WIRING).unwrap();
    assert_says(game.library.signal::<i32>("damge").unwrap_err(), "`damage`?");
    assert_says(std::thread::spawn(move || error.to_string()).join().unwrap(), "`signal 999`?");
}
