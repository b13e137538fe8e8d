use carrot_signals_assets::{Catalogue, Documents, Severity};

use crate::support::{Game, assert_says};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1");

#[test]
fn files_of_version_1_load_and_every_payload_arrives() {
    let game = Game::empty();
    assert!(game.library.load_dir(FOLDER).unwrap().is_empty());
    let _cave = game.library.enable_group("cave");
    let received = ["spikes", "spikes", "a", "b", "c", "d", "e", "f", "g"].map(|it| game.emit(it));
    let expected = [
        r#"25 "say \"ouch\"" ()"#,
        "",
        "25.0",
        "\"привет\"",
        "true",
        "EntityId(18446744073709551615)",
        "Vec2 { x: 1.0, y: -2.5 }",
        "Vec3 { x: 1.0, y: 2.0, z: 3.0 }",
        "Hit { element: Fire(3), source: Some(EntityId(7)) }",
    ];
    assert_eq!(received, expected);
    assert_eq!(&*game.library.any_signal("damage").unwrap().description(), "Hit points \"lost\"…");
}

#[test]
fn a_catalogue_of_version_1_opens() {
    let (old, new) =
        (Catalogue::in_folder(FOLDER).unwrap().unwrap(), Game::empty().library.catalogue());
    assert_eq!(
        (&old.payloads, &old.actions, &old.signals),
        (&new.payloads, &new.actions, &new.signals)
    );
    let report = Documents::read(FOLDER).unwrap().check(Some(&old));
    assert!(!report.has_errors(), "{report}");
    assert_says(&report, "could not check the game's lookups");
}

#[test]
fn a_catalogue_of_version_2_opens_with_its_shapes_and_lookups() {
    let text = r#"(version: 2, payloads: ["sound"], actions: [], signals: [], descriptions: {},
        shapes: {"sound": Enum("Sound", [("Pop", Unit), ("Tone", Newtype(F32))])}, storable: ["sound"],
        max_depth: Some(256), uses: Some((signals: {"music": "sound"}, clock: true)))"#;
    let file = r#"(signals: [(name: "music", payload: "sound", initial: Tone(1))])"#;
    let catalogue = Catalogue::from_ron(text).unwrap();
    let check = |file: &str| Documents::from_strs([("a", file)]).check(Some(&catalogue));
    assert!(check(file).is_empty());
    assert_says(check(&file.replace("Tone", "Tune")), "did you mean `Tone`?");
    assert_says(check("()"), "the game asks for the signal `music`");
}

#[test]
fn a_files_ron_extensions_reach_its_values() {
    #[derive(Debug, serde::Deserialize)]
    struct Gold(u32);
    let game = Game::empty();
    let _pay = game.library.register_action_with("pay", |Gold(it), log| log.push(it.to_string()));
    game.load(
        r#"#![enable(unwrap_newtypes)]
        Wiring(signals: [Signal(name: "s")], listeners: [(name: "l", signal: "s", responses: [
            (action: "pay", with: 5), (action: "int", with: Some(0x10)),
        ])])"#,
    )
    .unwrap();
    assert_eq!(game.dispatch("s", ()), "5 16");
}

#[test]
fn a_catalogue_opens_with_any_line_ends_or_says_why_not() {
    let catalogue = Game::empty().library.catalogue();
    for line_end in ["\r\n", "\r"] {
        assert_eq!(
            Catalogue::from_ron(&catalogue.to_ron().replace('\n', line_end)).unwrap(),
            catalogue
        );
    }
    for (text, cause) in
        [("", "empty"), ("\u{1b}[32m()", "control character"), ("(actions: [", "never closed")]
    {
        assert_says(Catalogue::from_ron(text).unwrap_err(), cause);
    }
}

#[test]
fn the_whole_files_in_the_designers_manual_have_no_errors_or_warnings() {
    let blocks = include_str!("../../FILES.md").split("```ron").skip(1);
    let texts = blocks.filter_map(|it| it.split("```").next()).filter(|it| it.contains("signals:"));
    let reports = Vec::from_iter(texts.map(|it| Documents::from_strs([("a", it)]).check(None)));
    assert_eq!(reports.len(), 3);
    for report in reports {
        assert!(report.diagnostics().iter().all(|it| it.severity == Severity::Note), "{report}");
    }
}
