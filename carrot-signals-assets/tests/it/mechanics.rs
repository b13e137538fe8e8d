use std::{cell::RefCell, rc::Rc, time::Duration};

use carrot_signals_assets::{
    Code, Error, Payload, Response, SignalLibrary, SignalListener, log::Event,
};
use serde::{Deserialize, Serialize};

use crate::{
    level::{Level, wiring},
    support::{Log, assert_says, codes, logged},
};

#[test]
fn the_sample_plays_all_five_mechanics() {
    fn offer<T: Payload>(library: &SignalLibrary<Log>, name: &'static str) {
        let action = move |value: &T, log: &mut Log| log.push(format!("{name} {value:?}"));
        library.register_action_with(name, action).detach();
    }
    let library = SignalLibrary::default();
    let clock = library.clock();
    ["door.open", "trap.fire"].into_iter().for_each(|name| offer::<()>(&library, name));
    ["audio.play", "hud.hint"].into_iter().for_each(|name| offer::<String>(&library, name));
    offer::<i32>(&library, "hud.warn");
    let sample = include_str!("../../examples/mechanics.signals.ron");
    library.load_strs([("mechanics.signals.ron", sample)]).unwrap();

    let [plate, hit] = ["plate", "hit"].map(|name| library.signal::<()>(name).unwrap());
    let (hp, lever) =
        (library.signal::<i32>("hp").unwrap(), library.emitter("pull_lever").unwrap());
    let mut calls = Vec::new();
    for tenth in 0..30 {
        let log = &mut Log::new();
        clock.advance_with(Duration::from_millis(100), log);
        match tenth {
            1 | 4 => plate.dispatch_with(&(), log),
            5..=9 => {
                hit.dispatch_with(&(), log);
                hp.dispatch_with(&(100 - 10 * tenth), log);
            }
            10 | 12 | 14 | 16 => lever.dispatch_with(log),
            _ => {}
        }
        calls.extend(log.iter().map(|call| format!("{tenth}: {call}")));
    }
    let expected = [
        r#"5: audio.play "ouch""#,
        r#"5: hud.hint "Hold Shift to block""#,
        r#"7: audio.play "ouch""#,
        r#"9: audio.play "ouch""#,
        "9: hud.warn 10",
        "14: door.open ()",
        "21: trap.fire ()",
        "24: trap.fire ()",
    ];
    assert_eq!(calls, expected);
}

#[test]
fn each_comparison_passes_what_it_says() {
    let passed = ["2", "1 3", "1", "1 2", "3", "2 3"];
    let fields = ["is", "is_not", "below", "at_most", "above", "at_least"];
    for (field, passed) in fields.into_iter().zip(passed) {
        let level = Level::new(&format!(
            r#"(name: "i", signal: "hp", when: [({field}: 2)], responses: [(action: "int")]),
            (name: "f", signal: "heat", when: [({field}: 2)], responses: [(action: "float")])"#
        ));
        let ints = [1, 2, 3].map(|it| level.dispatch("hp", it)).join(" ");
        let floats = [1.0_f32, 2.0, 3.0].map(|it| level.dispatch("heat", it)).join(" ");
        for heard in [ints, floats.replace(".0", "")] {
            assert_eq!(Vec::from_iter(heard.split_whitespace()).join(" "), passed, "{field}");
        }
        assert_eq!(level.dispatch("heat", f32::NAN).is_empty(), field != "is_not");
    }
}

const WARN: &str = r#"
    (name: "warn", signal: "hp", when: [(below: 20), (signal: "quiet", is: false)], cooldown: 0.2,
        responses: [(action: "carrot.forward", with: "low"), (action: "carrot.forward", with: "go")]),
    (name: "first", signal: "hp", when: [(is_not: 35)], once: true, responses: [(action: "int", with: 0)]),
    (name: "low", signal: "low", responses: [(action: "int")]),
    (name: "go", signal: "go", responses: [(action: "none", delay: 0.5)])"#;

#[test]
fn once_and_cooldown_count_only_the_dispatches_that_pass() {
    let level = Level::new(WARN);
    assert_eq!([35, 10, 9].map(|hp| level.dispatch("hp", hp)), ["", "10 0", ""]);
    level.wait(199);
    assert_eq!(level.dispatch("hp", 8), "");
    level.wait(1);
    level.dispatch("quiet", true);
    assert_eq!(level.dispatch("hp", 7), "");
    level.dispatch("quiet", false);
    assert_eq!(level.dispatch("hp", 6), "6");
    assert_eq!(level.wait(500), "() ()");

    let first = level.library.listener("first").unwrap();
    assert!(first.is_spent() && !first.is_connected());
    first.set_enabled(true);
    assert_eq!([50, 50].map(|hp| level.dispatch("hp", hp)), ["0", ""]);
}

