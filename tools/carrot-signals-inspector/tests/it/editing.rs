use std::fs;

use carrot_signals_assets::Documents;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::rig::{Rig, WIRING};

#[test]
fn create_wire_save_and_reload() {
    let mut rig = Rig::on_folder(tempfile::tempdir().unwrap());
    rig.click("New signal");
    rig.type_in("Name", "scored");
    rig.choose("Payload", "int");
    rig.click("Create");

    rig.click("Listeners 0");
    rig.click("New listener");
    rig.enter("Name", "score_board");
    rig.choose("Add response", "hud.show");
    rig.choose("Add response", "audio.play");
    rig.enter("With", "coin");

    rig.click("Emitters 0");
    rig.click("New emitter");
    rig.type_in("Name", "coin");
    rig.click("File");
    rig.type_in("Find", "level/pickups.signals.ron");
    rig.click("choose level/pickups.signals.ron");
    rig.click("Create");
    rig.enter("Value", "10");
    assert_eq!(fs::read_dir(rig.folder.path()).unwrap().count(), 0);
    rig.click("Save");
    assert!(rig.folder.path().join("level/pickups.signals.ron").is_file());

    let mut rig = Rig::on_folder(rig.folder);
    rig.open("emitter", "coin");
    rig.click("Dispatch");
    assert_eq!(rig.take_calls(), ["hud.show 10", "audio.play \"coin\""]);
}

#[test]
fn a_rename_updates_references_and_nothing_else() {
    let mut rig = Rig::new(WIRING);
    let mut expected = WIRING.to_owned();
    for (kind, old, new) in [
        ("signal", "damage", "hurt"),
        ("listener", "health_bar", "bar"),
        ("emitter", "spikes", "pit"),
    ] {
        rig.open(kind, old);
        rig.enter("Name", new);
        assert_eq!(rig.widget("Name").value().unwrap(), new);
        expected = expected.replace(old, new);
    }
    rig.press(Modifiers::COMMAND, Key::S);
    assert_eq!(rig.file(), expected);
}

#[test]
fn a_taken_name_is_refused_and_the_text_is_kept() {
    let mut rig = Rig::new(WIRING);
    rig.open("signal", "damage");
    rig.enter("Name", "healed");
    rig.assert_shows("already");
    assert_eq!(rig.widget("Name").value().unwrap(), "healed");
    rig.open("signal", "said");
    rig.assert_shows("Not applied");

    rig.click("New signal");
    rig.enter("Name", "damage");
    assert_eq!(rig.widget("Name").value().unwrap(), "damage");
    assert!(!rig.inspector().has_unsaved_edits());
}

#[test]
fn text_goes_in_when_its_field_is_left_unless_by_escape() {
    let mut rig = Rig::new(WIRING);
    rig.open("signal", "damage");
    rig.type_in("Description", "Never mind");
    rig.press(Modifiers::NONE, Key::Escape);
    assert!(!rig.inspector().has_unsaved_edits());

    rig.type_in("Description", "Ouch");
    rig.click("signal healed");
    rig.type_in("Name", "mended");
    rig.press(Modifiers::COMMAND, Key::S);
    assert_eq!(rig.file(), WIRING.replace("Hit points lost", "Ouch").replace("healed", "mended"));
}

#[test]
fn each_kind_can_be_deleted() {
    let mut rig = Rig::new(WIRING);
    for (kind, name) in [("emitter", "spikes"), ("listener", "health_bar"), ("signal", "said")] {
        rig.open(kind, name);
        rig.click("Delete");
    }
    rig.click("Save");
    let saved = Documents::open(rig.folder.path()).unwrap();
    let counts = [saved.signals().count(), saved.listeners().count(), saved.emitters().count()];
    assert_eq!(counts, [3, 0, 0]);
}

#[test]
fn lists_offer_what_fits_by_type() {
    let mut rig = Rig::new(WIRING);
    for (kind, name) in [("emitter", "spikes"), ("listener", "health_bar")] {
        rig.open(kind, name);
        rig.click("Signal");
        assert_eq!(rig.named("choose "), ["damage", "healed"]);
        rig.click("Show other types");
        assert_eq!(rig.named("choose "), ["damage", "game_over", "healed", "said"]);
        rig.press(Modifiers::NONE, Key::Escape);
    }
    rig.click("Action");
    let offered = [
        "hud.show",
        "ui.credits",
        "audio.play",
        "carrot.emit",
        "carrot.enable",
        "carrot.disable",
        "carrot.forward",
        "carrot.send",
        "carrot.add",
        "carrot.toggle",
        "carrot.cancel",
    ];
    assert_eq!(rig.named("choose "), offered);
}

#[test]
fn enter_in_a_list_takes_the_first_match_or_else_the_new_name() {
    let mut rig = Rig::new(WIRING);
    rig.open("listener", "health_bar");
    for typed in ["CRED", "hud.shake"] {
        rig.click("Add response");
        rig.enter("Find", typed);
    }
    assert_eq!(rig.named("idle action "), ["hud.show", "ui.credits", "hud.shake"]);
}

#[test]
fn toggling_and_retargeting_take_effect_before_a_save() {
    let mut rig = Rig::new(WIRING);
    rig.open("listener", "health_bar");
    rig.click("Enabled");
    rig.dispatch("damage", 1);
    rig.click("Enabled");
    rig.dispatch("damage", 2);
    rig.choose("Signal", "healed");
    rig.dispatch("damage", 3);
    rig.dispatch("healed", 4);
    assert_eq!(rig.take_calls(), ["hud.show 2", "hud.show 4"]);
    assert_eq!(rig.file(), WIRING);
}

