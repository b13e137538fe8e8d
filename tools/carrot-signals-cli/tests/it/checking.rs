use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Project, WIRING};

#[test]
fn a_clean_folder_passes_and_says_what_went_unchecked() {
    let summary = "Checked 2 signals, 2 listeners and 2 emitters in 1 file: 0 errors, 0 warnings.";
    Project::new(WIRING)
        .carrot(&["check", "."])
        .expect(0, &[summary, "could not check these actions: `hud.show`, `wait`"]);
}

#[test]
fn every_error_is_shown_with_its_place_and_line() {
    let run = Project::new(&WIRING.replace("group", "gruop").replace("25", "true"))
        .carrot(&["check", "."]);
    let line = r#"5 |         (name: "bar", signal: "damage", gruop: "hud""#;
    run.expect(
        1,
        &["a.signals.ron:5:41", line, "did you mean `group`?", "a.signals.ron:10:58", "2 errors"],
    );
    assert!(!run.out.contains('\u{1b}'), "colour is for terminals");
}

#[test]
fn a_catalogue_is_found_in_the_folder_or_named() {
    let project = Project::new(WIRING);
    let catalogue =
        r#"(actions: [(name: "hud.show", payload: "int"), (name: "wait", payload: "float")])"#;
    project.write("signals.catalogue.ron", catalogue);
    project.write("old.ron", &catalogue.replace("wait", "await"));
    assert_eq!(project.carrot(&["check", "."]).out.lines().count(), 1);
    project
        .carrot(&["check", ".", "--catalogue", "old.ron"])
        .expect(1, &["unknown action `wait`", "`await`"]);
    project
        .carrot(&["check", ".", "--catalogue", "gone.ron"])
        .expect(1, &["gone.ron: cannot be read"]);
    project.carrot(&["check", ".", "--catalogue", "a.signals.ron"]).expect(1, &["not a catalogue"]);
}

#[test]
fn a_wrong_call_exits_with_2_and_a_missing_folder_with_1() {
    let project = Project::new(WIRING);
    for call in [
        &["check"][..],
        &["chek", "."],
        &["graph", ".", "--format", "png"],
        &["rename", ".", "over", ""],
    ] {
        project.carrot(call).expect(2, &["error:"]);
    }
    project.carrot(&["list", "a.signals.ron"]).expect(1, &["it is a file; name the folder"]);
    project.carrot(&["check", "gone"]).expect(1, &["cannot read the folder gone"]);
}

#[test]
fn json_has_the_same_form_for_every_outcome() {
    let project = Project::new(&WIRING.replace("25", "true"));
    let check = |arguments: &[&str]| {
        let run = project.carrot(&[&["check", "--format", "json"], arguments].concat());
        assert_eq!(run.err, "");
        (run.code, serde_json::from_str::<Value>(&run.out).unwrap())
    };
    let (code, report) = check(&["."]);
    let file = Path::new(".").join("a.signals.ron");
    let expected = json!({
        "severity": "error",
        "code": "WrongType",
        "message": "this is not a value of type `int`: Expected integer",
        "help": "one is written like `25`",
        "location": { "file": file, "line": 10, "column": 58, "end_column": 62 },
        "related": null,
        "template": null,
        "subject": { "kind": "emitter", "name": "spikes", "response": null },
    });
    assert_eq!((code, &report["errors"], &report["problems"][0]), (1, &json!(1), &expected));

    for (call, cause) in
        [(&["gone"][..], "Unreadable"), (&[".", "--catalogue=gone"], "BadCatalogue")]
    {
        let (code, report) = check(call);
        assert_eq!(
            (code, &report["errors"], &report["problems"][0]["code"]),
            (1, &json!(1), &json!(cause))
        );
    }
    project.write("a.signals.ron", "()");
    assert_eq!(check(&["."]), (0, json!({ "errors": 0, "warnings": 0, "problems": [] })));
}

#[test]
fn one_file_is_checked_as_part_of_its_folder() {
    let project = Project::new(&WIRING.replace("25", "true"));
    let lava = |signal| format!(r#"(emitters: [(name: "lava", signal: "{signal}", value: 1)])"#);
    project.write("b.signals.ron", &lava("damage"));
    let passed = "Checked b.signals.ron as part of the folder .: 0 errors, 0 warnings. The other files have 1 error.";
    project.carrot(&["check", "b.signals.ron"]).expect(0, &[passed]);
    project.carrot(&["check", "./a.signals.ron"]).expect(1, &["a.signals.ron:10:58"]);

    std::fs::create_dir(project.0.path().join("cave")).unwrap();
    project.write("signals.catalogue.ron", "()");
    project.write("cave/c.signals.ron", &lava("damge").replace("lava", "pit"));
    let run = project.carrot(&["check", "cave/c.signals.ron"]);
    run.expect(1, &["did you mean `damage`?", "the folder .: 1 error"]);
    project.carrot(&["check", "signals.catalogue.ron"]).expect(1, &["is not a signal file"]);
}
