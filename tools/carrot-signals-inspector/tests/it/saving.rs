use std::fs;

use carrot_signals_inspector::Inspector;
use egui::{Key, Modifiers, ViewportCommand};

use crate::rig::{Rig, WIRING, library};

fn mine() -> String {
    WIRING.replace("Hit points lost", "Mine")
}

fn theirs() -> String {
    WIRING.replace("Hit points lost", "Theirs")
}

fn edited() -> Rig {
    let mut rig = Rig::new(WIRING);
    rig.open("signal", "damage");
    rig.enter("Description", "Mine");
    rig
}

fn description(rig: &Rig) -> String {
    rig.widget("Description").value().unwrap()
}

/// As a game does when its watcher reports a change.
fn hot_reload(rig: &mut Rig) {
    rig.library.load_dir(rig.folder.path()).unwrap();
    rig.window.run();
}

#[test]
fn a_collision_is_shown_and_overwritten_only_when_asked() {
    let mut rig = edited();
    fs::write(rig.path(), theirs()).unwrap();
    rig.click("Save");
    rig.assert_shows("Something else changed main.signals.ron");
    let line = |text: String| vec![text.lines().nth(4).unwrap().to_owned()];
    assert_eq!((rig.named("theirs "), rig.named("mine   ")), (line(theirs()), line(mine())));
    rig.click("Cancel");
    assert_eq!((rig.file(), description(&rig)), (theirs(), "Mine".into()));

    rig.click("Save");
    rig.click("Keep mine");
    assert_eq!(rig.file(), mine());
}

#[test]
fn a_collision_can_be_settled_their_way_and_that_can_be_undone() {
    let mut rig = edited();
    fs::write(rig.path(), theirs()).unwrap();
    rig.click("Save");
    rig.click("Use theirs");
    assert_eq!((rig.file(), description(&rig)), (theirs(), "Theirs".into()));
    rig.click("Undo");
    rig.click("Save");
    assert_eq!(rig.file(), mine());
}

#[test]
fn a_hot_reload_spares_unsaved_edits() {
    let mut rig = edited();
    fs::write(rig.path(), theirs()).unwrap();
    hot_reload(&mut rig);
    assert_eq!(description(&rig), "Mine");
    rig.assert_shows("collide with changes on disk in main.signals.ron");
    rig.click("Save");
    assert_eq!(rig.file(), theirs());
}

#[test]
fn a_hot_reload_is_merged_and_the_game_runs_both() {
    let mut rig = Rig::new(WIRING);
    rig.open("listener", "health_bar");
    rig.choose("Add response", "ui.credits");
    fs::write(rig.path(), WIRING.replace("25", "7")).unwrap();
    hot_reload(&mut rig);
    rig.library.emitter("spikes").unwrap().dispatch_with(rig.world());
    assert_eq!(rig.take_calls(), ["hud.show 7", "ui.credits ()"]);
}

#[test]
fn undo_survives_reloads_but_never_reverts_theirs() {
    let mut rig = edited();
    rig.click("Save");
    hot_reload(&mut rig);
    fs::write(rig.path(), mine().replace("25", "7")).unwrap();
    hot_reload(&mut rig);
    rig.click("Undo");
    rig.click("Save");
    assert_eq!(rig.file(), WIRING.replace("25", "7"));

    rig.click("Redo");
    rig.click("Save");
    fs::write(rig.path(), theirs()).unwrap();
    hot_reload(&mut rig);
    rig.click("Undo");
    assert_eq!(description(&rig), "Theirs");
}

