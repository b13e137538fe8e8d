//! Finding one's way in a project of several files, and rearranging it.

use std::fs;

use carrot_signals_assets::Documents;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::rig::{Rig, WIRING, library};

const CAVE: &str = r#"(
    signals: [(name: "bats", payload: "int", initial: 0)],
    listeners: [
        // Only the first time.
        (name: "echo", signal: "said", when: [(signal: "bats", above: 0)], responses: [
            (action: "audio.play", with: "drip"),
            (action: "carrot.emit", with: "spikes"),
            (action: "carrot.disable", with: "echo"),
        ]), // Spooky.
    ],
)
"#;

fn project() -> Rig {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.signals.ron"), WIRING).unwrap();
    fs::write(folder.path().join("cave.signals.ron"), CAVE).unwrap();
    Rig::on_folder(folder)
}

fn name(rig: &Rig) -> String {
    rig.widget("Name").value().unwrap()
}

fn key(rig: &mut Rig, key: Key) {
    rig.press(Modifiers::NONE, key);
}

#[test]
fn the_list_groups_by_file_and_folds() {
    let mut rig = project();
    assert_eq!(rig.named("file "), ["cave", "main"]);
    assert_eq!(rig.named("signal "), ["bats", "damage", "game_over", "healed", "said"]);
    rig.click("file main");
    assert_eq!(rig.named("signal "), ["bats"]);
    rig.open("listener", "echo");
    rig.click("idle signal said");
    assert_eq!(rig.named("signal ").len(), 5, "the selection's file is unfolded");
}

#[test]
fn the_search_finds_files_and_values() {
    let mut rig = project();
    rig.click("Listeners 2");
    for (search, found) in
        [("cave", "echo"), ("main.signals.ron", "health_bar"), ("DRIP", "echo"), ("bats", "echo")]
    {
        rig.type_in("Search", search);
        assert_eq!(rig.named("listener "), [found], "{search}");
    }
}

#[test]
fn keys_find_move_copy_rename_and_delete() {
    let mut rig = project();
    rig.open("signal", "bats");
    for (arrow, expected) in
        [(Key::ArrowDown, "damage"), (Key::ArrowDown, "game_over"), (Key::ArrowUp, "damage")]
    {
        key(&mut rig, arrow);
        assert_eq!(name(&rig), expected);
    }
    key(&mut rig, Key::ArrowRight);
    key(&mut rig, Key::ArrowDown);
    assert_eq!(name(&rig), "echo");

    rig.press(Modifiers::COMMAND, Key::F);
    rig.widget("Search").type_text("health");
    rig.window.run();
    key(&mut rig, Key::ArrowDown);
    key(&mut rig, Key::Enter);
    rig.press(Modifiers::COMMAND, Key::D);
    assert_eq!(name(&rig), "health_bar_2");
    key(&mut rig, Key::Enter);
    key(&mut rig, Key::F2);
    rig.widget("Name").type_text("health_ring");
    key(&mut rig, Key::Enter);
    key(&mut rig, Key::ArrowUp);
    key(&mut rig, Key::Delete);
    assert_eq!(name(&rig), "health_ring");
    rig.press(Modifiers::COMMAND, Key::S);
    assert_eq!(rig.file(), WIRING.replace("health_bar", "health_ring"));
}

#[test]
fn an_asset_moves_to_a_new_file_which_gets_its_suffix() {
    for typed in ["level/deep", "level/deep.ron", "level/deep.signals.ron"] {
        let mut rig = project();
        rig.open("listener", "echo");
        rig.click("File");
        rig.enter("Find", typed);
        rig.click("Save");
        let read = |path| fs::read_to_string(rig.folder.path().join(path)).unwrap();
        let entry = &CAVE[CAVE.find("        // Only").unwrap()..CAVE.rfind("    ],").unwrap()];
        assert_eq!(
            read("level/deep.signals.ron"),
            format!("(\n    version: 1,\n    listeners: [\n{entry}    ],\n)\n")
        );
        assert_eq!(read("cave.signals.ron"), CAVE.replace(entry, ""));
    }
}

#[test]
fn a_new_file_may_not_differ_from_another_only_in_case() {
    let mut rig = project();
    rig.open("signal", "damage");
    rig.click("File");
    rig.type_in("Find", "Cave");
    rig.click("choose Cave.signals.ron");
    rig.assert_shows("same as cave.signals.ron");
    assert!(!rig.inspector().has_unsaved_edits());
}

#[test]
fn each_page_lists_what_refers_to_it() {
    let mut rig = project();
    for (kind, asset, verb) in [
        ("signal", "bats", "tests it"),
        ("emitter", "spikes", "fires it"),
        ("listener", "echo", "disables it"),
    ] {
        rig.open(kind, asset);
        rig.assert_shows(verb);
        rig.widget("echo").click_accesskit();
        rig.window.run();
        assert_eq!(name(&rig), "echo");
    }
}

