//! The game's own types, filled in without writing RON.

use std::collections::BTreeMap;
use std::fs;

use carrot_signals_assets::{Catalogue, SignalLibrary};
use carrot_signals_inspector::Inspector;
use serde::Deserialize;

use crate::rig::{Rig, WIRING, library, record};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Sound {
    Pop,
    BigBoom,
}

#[derive(Debug, Deserialize)]
#[expect(dead_code, reason = "read through Debug")]
struct Spell {
    power: u8,
    element: Element,
    #[serde(alias = "shout")]
    cry: Option<String>,
    #[serde(default)]
    sounds: Vec<Sound>,
    #[serde(default)]
    costs: BTreeMap<String, u8>,
}

#[derive(Debug, Deserialize)]
#[expect(dead_code, reason = "read through Debug")]
enum Element {
    Ice,
    Fire { heat: f32 },
}

fn game() -> SignalLibrary<crate::rig::World> {
    let library = library();
    library.register_payload::<Sound>("sound").unwrap();
    library.register_payload::<Spell>("spell").unwrap();
    record::<Sound>(&library, "audio.cue");
    record::<Spell>(&library, "cast");
    library
}

fn wired(response: &str) -> String {
    WIRING.replace(r#"(action: "hud.show")"#, response)
}

/// As `carrot edit` runs: with the catalogue, and without the game.
fn editor(catalogue: Catalogue, wiring: &str) -> Rig<()> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.signals.ron"), wiring).unwrap();
    let inspector = Inspector::dry_run(&folder, Some(catalogue)).unwrap();
    let library = inspector.library().clone();
    let mut rig = Rig::with_inspector(inspector, library, folder);
    rig.open("listener", "health_bar");
    rig
}

/// Saves, and returns what the real game then does with the file.
fn played(rig: &mut Rig<()>) -> Vec<String> {
    rig.click("Save");
    let mut game = Rig::with_library(game(), &rig.file());
    game.dispatch("damage", 1);
    game.take_calls()
}

#[test]
fn an_enum_starts_valid_and_is_chosen_from_a_list() {
    let mut rig = editor(game().catalogue(), &wired(""));
    rig.choose("Add response", "audio.cue");
    assert_eq!(played(&mut rig), ["audio.cue Pop"]);
    rig.click("With");
    assert_eq!(rig.named("choose "), ["pop", "big-boom"]);
    rig.click("choose big-boom");
    assert_eq!(played(&mut rig), ["audio.cue BigBoom"]);
}

#[test]
fn a_struct_has_a_field_for_each_of_its_own() {
    let mut rig = editor(game().catalogue(), &wired(""));
    rig.choose("Add response", "cast");
    assert_eq!(
        played(&mut rig),
        ["cast Spell { power: 0, element: Ice, cry: None, sounds: [], costs: {} }"]
    );

    rig.enter("With power", "256");
    rig.assert_shows("this is not a value of type `spell`");
    rig.enter("With power", "9");
    rig.choose("With element", "Fire");
    rig.enter("With element Fire heat", "0.5");
    rig.click("Set With cry");
    rig.enter("With cry", "None");
    rig.click("Set With sounds");
    for _ in 0..2 {
        rig.click("Add to With sounds");
    }
    rig.choose("With sounds 2", "big-boom");
    rig.click("Remove With sounds 1");
    let spell =
        r#"power: 9, element: Fire { heat: 0.5 }, cry: Some("None"), sounds: [BigBoom], costs: {}"#;
    assert_eq!(played(&mut rig), [format!("cast Spell {{ {spell} }}")]);
}

#[test]
fn changing_one_field_loses_nothing_from_the_others() {
    let cast = |with: &str| wired(&format!(r#"(action: "cast", with: {with})"#));
    let written = r#"Spell(shout: Some("a/b"), costs: {"mana": 2}, element: Fire(heat: 1 /* low */), power: 1)"#;
    let mut rig = editor(game().catalogue(), &cast(written));
    rig.enter("With power", "2");
    rig.click("Save");
    assert_eq!(
        rig.file(),
        cast(r#"(power: 2, element: Fire(heat: 1 /* low */), cry: "a/b", costs: {"mana": 2})"#)
    );
}

#[test]
fn no_value_is_made_up_for_a_type_that_an_older_catalogue_does_not_describe() {
    let old =
        r#"(version: 1, payloads: ["sound"], actions: [(name: "audio.cue", payload: "sound")])"#;
    let mut rig = editor(Catalogue::from_ron(old).unwrap(), &wired(""));
    rig.choose("Add response", "audio.cue");
    rig.assert_shows("1 error");
    assert_eq!(rig.widget("With").value().unwrap(), "");
    rig.type_in("With", "pop");
    assert_eq!(played(&mut rig), ["audio.cue Pop"]);
}

#[test]
fn an_action_shows_its_description() {
    let mut catalogue = game().catalogue();
    catalogue.descriptions.insert("hud.show".into(), "Puts a number over the player".into());
    editor(catalogue, WIRING).assert_shows("Puts a number over the player");
}
