use carrot_signals_assets::{Documents, Error, Field, Kind};

use crate::support::{MAIN, WIRING, assert_says};

#[track_caller]
fn edited<R>(text: &str, edit: impl FnOnce(&mut Documents) -> Result<R, Error>) -> String {
    let mut documents = Documents::from_strs([(MAIN, text)]);
    edit(&mut documents).unwrap();
    documents.files().next().unwrap().text().into()
}

#[test]
fn a_rename_touches_references_but_not_lookalikes() {
    let text = |signal: &str, emitter: &str| {
        format!(
            r#"// "x" is kept here
            (signals: [(name: "{signal}", description: "x")], emitters: [(name: "{emitter}", signal: "{signal}")],
             listeners: [(name: "x", signal: "{signal}", responses: [
                (action: "say", with: "x"), (action: "carrot.emit", with: Some("{emitter}")), (action: "carrot.enable", with: "x"),
            ])])"#
        )
    };
    assert_eq!(
        edited(&text("x", "x"), |it| it.rename(Kind::Signal, "x", "a\"b")),
        text("a\\\"b", "x")
    );
    assert_eq!(edited(&text("x", "x"), |it| it.rename(Kind::Emitter, "x", "y")), text("x", "y"));
}

#[test]
fn a_new_entry_follows_the_layout_around_it() {
    let layouts = [
        ("(signals: [(name: \"a\")])", "(signals: [(name: \"a\"), (name: \"n\")])"),
        (
            "(signals: [\r\n\t(name: \"a\") // a \r\n])",
            "(signals: [\r\n\t(name: \"a\"), // a \r\n\t(name: \"n\")\r\n])",
        ),
        (
            "(\n  signals: [ // none\n  ],\n)",
            "(\n  signals: [ // none\n      (name: \"n\"),\n  ],\n)",
        ),
        (
            "(\n    version: 1,\n)",
            "(\n    version: 1,\n    signals: [\n        (name: \"n\"),\n    ],\n)",
        ),
        (
            "// soon",
            "// soon\n(\n    version: 1,\n    signals: [\n        (name: \"n\"),\n    ],\n)\n",
        ),
    ];
    for (before, after) in layouts {
        assert_eq!(edited(before, |it| it.add_signal(MAIN, "n", "none")), after);
    }
}

#[test]
fn removing_takes_the_line_but_no_comment_beside_it() {
    let without = |name| edited(WIRING, |it| it.remove(Kind::Signal, name));
    assert_eq!(
        without("healed"),
        WIRING.replace("        (name: \"healed\", payload: \"int\"),\n", "")
    );
    assert_says(without("damage"), "signals: [\n        // keep small\n        (name: \"healed\"");
}

#[test]
fn setting_and_unsetting_a_field_restores_the_text() {
    let text = edited(WIRING, |it| {
        it.set(Kind::Listener, "bar", Field::Enabled(false))?;
        it.set(Kind::Listener, "bar", Field::Group(Some("cave")))?;
        it.add_response("bar", "none", None)?;
        assert_says(
            it.files().next().unwrap().text(),
            r#"(action: "none")], enabled: false, group: "cave")"#,
        );
        it.remove_response("bar", 1)?;
        it.set(Kind::Listener, "bar", Field::Enabled(true))?;
        it.set(Kind::Listener, "bar", Field::Group(None))
    });
    assert_eq!(text, WIRING);
}

#[test]
fn swapped_responses_keep_their_comments() {
    let text = |a: &str, b: &str| {
        format!("(listeners: [(name: \"l\", signal: \"s\", responses: [\n{a}\n{b}\n])])")
    };
    let (a, b) = ("(action: \"a\"), // first", "(action: \"b\", with: 1),");
    assert_eq!(edited(&text(a, b), |it| it.swap_responses("l", 0, 1)), text(b, a));
}

#[test]
fn a_refused_edit_says_why_and_changes_nothing() {
    type Edit = fn(&mut Documents) -> Result<(), Error>;
    let refusals: [(Edit, &str); 9] = [
        (|it| it.rename(Kind::Signal, "damage", "healed").map(drop), "already exists"),
        (|it| it.rename(Kind::Signal, "damage", "").map(drop), "empty"),
        (|it| it.remove(Kind::Listener, "baz"), "did you mean `bar`"),
        (|it| it.add_signal("../out.signals.ron", "n", "int"), "inside the folder"),
        (|it| it.add_signal("notes.txt", "n", "int"), ".signals.ron"),
        (|it| it.set(Kind::Signal, "damage", Field::Enabled(true)), "no signal has"),
        (
            |it| it.set(Kind::Emitter, "spikes", Field::Value(Some("1), (name: \"x\""))),
            "closes nothing",
        ),
        (
            |it| {
                it.set(
                    Kind::Emitter,
                    "spikes",
                    Field::Value(Some(&("[".repeat(62) + &"]".repeat(62)))),
                )
            },
            "64 deep",
        ),
        (|it| it.set_response("bar", 1, "none", None), "position 1"),
    ];
    let mut documents = Documents::from_strs([(MAIN, WIRING)]);
    for (edit, reason) in refusals {
        assert_says(edit(&mut documents).unwrap_err(), reason);
        assert!(!documents.is_modified());
    }
}

#[test]
fn a_broken_file_is_never_edited_and_blocks_a_rename() {
    let mut documents = Documents::from_strs([(MAIN, WIRING), ("b.signals.ron", "(emitters: [")]);
    assert_says(
        documents.add_signal("b.signals.ron", "n", "int").unwrap_err(),
        "b.signals.ron:1:12",
    );
    assert_says(
        documents.rename(Kind::Signal, "damage", "hurt").unwrap_err(),
        "b.signals.ron:1:12",
    );
    documents.add_signal(MAIN, "n", "int").unwrap();
}
