use carrot_signals_assets::{Catalogue, EntityId, Payload, Vec2, Vec3};

use crate::rig::{Hit, Rig, WIRING, library, record};

/// The page of a signal whose only listener records what it gets.
fn signal_of<T: Payload>(payload: &str) -> Rig {
    let library = library();
    record::<T>(&library, "got");
    let wiring = format!(
        r#"(signals: [(name: "s", payload: "{payload}")],
            listeners: [(name: "l", signal: "s", responses: [(action: "got")])])"#
    );
    let mut rig = Rig::with_library(library, &wiring);
    rig.library.catalogue().save(rig.folder.path().join(Catalogue::FILE_NAME)).unwrap();
    rig.library.load_dir(&rig.folder).unwrap();
    rig.open("signal", "s");
    rig
}

fn dispatched<T: Payload>(payload: &str, typing: &[(&str, &str)]) -> Vec<String> {
    let mut rig = signal_of::<T>(payload);
    for (field, text) in typing {
        rig.type_in(field, text);
    }
    rig.click("Dispatch");
    rig.take_calls()
}

#[test]
fn play_select_type_and_dispatch() {
    let library = library();
    library.set_playing(false);
    let mut rig = Rig::with_library(library, WIRING);
    rig.click("Play");
    rig.open("signal", "damage");
    rig.assert_shows("1 listener");
    rig.type_in("Test value", "42");
    rig.click("Dispatch");
    assert_eq!(rig.take_calls(), ["hud.show 42"]);
}

#[test]
fn while_stopped_dispatch_is_disabled_and_says_why() {
    let mut rig = Rig::new(WIRING);
    rig.open("signal", "damage");
    assert!(!rig.is_disabled("Dispatch") && !rig.shows("The wiring is stopped"));

    rig.click("Stop");
    assert!(rig.is_disabled("Dispatch"));
    rig.assert_shows("The wiring is stopped");
    rig.click("Dispatch");
    assert_eq!(rig.take_calls(), [""; 0]);
}

#[test]
fn no_payload() {
    assert_eq!(dispatched::<()>("none", &[]), ["got ()"]);
}

#[test]
fn float_payload() {
    assert_eq!(dispatched::<f32>("float", &[("Test value", "-25")]), ["got -25.0"]);
}

#[test]
fn string_payload_needs_no_quoting() {
    let text = r#"say "café" \ ), //"#;
    assert_eq!(dispatched::<String>("string", &[("Test value", text)]), [format!("got {text:?}")]);
}

#[test]
fn bool_payload() {
    let mut rig = signal_of::<bool>("bool");
    rig.click("Dispatch");
    rig.click("Test value");
    rig.click("Dispatch");
    assert_eq!(rig.take_calls(), ["got false", "got true"]);
}

#[test]
fn entity_payload_keeps_all_64_bits() {
    let id = EntityId(u64::MAX - 1);
    let typing = [("Test value", &*id.0.to_string())];
    assert_eq!(dispatched::<EntityId>("entity", &typing), [format!("got {id:?}")]);
}

#[test]
fn vector_payloads() {
    let typing = [("Test value x", "1.5"), ("Test value y", "-2"), ("Test value z", "3")];
    let (flat, deep) = (Vec2 { x: 1.5, y: -2.0 }, Vec3 { x: 1.5, y: -2.0, z: 3.0 });
    assert_eq!(dispatched::<Vec2>("vec2", &typing[..2]), [format!("got {flat:?}")]);
    assert_eq!(dispatched::<Vec3>("vec3", &typing), [format!("got {deep:?}")]);
}

#[test]
fn a_games_own_payload_is_a_form_with_inline_errors() {
    let mut rig = signal_of::<Hit>("hit");
    rig.type_in("Test value amount", "seven");
    assert!(rig.is_disabled("Dispatch"));

    rig.type_in("Test value amount", "7");
    rig.click("Test value critical");
    rig.click("Dispatch");
    assert_eq!(rig.take_calls(), ["got Hit { amount: 7, critical: true }"]);
}

#[test]
fn a_number_that_does_not_fit_is_refused_rather_than_clamped() {
    let mut rig = signal_of::<i32>("int");
    for text in ["3000000000", "1.5", "ten", ""] {
        rig.type_in("Test value", text);
        assert!(rig.is_disabled("Dispatch"), "{text}");
    }
}

#[test]
fn test_values_last_and_are_never_saved() {
    let mut rig = Rig::new(WIRING);
    rig.open("signal", "damage");
    rig.enter("Test value", "42");
    rig.open("signal", "healed");
    assert_eq!(rig.widget("Test value").value().unwrap(), "0");
    for _ in 0..2 {
        rig.inspector().toggle();
        rig.window.run();
    }
    rig.open("signal", "damage");
    assert_eq!(rig.widget("Test value").value().unwrap(), "42");
    assert!(!rig.inspector().has_unsaved_edits() && rig.is_disabled("Save"));
}

#[test]
fn an_emitter_sends_its_value_even_as_just_typed() {
    let mut rig = Rig::new(WIRING);
    rig.open("emitter", "spikes");
    rig.click("Dispatch");
    rig.type_in("Value", "30");
    rig.click("Dispatch");
    assert_eq!(rig.take_calls(), ["hud.show 25", "hud.show 30"]);
}

#[test]
fn a_panicking_handler_is_shown_and_edits_survive() {
    let mut rig = Rig::new(WIRING);
    let _broken = rig.library.signal::<i32>("damage").unwrap().add(|_| panic!("no such enemy"));
    rig.open("signal", "damage");
    rig.enter("Description", "Ouch");
    rig.click("Dispatch");
    rig.assert_shows("A handler panicked: no such enemy");
    rig.click("Save");
    assert_eq!(rig.file(), WIRING.replace("Hit points lost", "Ouch"));
}

#[test]
fn a_test_value_follows_its_signal_through_a_rename() {
    let mut rig = Rig::new(WIRING);
    rig.open("signal", "damage");
    rig.enter("Test value", "42");
    rig.enter("Name", "hurt");
    assert_eq!(rig.widget("Test value").value().unwrap(), "42");
}