#[test]
fn a_change_to_another_file_is_taken_up_after_a_save() {
    let mut rig = edited();
    fs::write(rig.folder.path().join("more.signals.ron"), r#"(signals: [(name: "won")])"#).unwrap();
    rig.click("Save");
    assert_eq!(rig.file(), mine());
    rig.assert_shows("signal won");
}

#[test]
fn reload_asks_before_it_discards() {
    let mut rig = edited();
    rig.click("Reload");
    rig.click("Cancel");
    assert_eq!(description(&rig), "Mine");
    rig.click("Reload");
    rig.click("Discard and reload");
    assert_eq!(description(&rig), "Hit points lost");
    assert!(rig.try_to_quit());
}

#[test]
fn quitting_asks_even_with_the_inspector_closed_on_half_typed_text() {
    let mut rig = Rig::new(WIRING);
    rig.open("signal", "damage");
    rig.type_in("Description", "Mine");
    rig.inspector().set_open(false);
    rig.window.run();
    assert!(!rig.try_to_quit());
    rig.click("Save and quit");
    assert_eq!(rig.file(), mine());
    assert!(rig.was_sent(&ViewportCommand::Close) && rig.try_to_quit());
}

#[test]
fn escape_from_the_question_keeps_half_typed_text() {
    let mut rig = Rig::new(WIRING);
    rig.open("signal", "damage");
    rig.type_in("Description", "Mine");
    assert!(!rig.try_to_quit());
    rig.press(Modifiers::NONE, Key::Escape);
    rig.click("Save");
    assert_eq!(rig.file(), mine());
}

#[test]
fn a_broken_hot_reload_shows_its_problem_and_holds_back_stale_emitters() {
    let mut rig = Rig::new(WIRING);
    fs::write(rig.path(), WIRING.replace("25", "true")).unwrap();
    rig.library.load_dir(rig.folder.path()).unwrap_err();
    rig.open("emitter", "spikes");
    rig.assert_shows("1 error");
    assert!(rig.is_disabled("Dispatch"));
}

#[test]
fn without_a_watcher_a_disk_check_takes_up_changes_and_outlasts_a_lost_folder() {
    let mut rig = Rig::new(WIRING);
    rig.open("signal", "damage");
    let check = |rig: &mut Rig| {
        rig.inspector().check_disk();
        rig.window.run();
    };
    fs::write(rig.path(), theirs()).unwrap();
    check(&mut rig);
    assert_eq!(description(&rig), "Theirs");

    fs::remove_dir_all(rig.folder.path()).unwrap();
    check(&mut rig);
    rig.enter("Description", "Mine");
    assert!(!rig.try_to_quit());
    rig.click("Discard and quit");
    assert!(rig.try_to_quit());
}

#[test]
fn quitting_can_discard() {
    let mut rig = edited();
    assert!(!rig.try_to_quit());
    rig.click("Discard and quit");
    assert!(rig.was_sent(&ViewportCommand::Close) && rig.try_to_quit());
    assert_eq!((rig.file(), description(&rig)), (WIRING.into(), "Hit points lost".into()));
}

#[test]
fn a_failed_save_is_shown_and_does_not_quit() {
    let mut rig = Rig::new(WIRING);
    rig.click("New signal");
    rig.click("File");
    rig.type_in("Find", "level/a.signals.ron");
    rig.click("choose level/a.signals.ron");
    rig.enter("Name", "won");
    fs::write(rig.folder.path().join("level"), "a file where the folder should go").unwrap();

    assert!(!rig.try_to_quit());
    rig.click("Save and quit");
    rig.assert_shows("Not saved");
    assert!(!rig.was_sent(&ViewportCommand::Close) && rig.inspector().has_unsaved_edits());
}

#[test]
fn shortcuts_are_the_games_after_a_click_elsewhere() {
    let mut rig = edited();
    rig.window.drag_at(egui::pos2(990.0, 790.0));
    rig.window.drop_at(egui::pos2(990.0, 790.0));
    rig.press(Modifiers::COMMAND, Key::S);
    assert_eq!(rig.file(), WIRING);
}

#[test]
fn assets_loaded_from_strings_can_be_tried_out_but_not_saved() {
    let library = library();
    library.load_strs([("main.signals.ron", WIRING)]).unwrap();
    let mut rig =
        Rig::with_inspector(Inspector::new(&library), library, tempfile::tempdir().unwrap());
    rig.open("listener", "health_bar");
    rig.click("Enabled");
    rig.dispatch("damage", 1);
    assert!(rig.is_disabled("Save"));
    rig.assert_shows("cannot be saved");

    rig.click("Reload");
    rig.click("Discard and reload");
    rig.dispatch("damage", 2);
    assert_eq!(rig.take_calls(), ["hud.show 2"]);
}

const WON: &str = "(\n    signals: [(name: \"won\", description: \"Old\")],\n)";

/// Returns the second file.
fn edited_in_two_files() -> (Rig, std::path::PathBuf) {
    let mut rig = Rig::new(WIRING);
    let other = rig.folder.path().join("more.signals.ron");
    fs::write(&other, WON).unwrap();
    hot_reload(&mut rig);
    for signal in ["damage", "won"] {
        rig.open("signal", signal);
        rig.enter("Description", "Mine");
    }
    (rig, other)
}

#[test]
fn a_comment_added_meanwhile_is_saved_along_with_edits_in_two_files() {
    let (mut rig, other) = edited_in_two_files();
    fs::write(&other, format!("// Theirs\n{WON}")).unwrap();
    rig.click("Save");
    assert_eq!(rig.file(), mine());
    assert_eq!(
        fs::read_to_string(&other).unwrap(),
        format!("// Theirs\n{}", WON.replace("Old", "Mine"))
    );
}

#[test]
fn each_file_is_asked_about_by_itself_even_one_that_changes_during_the_question() {
    let (mut rig, other) = edited_in_two_files();
    fs::write(rig.path(), theirs()).unwrap();
    assert!(!rig.try_to_quit());
    rig.click("Save and quit");
    fs::write(&other, WON.replace("Old", "Theirs")).unwrap();
    rig.click("Keep mine");
    rig.assert_shows("Something else changed more.signals.ron");
    assert!(rig.file() == theirs() && !rig.was_sent(&ViewportCommand::Close));

    rig.click("Use theirs");
    assert_eq!(
        (rig.file(), fs::read_to_string(&other).unwrap()),
        (mine(), WON.replace("Old", "Theirs"))
    );
    assert!(rig.was_sent(&ViewportCommand::Close));
}

#[test]
fn shortcuts_still_work_after_a_click_in_a_question_or_a_list() {
    let mut rig = edited();
    rig.click("Reload");
    rig.click("Cancel");
    rig.press(Modifiers::COMMAND, Key::S);
    assert_eq!(rig.file(), mine());

    rig.enter("Description", "Theirs");
    rig.click("Payload");
    rig.click("Find");
    rig.press(Modifiers::NONE, Key::Escape);
    rig.press(Modifiers::COMMAND, Key::S);
    assert_eq!(rig.file(), theirs());
}

#[test]
fn a_change_under_unsaved_edits_is_announced() {
    let mut rig = edited();
    fs::write(rig.path(), WIRING.replace("25", "7")).unwrap();
    hot_reload(&mut rig);
    rig.assert_shows("Something else changed main.signals.ron: that is merged with your edits");
}

#[test]
fn edits_and_their_undo_follow_a_file_that_is_moved() {
    let mut rig = edited();
    rig.open("emitter", "spikes");
    rig.enter("Value", "7");
    let moved = rig.folder.path().join("moved.signals.ron");
    fs::rename(rig.path(), &moved).unwrap();
    rig.click("Save");
    rig.assert_shows("main.signals.ron has gone: your edits followed it to moved.signals.ron");
    assert_eq!(fs::read_to_string(&moved).unwrap(), mine().replace("25", "7"));
    rig.click("Undo");
    rig.click("Save");
    assert_eq!((fs::read_to_string(&moved).unwrap(), rig.path().exists()), (mine(), false));
}

#[test]
fn a_file_that_has_gone_is_written_again_only_when_asked_and_never_as_a_duplicate() {
    for is_copied in [false, true] {
        let mut rig = edited();
        if is_copied {
            fs::write(rig.folder.path().join("copy.signals.ron"), WIRING).unwrap();
            rig.inspector().check_disk();
            rig.window.run();
        }
        fs::remove_file(rig.path()).unwrap();
        rig.click("Save");
        rig.assert_shows("main.signals.ron has gone");
        rig.click("Write it again");
        assert_eq!(fs::read_to_string(rig.path()).ok(), (!is_copied).then(mine));
        assert_eq!(rig.shows("Not saved"), is_copied);
    }
}

#[test]
fn a_questions_answers_stay_where_they_first_appear() {
    let mut rig = edited();
    rig.click("Reload");
    rig.click("Cancel");
    fs::write(rig.path(), theirs()).unwrap();
    rig.widget("Save").click();
    let mut places = Vec::new();
    for _ in 0..8 {
        rig.window.step();
        // egui first lays a dialog out unseen, with everything disabled.
        if rig.shows("Keep mine") && !rig.is_disabled("Keep mine") {
            places.push(rig.widget("Keep mine").rect());
        }
    }
    places.dedup();
    assert_eq!(places.len(), 1, "{places:?}");
}