#[test]
fn a_listener_is_spent_before_its_responses_can_set_it_off_again() {
    let level = Level::new(
        r#"(name: "echo", signal: "tick", once: true,
            responses: [(action: "carrot.emit", with: "tick"), (action: "none")])"#,
    );
    assert_eq!([level.emit("tick"), level.emit("tick")], ["()", ""]);
}

#[test]
fn the_trace_says_why_a_listener_stayed_silent() {
    let (level, log) = (Level::new(WARN), Rc::<RefCell<Log>>::default());
    let shared = log.clone();
    let _observer = level.library.observe(move |line| match &line.event {
        Event::Silent => shared.borrow_mut().push(format!("{}: {}", line.name, line.value)),
        Event::Delayed { listener, delay } => {
            shared.borrow_mut().push(format!("{listener}: {} in {delay:?}", line.name));
        }
        _ => {}
    });
    [35, 10, 9].into_iter().for_each(|hp| drop(level.dispatch("hp", hp)));
    level.dispatch("quiet", true);
    let first = carrot_signals_assets::Subscription::from(level.library.listener("first").unwrap());
    let _block = first.block();
    level.dispatch("hp", 8);
    level.library.set_suspended(true);
    level.go();
    let expected = [
        "warn: hp is 35, not below 20",
        "first: hp is 35, which it must not be",
        "go: none in 500ms",
        "warn: cooling down",
        "first: has responded once already",
        "warn: quiet is true, not false",
        "first: blocked",
        "go: suspended",
    ];
    assert_eq!(log.take(), expected);
}

#[test]
fn adding_saturates() {
    let level = Level::new(
        r#"(name: "i", signal: "count", responses: [(action: "int")]),
        (name: "f", signal: "heat", responses: [(action: "float")])"#,
    );
    assert_eq!(["up", "up", "down"].map(|it| level.emit(it)), ["1", "2", "1"]);
    for (emitter, end) in [("up", i32::MAX), ("down", i32::MIN)] {
        level.dispatch("count", end);
        assert_eq!(level.emit(emitter), end.to_string());
    }
    level.emit("blaze");
    assert_eq!(level.emit("blaze"), format!("{:?}", f32::MAX));
}

#[test]
fn a_property_follows_its_signal_however_that_is_dispatched() {
    let level = Level::new(r#"(name: "i", signal: "count", responses: [(action: "int")])"#);
    let count = level.library.property::<i32>("count").unwrap();
    assert_eq!([0, 4, 4].map(|it| logged(|log| count.set_with(it, log))), ["", "4", ""]);
    level.emit("up");
    assert_eq!(count.get(), 5);
    count.signal().signal().clone().dispatch_with(&9, &mut Log::new());
    let any = level.library.any_signal("count").unwrap();
    assert_eq!((count.get(), any.value_text().unwrap(), any.listener_count()), (9, "9".into(), 1));

    assert!(matches!(level.library.property::<i32>("hp"), Err(Error::NoInitial(_))));
    let forgetful = wiring("").replace(", initial: false", "");
    level.library.property::<bool>("quiet").unwrap();
    assert_eq!(codes(&level.load(&forgetful).unwrap_err()), [Code::Retyped]);
    level.library.set_playing(false);
    assert_eq!(count.get(), 0);
}

#[test]
fn a_remembered_value_outlasts_reloads_and_an_untouched_one_follows_its_file() {
    let level = Level::new("");
    let value = |name| level.library.any_signal(name).unwrap().value_text().unwrap();
    level.emit("up");
    level.load(&wiring("").replace("initial: 0", "initial: 7")).unwrap();
    assert_eq!([value("count"), value("heat")], ["1", "7.5"]);
    level.library.unload();
    level.reload("");
    assert_eq!(value("count"), "0");
}

#[test]
fn a_games_own_type_is_kept_only_if_registered_for_that() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    enum Sky {
        Sun,
        Rain(u8),
    }
    let file = r#"(
        signals: [(name: "sky", payload: "sky", initial: Sun)],
        listeners: [(name: "wet", signal: "sky", when: [(is_not: Sun)], responses: [(action: "sky", delay: 1)])],
    )"#;
    let level = Level::empty();
    let _action =
        level.library.register_action_with("sky", |it: &Sky, log| log.push(format!("{it:?}")));
    level.library.register_payload::<Sky>("sky").unwrap();
    assert_says(level.load(file).unwrap_err(), "register_stored_payload");

    level.library.register_stored_payload::<Sky>("sky").unwrap();
    level.load(file).unwrap();
    [Sky::Rain(1), Sky::Sun, Sky::Rain(2)]
        .into_iter()
        .for_each(|it| drop(level.dispatch("sky", it)));
    assert_eq!(level.wait(1000), "Rain(1) Rain(2)");
    assert_eq!(level.library.property::<Sky>("sky").unwrap().get(), Sky::Rain(2));
}

