//! A level's logic, built with the mouse and the keyboard alone.

use std::time::Duration;

use egui::{Key, Modifiers};

use crate::rig::{Rig, WIRING, record};

const BUILT: &str = r#"(
    version: 1,
    signals: [
        (name: "levers", payload: "int", initial: 0),
        (name: "in_cutscene", payload: "bool", initial: false),
        (name: "hp", payload: "int"),
        (name: "hp_is_low", payload: "int"),
        (name: "plate"),
    ],
    listeners: [
        (name: "door", signal: "levers", when: [(at_least: 3)], once: true, responses: [
            (action: "door.open"),
        ]),
        (name: "trap", signal: "plate", responses: [
            (action: "trap.fire", delay: 2.0),
        ]),
        (name: "hint", signal: "plate", once: true, responses: [
            (action: "hud.hint", with: "Run!"),
        ]),
        (name: "warn", signal: "hp", when: [(below: 20), (signal: "in_cutscene", is: false)], responses: [
            (action: "carrot.forward", with: "hp_is_low"),
        ]),
        (name: "warning", signal: "hp_is_low", responses: [
            (action: "hud.show"),
        ]),
        (name: "ouch", signal: "hp", cooldown: 0.2, responses: [
            (action: "audio.play", with: "hit"),
        ]),
    ],
    emitters: [
        (name: "pull_lever", signal: "levers", add: 1),
    ],
)
"#;

/// `target` is a signal's payload, or the signal of a listener or emitter.
fn create(rig: &mut Rig, kind: &str, name: &str, target: &str) {
    rig.open_tab(kind);
    rig.click(&format!("New {kind}"));
    rig.type_in("Name", name);
    rig.choose(if kind == "signal" { "Payload" } else { "Signal" }, target);
    rig.click("Create");
}

fn listener(rig: &mut Rig, name: &str, signal: &str, action: &str) {
    create(rig, "listener", name, signal);
    rig.choose("Add response", action);
}

fn payload_condition(rig: &mut Rig, comparison: &str, value: &str) {
    rig.choose("Add condition", "(the payload)");
    rig.choose("Comparison", comparison);
    rig.enter("When", value);
}

#[test]
fn five_mechanics_are_built_from_an_empty_folder() {
    let mut rig = Rig::on_folder(tempfile::tempdir().unwrap());
    let clock = rig.library.clock();
    record::<()>(&rig.library, "door.open");
    record::<()>(&rig.library, "trap.fire");
    record::<String>(&rig.library, "hud.hint");

    for (name, payload) in [("levers", "int"), ("in_cutscene", "bool")] {
        create(&mut rig, "signal", name, payload);
        rig.click("Remember the last value");
    }
    for (name, payload) in [("hp", "int"), ("hp_is_low", "int"), ("plate", "none")] {
        create(&mut rig, "signal", name, payload);
    }
    listener(&mut rig, "door", "levers", "door.open");
    payload_condition(&mut rig, "at least", "3");
    rig.click("Only once");
    listener(&mut rig, "trap", "plate", "trap.fire");
    rig.enter("Delay", "2");
    listener(&mut rig, "hint", "plate", "hud.hint");
    rig.enter("With", "Run!");
    rig.click("Only once");
    listener(&mut rig, "warn", "hp", "carrot.forward");
    rig.choose("Target", "hp_is_low");
    payload_condition(&mut rig, "below", "20");
    rig.choose("Add condition", "in_cutscene");
    listener(&mut rig, "warning", "hp_is_low", "hud.show");
    listener(&mut rig, "ouch", "hp", "audio.play");
    rig.enter("With", "hit");
    rig.enter("Cooldown", "0.2");
    create(&mut rig, "emitter", "pull_lever", "levers");
    rig.click("Add to the remembered value");
    rig.press(Modifiers::COMMAND, Key::S);
    assert_eq!(rig.file(), BUILT);

    for pulls in 1..=4 {
        rig.click("Dispatch");
        assert_eq!(rig.take_calls().len(), usize::from(pulls == 3));
    }
    let wait = |rig: &mut Rig, millis| {
        rig.world().calls.push(format!("{millis} ms"));
        clock.advance_with(Duration::from_millis(millis), rig.world());
    };
    rig.dispatch("plate", ());
    rig.dispatch("hp", 35);
    rig.dispatch("hp", 19);
    wait(&mut rig, 1900);
    rig.dispatch("plate", ());
    rig.dispatch("in_cutscene", true);
    rig.dispatch("hp", 5);
    wait(&mut rig, 100);
    let hit = "audio.play \"hit\"";
    let calls = ["hud.hint \"Run!\"", hit, "hud.show 19", "1900 ms", hit, "100 ms", "trap.fire ()"];
    assert_eq!(rig.take_calls(), calls);
}