#[test]
fn responses_are_fixed_reordered_and_removed() {
    let mut rig = Rig::new(WIRING);
    rig.open("listener", "health_bar");
    rig.choose("Passed", "(a fixed value)");
    rig.enter("With", "9");
    rig.choose("Add response", "ui.credits");
    rig.click("Up: response");
    rig.dispatch("damage", 1);
    assert_eq!(rig.take_calls(), ["ui.credits ()", "hud.show 9"]);

    rig.click("Remove");
    rig.choose("Add response", "carrot.disable");
    rig.choose("Target", "health_bar");
    rig.dispatch("damage", 1);
    rig.dispatch("damage", 2);
    assert_eq!(rig.take_calls(), ["ui.credits ()"]);
}

#[test]
fn an_emitter_moved_to_another_type_gets_a_value_of_that_type() {
    let mut rig = Rig::new(WIRING);
    rig.open("emitter", "spikes");
    rig.click("Signal");
    rig.click("Show other types");
    rig.click("choose said");
    rig.enter("Value", "ow");
    rig.click("Save");
    assert_eq!(rig.file(), WIRING.replace(r#""damage", value: 25"#, r#""said", value: "ow""#));
}

#[test]
fn undo_and_redo_reach_the_game_and_cross_a_save() {
    let mut rig = Rig::new(WIRING);
    rig.open("listener", "health_bar");
    rig.enter("Name", "bar");
    rig.click("Delete");
    rig.click("Save");
    rig.dispatch("damage", 1);

    rig.click("Undo");
    rig.dispatch("damage", 2);
    rig.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    rig.dispatch("damage", 3);
    assert_eq!(rig.take_calls(), ["hud.show 2"]);

    rig.press(Modifiers::COMMAND, Key::Z);
    rig.click("Undo");
    assert!(rig.is_disabled("Undo"));
    assert_eq!(rig.widget("Name").value().unwrap(), "health_bar");
    rig.click("Save");
    assert_eq!(rig.file(), WIRING);
}

#[test]
fn a_problem_shows_beside_its_asset_while_the_last_good_wiring_runs() {
    let mut rig = Rig::new(WIRING);
    rig.open("signal", "damage");
    rig.click("Delete");
    rig.click("Delete anyway");
    rig.open("emitter", "spikes");
    let message = "no signal named `damage`";
    rig.assert_shows(message);
    rig.assert_shows("the files take effect once mended");
    assert!(rig.is_disabled("Dispatch"));
    rig.library.emitter("spikes").unwrap().dispatch_with(rig.world());
    assert_eq!(rig.take_calls(), ["hud.show 25"]);

    rig.open("signal", "healed");
    assert!(!rig.shows(message));
    rig.window.get_by_label_contains("Problems ").click();
    rig.window.run();
    rig.assert_shows(message);
    rig.assert_shows("main.signals.ron:11:");
    rig.click("Undo");
    assert!(!rig.shows("once mended"));
}

#[test]
fn an_unknown_action_stops_being_a_problem_once_the_game_registers_it() {
    let mut rig = Rig::new(WIRING);
    rig.open("listener", "health_bar");
    rig.click("Action");
    rig.type_in("Find", "hud.shake");
    rig.click("choose hud.shake");
    rig.assert_shows("Problems 1");
    crate::rig::record::<i32>(&rig.library, "hud.shake");
    rig.window.run();
    rig.assert_shows("Problems 0");
    rig.dispatch("damage", 1);
    assert_eq!(rig.take_calls(), ["hud.shake 1"]);
}

#[test]
fn a_broken_file_opens_with_its_problem_in_view() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.signals.ron"), "(\nsignals: [oops").unwrap();
    let mut rig = Rig::on_folder(folder);
    rig.assert_shows("main.signals.ron:2:");
    fs::write(rig.path(), WIRING).unwrap();
    rig.click("Reload");
    rig.dispatch("damage", 1);
    assert_eq!(rig.take_calls(), ["hud.show 1"]);
}

#[test]
fn refused_text_never_lands_on_another_response() {
    let responses = r#"(action: "hud.show"), (action: "audio.play", with: "pop")"#;
    let mut rig = Rig::new(&WIRING.replace(r#"(action: "hud.show")"#, responses));
    rig.open("listener", "health_bar");
    rig.choose("Add response", "hud.show");
    rig.choose("Passed", "(a fixed value)");
    rig.enter("With", "(");
    rig.click("Up: response");
    rig.assert_shows("Not applied");
    rig.enter("With", "bang");
    rig.dispatch("damage", 1);
    assert_eq!(rig.take_calls(), ["hud.show 1", "hud.show 0", "audio.play \"bang\""]);
}

#[test]
fn an_action_in_place_of_a_built_in_one_gets_the_signals_value() {
    let mut rig =
        Rig::new(&WIRING.replace(r#""hud.show""#, r#""carrot.enable", with: "health_bar""#));
    rig.open("listener", "health_bar");
    rig.choose("Action", "hud.show");
    rig.dispatch("damage", 7);
    assert_eq!(rig.take_calls(), ["hud.show 7"]);
}

#[test]
fn an_action_that_can_take_the_signals_value_gets_that_in_place_of_another_types() {
    let mut rig = Rig::new(&WIRING.replace(r#""hud.show""#, r#""audio.play", with: "pop""#));
    rig.open("listener", "health_bar");
    rig.choose("Action", "hud.show");
    rig.dispatch("damage", 7);
    assert_eq!(rig.take_calls(), ["hud.show 7"]);
}
