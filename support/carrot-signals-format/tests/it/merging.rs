//! Unsaved edits meet what another program wrote.

use std::fs;

use carrot_signals_format::{Documents, Error, Field, Kind, Side};
use tempfile::TempDir;

use crate::support::{MAIN, WIRING, assert_says, folder, read, text, write};

const OTHER: &str = "z.signals.ron";
const LAVA: &str = r#"(emitters: [(name: "lava", signal: "damage", value: 1)])"#;

fn described(text: &str) -> String {
    WIRING.replace("Hit points lost", text)
}

fn edited() -> (TempDir, Documents) {
    let folder = folder(&[(MAIN, WIRING), (OTHER, LAVA)]);
    let mut documents = Documents::open(folder.path()).unwrap();
    documents.set(Kind::Signal, "damage", Field::Description("Mine")).unwrap();
    documents.set(Kind::Emitter, "lava", Field::Value(Some("2"))).unwrap();
    (folder, documents)
}

#[test]
fn changes_beside_an_edit_are_merged_and_saved() {
    let changes = [
        ("// Combat.", "// Combat, and more."),
        ("game_over", "won"),
        ("emitters: [", "emitters: [ // traps"),
        ("\n", "\r\n"),
    ];
    for (old, new) in changes {
        let (folder, mut documents) = edited();
        write(folder.path(), MAIN, WIRING.replace(old, new));
        assert!(documents.merge_from_disk().unwrap().is_empty(), "{new}");
        documents.save().unwrap();
        assert_eq!(read(folder.path(), MAIN), described("Mine").replace(old, new));
        assert_eq!(read(folder.path(), OTHER), LAVA.replace('1', "2"));
    }
}

#[test]
fn edits_follow_a_file_that_was_moved_and_changed() {
    let (folder, mut documents) = edited();
    fs::remove_file(folder.path().join(MAIN)).unwrap();
    write(folder.path(), "unrelated.signals.ron", "()");
    assert!(documents.merge_from_disk().unwrap()[0].is_gone());

    write(folder.path(), "war.signals.ron", WIRING.replace("Combat", "War"));
    assert!(documents.merge_from_disk().unwrap().is_empty());
    documents.save().unwrap();
    assert_eq!(read(folder.path(), "war.signals.ron"), described("Mine").replace("Combat", "War"));
    assert!(!folder.path().join(MAIN).exists());
}

#[test]
fn a_collision_shows_only_itself_and_either_choice_keeps_everything_else() {
    for (winner, kept) in [(Side::Mine, "Mine"), (Side::Theirs, "Theirs")] {
        let (folder, mut documents) = edited();
        documents.set(Kind::Emitter, "spikes", Field::Value(Some("99"))).unwrap();
        write(folder.path(), MAIN, described("Theirs").replace("Combat", "War"));
        let [conflict] = &documents.merge_from_disk().unwrap()[..] else { panic!("not one") };
        assert!(matches!(documents.save(), Err(Error::ChangedOnDisk(_))));

        let line = |text| described(text).lines().nth(4).unwrap().to_owned();
        let differing =
            conflict.difference().into_iter().filter_map(|(it, line)| Some((it?, line)));
        assert_eq!(
            Vec::from_iter(differing),
            [(Side::Theirs, line("Theirs")), (Side::Mine, line("Mine"))]
        );
        documents.resolve(conflict, winner);
        documents.save().unwrap();
        assert_eq!(
            read(folder.path(), MAIN),
            described(kept).replace("Combat", "War").replace("25", "99")
        );
        assert_eq!(read(folder.path(), OTHER), LAVA.replace('1', "2"));
    }
}

#[test]
fn losing_what_was_edited_is_a_conflict() {
    let without_damage = WIRING.lines().filter(|it| !it.contains("keep small"));
    let theirs = [
        Some(without_damage.map(|it| format!("{it}\n")).collect()),
        Some(WIRING.replace("(name: \"damage\"", "// (name: \"damage\"")),
        Some(WIRING.replace("Combat", "\0")),
        Some(String::new()),
        None,
    ];
    for theirs in theirs {
        let (folder, mut documents) = edited();
        fs::remove_file(folder.path().join(MAIN)).unwrap();
        theirs.iter().for_each(|text| write(folder.path(), MAIN, text));
        let conflicts = documents.merge_from_disk().unwrap();
        assert_eq!((conflicts.len(), text(&documents, MAIN)), (1, described("Mine")), "{theirs:?}");
        documents.resolve(&conflicts[0], Side::Mine);
        documents.save().unwrap();
        assert_eq!(read(folder.path(), MAIN), described("Mine"));
    }
}

#[test]
fn undo_takes_back_my_edits_and_my_choice_but_not_their_changes() {
    let folder = folder(&[(MAIN, WIRING)]);
    let mut documents = Documents::open(folder.path()).unwrap();
    let start = documents.snapshot();
    documents.set(Kind::Signal, "damage", Field::Description("Mine")).unwrap();
    let mine = documents.snapshot();
    write(folder.path(), MAIN, described("Theirs").replace("25", "7"));
    write(folder.path(), OTHER, LAVA);
    let conflicts = documents.merge_from_disk().unwrap();
    documents.resolve(&conflicts[0], Side::Theirs);
    assert!(!documents.is_modified());

    documents.restore(&mine);
    assert_eq!(text(&documents, MAIN), described("Mine").replace("25", "7"));
    assert_eq!(text(&documents, OTHER), LAVA);
    documents.restore(&start);
    assert!(!documents.is_modified());
}