fn built() -> Rig {
    let library = crate::rig::library();
    _ = library.clock();
    Rig::with_library(library, BUILT)
}

#[test]
fn every_new_field_can_be_changed_and_taken_away_again() {
    let mut rig = built();
    rig.open("listener", "warn");
    rig.choose("Tested", "levers");
    rig.enter("And", "2");
    rig.open("listener", "door");
    rig.click("Remove condition");
    rig.click("Only once");
    rig.open("listener", "trap");
    rig.enter("Delay", "");
    rig.open("listener", "ouch");
    rig.enter("Cooldown", "");
    rig.open("emitter", "pull_lever");
    rig.enter("Add", "-2");
    rig.click("Add to the remembered value");
    rig.open("signal", "levers");
    rig.enter("Starts at", "7");
    rig.open("signal", "in_cutscene");
    rig.click("Remember the last value");
    rig.click("Save");
    let changes = [
        (r#""in_cutscene", is: false"#, r#""levers", is: 2"#),
        (" when: [(at_least: 3)], once: true,", ""),
        (", delay: 2.0", ""),
        (" cooldown: 0.2,", ""),
        ("add: 1", "value: -2"),
        ("initial: 0", "initial: 7"),
        (", initial: false", ""),
    ];
    assert_eq!(
        rig.file(),
        changes.iter().fold(BUILT.to_owned(), |it, (old, new)| it.replace(old, new))
    );
}

#[test]
fn a_time_or_a_value_that_the_game_would_refuse_is_not_written() {
    let mut rig = built();
    let slips = [
        ("listener", "trap", "Delay", "-1", "expected seconds"),
        ("listener", "ouch", "Cooldown", "0,2", "expected seconds"),
        ("listener", "ouch", "Cooldown", "1e12", "billion"),
        ("listener", "door", "When", "2.5", "`int`"),
        ("listener", "door", "When", "", "needs a value"),
        ("signal", "levers", "Starts at", "none", "`int`"),
        ("emitter", "pull_lever", "Add", "1e39", "`int`"),
        ("emitter", "pull_lever", "Add", "", "value"),
    ];
    for (kind, name, field, text, reason) in slips {
        rig.open(kind, name);
        rig.enter(field, text);
        rig.assert_shows(reason);
        rig.click("Save");
        assert_eq!(rig.file(), BUILT, "{field} {text}");
        rig.press(Modifiers::NONE, Key::Escape);
    }
}

#[test]
fn a_remembering_signal_of_a_new_type_starts_at_a_value_of_that_type() {
    let mut rig = built();
    rig.open("signal", "in_cutscene");
    rig.choose("Payload", "string");
    rig.click("Save");
    assert_eq!(rig.file(), BUILT.replace(r#""bool", initial: false"#, r#""string", initial: """#));
}

const WITH_CASES: &str = r#"(
    version: 1,
    signals: [
        (name: "step", payload: "int", initial: 0),
        (name: "lit", payload: "bool", initial: false),
        (name: "button", payload: "int"),
    ],
    listeners: [
        (name: "bark", signal: "lit", when: [(chance: 1)], random: true, cases: [
            (responses: [(action: "ui.credits")]),
        ]),
        (name: "lock", signal: "button", description: "Opens on 3", cases: [
            (when: [(is: 3)], responses: [(action: "carrot.add", signal: "step", with: 1), (action: "carrot.toggle", signal: "lit"), (action: "hud.show", from: "step")]),
            (responses: [
                (action: "carrot.send", signal: "step", with: 0),
                (action: "carrot.cancel", with: "lock"),
            ]),
        ]),
    ],
)
"#;

#[test]
fn cases_chances_and_the_actions_on_values_are_built_drawn_and_played() {
    let mut rig = Rig::on_folder(tempfile::tempdir().unwrap());
    _ = rig.library.clock();
    for (name, payload) in [("step", "int"), ("lit", "bool")] {
        create(&mut rig, "signal", name, payload);
        rig.click("Remember the last value");
    }
    create(&mut rig, "signal", "button", "int");
    let built_in = |rig: &mut Rig, action, target| {
        rig.choose("Add response", action);
        rig.choose("Target", target);
    };
    create(&mut rig, "listener", "bark", "lit");
    rig.choose("Add condition", "(a chance)");
    rig.enter("When", "1.5");
    assert_eq!(rig.library.documents().listener("bark").unwrap().when[0].chance(), Some(0.5));
    rig.enter("When", "1");
    rig.click("Add case");
    rig.choose("Add response", "ui.credits");
    rig.click("At random");
    rig.click("Duplicate case");
    assert_eq!(rig.named("idle action ")[1..], ["at random", "ui.credits"].repeat(2));
    rig.click("Remove case");

    create(&mut rig, "listener", "lock", "button");
    rig.enter("Description", "Opens on 3");
    built_in(&mut rig, "carrot.send", "step");
    built_in(&mut rig, "carrot.cancel", "lock");
    rig.click("Add case");
    rig.click("Add case");
    rig.choose("Add condition", "(the payload)");
    rig.enter("When", "3");
    built_in(&mut rig, "carrot.add", "step");
    built_in(&mut rig, "carrot.toggle", "lit");
    rig.choose("Add response", "hud.show");
    rig.choose("Passed", "step");
    rig.click("Up: case");
    rig.click("Save");
    assert_eq!(rig.file(), WITH_CASES);

    let picture = [
        "if button is 3",
        "add step(1)",
        "toggle lit",
        "hud.show from step",
        "otherwise",
        "send step(0)",
        "cancel lock",
    ];
    assert_eq!(rig.named("idle action "), picture);
    [3, 3, 4, 3].into_iter().for_each(|button| rig.dispatch("button", button));
    let calls = [1, 2, 1].map(|step| ["ui.credits ()".into(), format!("hud.show {step}")]);
    assert_eq!(rig.take_calls(), calls.concat());
}

#[test]
fn only_the_case_that_ran_lights_up() {
    let case =
        |is| format!(r#"(when: [(is: {is})], responses: [(action: "hud.show", with: {is}0)])"#);
    let cases = format!("cases: [{}, {}]", case(1), case(2));
    let mut rig = Rig::new(&WIRING.replace(r#"responses: [(action: "hud.show")]"#, &cases));
    rig.open("signal", "damage");
    rig.dispatch("damage", 2);
    rig.window.step();
    assert_eq!(rig.named("firing action "), ["hud.show(20)"]);
}

#[test]
fn no_field_moves_as_problems_come_and_go_or_the_page_gets_shorter() {
    let mut rig = Rig::new(WIRING);
    rig.open("listener", "health_bar");
    let places = |rig: &Rig| ["Save", "Name", "Add condition"].map(|it| rig.widget(it).rect());
    let before = places(&rig);
    rig.enter("Cooldown", "soon");
    rig.assert_shows("expected seconds");
    assert_eq!(places(&rig), before);
    // `click` would scroll to it.
    rig.widget("Remove").click_accesskit();
    rig.window.run();
    rig.assert_shows("no responses");
    assert_eq!(places(&rig), before);

    (0..8).for_each(|_| rig.choose("Add response", "ui.credits"));
    rig.widget("Remove").scroll_to_me();
    rig.window.run();
    let scrolled = places(&rig);
    rig.widget("Remove").click();
    rig.window.run();
    assert!(scrolled != before && places(&rig) == scrolled);
}