#[test]
fn deleting_asks_first_if_something_else_refers_to_it() {
    let mut rig = project();
    rig.open("signal", "damage");
    rig.click("Delete");
    rig.assert_shows("still used by the listener health_bar, the emitter spikes");
    rig.click("Cancel");
    assert!(!rig.inspector().has_unsaved_edits());
    rig.click("Delete");
    rig.click("Delete anyway");

    rig.open("listener", "echo");
    rig.click("Delete");
    rig.click("Save");
    let saved = Documents::open(rig.folder.path()).unwrap();
    assert!(saved.signal("damage").is_none() && saved.listener("echo").is_none());
}

#[test]
fn a_signal_is_not_renamed_onto_one_that_the_game_makes() {
    let library = library();
    let _made = library.create_signal::<i32>("struck", "").unwrap();
    let mut rig = Rig::with_library(library, WIRING);
    rig.open("signal", "damage");
    rig.enter("Name", "struck");
    rig.assert_shows("the game makes a signal named `struck`");
    rig.click("Save");
    assert_eq!(rig.file(), WIRING);
}

#[test]
fn the_picture_keeps_the_order_of_the_files_and_expands() {
    let listener = |n| format!(r#"(name: "l{n}", signal: "s", enabled: {}),"#, n >= 6);
    let listeners: String = (0..14).map(listener).collect();
    let mut rig = Rig::new(&format!(r#"(signals: [(name: "s")], listeners: [{listeners}])"#));
    rig.open("signal", "s");
    assert_eq!(rig.named("idle listener "), ["l0", "l1", "l2", "l3", "l4", "l5", "show 8 more"]);
    rig.click("idle listener show 8 more");
    assert_eq!(
        rig.named("idle listener ")[6..],
        ["l6", "l7", "l8", "l9", "l10", "l11", "l12", "l13", "show fewer"]
    );
    rig.click("idle listener show fewer");
    rig.open("listener", "l12");
    assert_eq!(rig.named("idle listener ")[5..], ["l12", "show 8 more"]);
}

#[test]
fn a_listener_is_added_from_its_signal_put_first_and_given_one_of_the_games_groups() {
    let mut rig = Rig::new(WIRING);
    let _cave = rig.library.enable_group("cave");
    rig.open("signal", "damage");
    rig.click("Add listener");
    rig.enter("Name", "finale");
    rig.choose("Add response", "ui.credits");
    rig.choose("Group", "cave");
    rig.open("signal", "damage");
    assert!(rig.is_disabled("Down: finale"));
    rig.window.get_by_label("History").scroll_to_me();
    rig.click("Up: finale");
    rig.dispatch("damage", 1);
    assert_eq!(rig.take_calls(), ["ui.credits ()", "hud.show 1"]);
    assert_eq!(rig.library.documents().listener("finale").unwrap().group.as_deref(), Some("cave"));
}

#[test]
fn renaming_what_the_game_looks_up_asks_first_even_on_the_way_to_a_save() {
    let mut rig = Rig::new(WIRING);
    let _healed = rig.library.signal::<i32>("healed").unwrap();
    rig.open("signal", "healed");
    rig.type_in("Name", "cured");
    rig.click("Save");
    rig.assert_shows("The game's code asks for `healed`");
    assert!(!rig.try_to_quit());
    rig.click("Cancel");
    assert_eq!((name(&rig), rig.inspector().has_unsaved_edits()), ("healed".into(), false));

    rig.enter("Name", "cured");
    rig.click("Rename anyway");
    rig.click("Save");
    assert_eq!(
        rig.file(),
        WIRING.replace(r#"healed", payload: "int""#, r#"cured", payload: "int", was: ["healed"]"#)
    );
}

#[test]
fn an_asset_from_a_table_shows_its_row_and_can_be_tried_but_not_changed() {
    let table = r#"(
    for_each: [
        (id: "north", plate: 1),
        (id: "south", plate: 2),
    ],
    signals: [(name: "plate", payload: "int")],
    listeners: [(name: "{id} door", signal: "plate", when: [(is: "{plate}")], responses: [(action: "hud.show")])],
)"#;
    let mut rig = Rig::new(table);
    rig.open("listener", "south door");
    rig.assert_shows("Row 2 at main.signals.ron:4:9, by the entry on line 7");
    rig.assert_shows(r#"(id: "south", plate: 2)"#);
    assert!(["Name", "When", "Only once", "Add response"].iter().all(|it| rig.is_disabled(it)));
    key(&mut rig, Key::Delete);
    rig.click("Enabled now");
    [1, 2].into_iter().for_each(|plate| rig.dispatch("plate", plate));
    assert_eq!(rig.take_calls(), ["hud.show 1"]);

    rig.open("signal", "plate");
    rig.enter("Name", "step");
    rig.click("Rename anyway");
    rig.click("Save");
    assert_eq!(
        rig.file(),
        table.replace(r#""plate""#, r#""step""#).replace(r#""int""#, r#""int", was: ["plate"]"#)
    );
}