#[test]
fn undo_outlasts_a_file_that_was_empty_for_a_moment() {
    let (folder, mut documents) = edited();
    let before = documents.snapshot();
    documents.set(Kind::Signal, "damage", Field::Description("Later")).unwrap();
    documents.save().unwrap();
    for text in [String::new(), described("Later").replace("25", "7")] {
        write(folder.path(), MAIN, text);
        documents.merge_from_disk().unwrap();
    }
    documents.restore(&before);
    assert_eq!(text(&documents, MAIN), described("Mine").replace("25", "7"));
}

#[test]
fn whatever_they_type_keeping_mine_keeps_my_edit() {
    let scraps = ["", "\n", "\r\n", "// é\n", "\"", "\\", ",", " ", "/*", "(name: \"x\"),", "7"];
    let mut random = fastrand::Rng::with_seed(2);
    let (folder, edited) = edited();
    for _ in 0..500 {
        let mut theirs = WIRING.to_owned();
        for _ in 0..random.usize(1..4) {
            let start = theirs.floor_char_boundary(random.usize(..theirs.len()));
            let end = theirs.floor_char_boundary(start + random.usize(..3) * random.usize(..30));
            theirs.replace_range(start..end, scraps[random.usize(..scraps.len())]);
        }
        write(folder.path(), MAIN, &theirs);
        let mut documents = edited.clone();
        for conflict in documents.merge_from_disk().unwrap() {
            assert!(conflict.difference().iter().any(|(side, _)| side.is_some()), "{theirs}");
            documents.resolve(&conflict, Side::Mine);
        }
        assert!(text(&documents, MAIN).contains("\"Mine\""), "{theirs}");
    }
}

#[test]
fn keeping_my_cooldown_keeps_the_signal_that_they_added() {
    let folder = folder(&[(MAIN, WIRING)]);
    let mut documents = Documents::open(folder.path()).unwrap();
    let second = std::time::Duration::from_secs(1);
    documents.set(Kind::Listener, "bar", Field::Cooldown(Some(second))).unwrap();
    let with_signal = |text: &str| text.replace("signals: [\n", "signals: [\n(name: \"won\"),\n");
    let expected = with_signal(&text(&documents, MAIN));
    write(folder.path(), MAIN, with_signal(WIRING).replace("\"bar\",", "\"bar\", cooldown: 2,"));
    let [conflict] = &documents.merge_from_disk().unwrap()[..] else { panic!("not one") };
    documents.resolve(conflict, Side::Mine);
    assert_eq!(text(&documents, MAIN), expected);
}

#[test]
fn a_field_that_each_side_adds_on_a_line_of_its_own_is_a_problem_that_an_edit_mends() {
    let start = "(listeners: [(\nname: \"l\",\nsignal: \"s\",\nresponses: [],\n)], signals: [(name: \"s\")])";
    let folder = folder(&[(MAIN, start)]);
    let mut documents = Documents::open(folder.path()).unwrap();
    documents.set(Kind::Listener, "l", Field::Once(true)).unwrap();
    write(folder.path(), MAIN, start.replace("(\n", "(\nonce: true,\n"));
    assert!(documents.merge_from_disk().unwrap().is_empty());
    assert_says(documents.check(None), "`once` is given twice");
    documents.set(Kind::Listener, "l", Field::Once(false)).unwrap();
    assert!(!documents.check(None).has_errors());
}

/// The entries repeat their lines, which is what can mislead a comparison.
#[test]
fn random_edits_to_different_listeners_merge_to_their_sum() {
    let listener =
        |n| format!("// {n}\n(name: \"{n}\", signal: \"s\", responses: [\n(action: \"a\"),\n]),\n");
    let start = format!("(listeners: [\n{}])\n", String::from_iter((0..6).map(listener)));
    let apply = |documents: &mut Documents, edits: &[(u8, u8)]| {
        for (name, edit) in edits.iter().map(|(n, edit)| (n.to_string(), edit)) {
            _ = match edit {
                0 => documents.set(Kind::Listener, &name, Field::Once(true)),
                1 => documents.add_response(&name, "a", None),
                2 => documents.set_response(&name, 0, "b", None),
                3 => documents.remove_response(&name, 0),
                _ => documents.remove(Kind::Listener, &name),
            };
        }
    };
    let (mut random, folder) = (fastrand::Rng::with_seed(5), folder(&[]));
    for _ in 0..400 {
        let [my_edits, their_edits] =
            [0, 1].map(|side| [(); 3].map(|()| (2 * random.u8(..3) + side, random.u8(..5))));
        write(folder.path(), MAIN, &start);
        let mut mine = Documents::open(folder.path()).unwrap();
        let mut sum = mine.clone();
        apply(&mut mine, &my_edits);
        apply(&mut sum, &their_edits);
        write(folder.path(), MAIN, text(&sum, MAIN));
        apply(&mut sum, &my_edits);
        assert!(mine.merge_from_disk().unwrap().is_empty(), "{my_edits:?} {their_edits:?}");
        assert_eq!(text(&mine, MAIN), text(&sum, MAIN), "{my_edits:?} {their_edits:?}");
    }
}
