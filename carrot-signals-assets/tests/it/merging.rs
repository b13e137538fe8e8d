//! Unsaved edits meet what another program wrote.

use std::{collections::BTreeSet, fs, path::Path};

use carrot_signals_assets::{Documents, Error, Field, Kind, Side};
use tempfile::TempDir;

use crate::support::{MAIN, WIRING, folder, read, write};

const OTHER: &str = "z.signals.ron";
const LAVA: &str = r#"(emitters: [(name: "lava", signal: "damage", value: 1)])"#;

fn text(documents: &Documents, path: &str) -> String {
    documents.files().find(|it| it.path() == Path::new(path)).unwrap().text().into()
}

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
        ("    signals: [\n", "    signals: [\n        // On the line above.\n"),
        ("// keep small", "// on the same line"),
        (r#""damage", payload: "int""#, r#""damage", payload: "float""#),
        ("\"healed\"", "\"mended\""),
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
fn what_cannot_be_merged_safely_is_a_conflict() {
    let without_damage = WIRING.lines().filter(|it| !it.contains("keep small"));
    let theirs = [
        Some(without_damage.map(|it| format!("{it}\n")).collect()),
        Some(WIRING.replace("(name: \"damage\"", "// (name: \"damage\"")),
        Some(WIRING.replace("emitters: [", "emitters: ")),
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

/// Edits to different assets never collide, unless one is next to a removal. Whenever they merge, the
/// result is that of making them one after the other.
#[test]
fn random_edits_to_different_assets_merge_to_their_sum() {
    let listener = |n| {
        format!(
            "        (name: \"l{n}\", signal: \"s\", responses: [\n            (action: \"a\"),\n        ]),\n"
        )
    };
    let start =
        format!("(\n    listeners: [\n{}    ],\n)\n", String::from_iter((0..6).map(listener)));
    let apply = |documents: &mut Documents, edits: &[(usize, u8)]| {
        for (n, edit) in edits {
            let name = &format!("l{n}");
            _ = match edit {
                0 => documents.set(Kind::Listener, name, Field::Once(true)),
                1 => documents.set(Kind::Listener, name, Field::Signal("t")),
                2 => documents.add_response(name, "a", Some("1")),
                3 => documents.set_response(name, 0, "b", None),
                4 => documents.duplicate(Kind::Listener, name, &format!("copy{n}")),
                5 => documents.rename(Kind::Listener, name, &format!("new{n}")).map(drop),
                6 => documents.remove_response(name, 0),
                _ => documents.remove(Kind::Listener, name),
            };
        }
    };
    // Two that are added at the end may come in either order.
    let entries = |it: &Documents| {
        BTreeSet::from_iter(
            text(it, MAIN).replace("    ],\n)\n", "").split("        (name").map(String::from),
        )
    };
    let (mut random, mut merged) = (fastrand::Rng::with_seed(5), 0);
    let folder = folder(&[]);
    for _ in 0..400 {
        let mut owners = [0, 1, 2, 3, 4, 5];
        random.shuffle(&mut owners);
        let [my_edits, their_edits] = [&owners[..3], &owners[3..]].map(|owned| {
            Vec::from_iter((0..3).map(|_| (owned[random.usize(..3)], random.u8(..8))))
        });
        write(folder.path(), MAIN, &start);
        let mut mine = Documents::open(folder.path()).unwrap();
        let mut sum = mine.clone();
        apply(&mut mine, &my_edits);
        apply(&mut sum, &their_edits);
        write(folder.path(), MAIN, text(&sum, MAIN));
        apply(&mut sum, &my_edits);

        if mine.merge_from_disk().unwrap().is_empty() {
            assert_eq!(entries(&mine), entries(&sum), "{my_edits:?} {their_edits:?}");
            merged += 1;
        } else {
            assert!(
                my_edits.iter().chain(&their_edits).any(|it| it.1 >= 6),
                "{my_edits:?} {their_edits:?}"
            );
        }
    }
    assert!(merged > 300, "only {merged} merged");
}

#[test]
fn their_edit_never_lands_in_an_entry_that_only_looks_like_the_one_they_meant() {
    let start =
        "(listeners: [\n(name: \"l\", signal: \"s\", responses: [\n(action: \"a\"),\n]),\n])\n";
    let folder = folder(&[(MAIN, start)]);
    let mut documents = Documents::open(folder.path()).unwrap();
    documents.duplicate(Kind::Listener, "l", "copy").unwrap();
    documents.remove_response("l", 0).unwrap();
    write(folder.path(), MAIN, start.replace("\"a\"", "\"b\""));
    assert_eq!(documents.merge_from_disk().unwrap().len(), 1);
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