#[test]
fn warm_conditions_cooldowns_and_delays_allocate_nothing() {
    let library = SignalLibrary::<i32>::default();
    let (clock, _sum) =
        (library.clock(), library.register_action_with("int", |it: &i32, sum| *sum += it));
    let listeners = r#"
        (name: "warn", signal: "hp", when: [(below: 20), (signal: "quiet", is: false)], cooldown: 0.02,
            responses: [(action: "carrot.forward", with: "low", delay: 0.05), (action: "carrot.emit", with: "up")]),
        (name: "low", signal: "low", once: true,
            responses: [(action: "int", delay: 0), (action: "carrot.enable", with: "low", delay: 0.01)])"#;
    library.load_strs([("a", wiring(listeners))]).unwrap();
    let mut sum = 0;
    let mut play = || {
        for _ in 0..100 {
            library.signal::<i32>("hp").unwrap().dispatch_with(&1, &mut sum);
            clock.advance_with(Duration::from_millis(10), &mut sum);
        }
    };
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
    assert_eq!((sum, library.property::<i32>("count").unwrap().get()), (98, 100));
}

#[test]
fn observers_hear_each_change_in_order_before_the_listeners_and_across_reloads() {
    let listener = r#"(name: "i", signal: "count", responses: [(action: "int")])"#;
    let (level, mut log) = (Level::new(listener), Log::new());
    level.emit("up");
    let count = level.library.property::<i32>("count").unwrap();
    let capped = count.clone();
    let _cap = count.observe_with(&mut log, move |it, log| capped.set_with(*it.min(&5), log));
    let _bar = count.observe_with(&mut log, |it, log| log.push(format!("bar={it}")));
    assert_eq!(log, ["bar=1"]);
    level.reload(listener);
    assert_eq!([1, 2].map(|it| level.dispatch("count", it)), ["1", "bar=2 2"]);
}

#[test]
fn listeners_end_on_the_value_that_is_remembered() {
    let show = r#"(name: "bar", signal: "count", responses: [(action: "int")])"#;
    let level = Level::new(show);
    let count = level.library.property::<i32>("count").unwrap();
    let coded = SignalListener::new("coded", count.signal(), [Response::action("int")]).unwrap();
    let capped = count.clone();
    let cap = move |it: &i32, log: &mut Log| capped.set_with(*it.min(&100), log);
    let observer = count.observe_with(&mut Log::new(), cap.clone());
    assert_eq!((level.dispatch("count", 150), count.get()), ("100 100".into(), 100));

    drop((observer, coded));
    let _action = level.library.register_action_with("cap", cap);
    level.reload(&show.replace("[(action", r#"[(action: "cap"), (action"#));
    assert_eq!(level.dispatch("count", 150), "100 100");
}

#[test]
fn nan_after_nan_is_heard_once_and_is_no_change() {
    let level = Level::new(r#"(name: "f", signal: "heat", responses: [(action: "float")])"#);
    let heat = level.library.property::<f32>("heat").unwrap();
    assert_eq!([(); 2].map(|()| logged(|log| heat.set_with(f32::NAN, log))), ["NaN", ""]);
}

#[test]
fn a_signal_goes_on_remembering_after_its_plain_signal_is_cleared() {
    let level = Level::new("");
    let count = level.library.property::<i32>("count").unwrap();
    let plain = count.signal().signal().clone();
    plain.clear();
    level.emit("up");
    assert_eq!(count.get(), 1);

    plain.clone().add(move |_| plain.clear()).detach();
    level.emit("up");
    level.emit("up");
    assert_eq!((count.get(), count.signal().listener_count()), (3, 0));
}
