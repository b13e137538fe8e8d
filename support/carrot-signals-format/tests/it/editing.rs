use std::time::Duration;

use carrot_signals_format::{Comparison, Condition, Documents, Error, Field, Kind};

use crate::support::{MAIN, WIRING, assert_says, edited};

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
            r#"enabled: false, group: "cave", responses: [(action: "int"), (action: "none")])"#,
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
    let refusals: [(Edit, &str); 11] = [
        (|it| it.rename(Kind::Signal, "damage", "healed").map(drop), "already exists"),
        (|it| it.rename(Kind::Signal, "damage", "").map(drop), "empty"),
        (|it| it.remove(Kind::Listener, "baz"), "did you mean `bar`"),
        (|it| it.add_signal("../out.signals.ron", "n", "int"), "inside the folder"),
        (|it| it.add_signal("Main.signals.ron", "n", "int"), "same as main.signals.ron"),
        (|it| it.remove_condition("bar", 0), "no condition at position 0"),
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

#[test]
fn a_new_listener_has_its_settings_on_one_line_and_each_response_on_its_own() {
    let low = Condition { signal: None, comparison: Comparison::Below, value: "20" };
    let text = edited("", |it| {
        it.add_listener(MAIN, "warn", "hp")?;
        it.add_response("warn", "carrot.forward", Some("\"low\""))?;
        it.add_response("warn", "beep", None)?;
        it.set_delay("warn", 1, Some(Duration::from_millis(1100)))?;
        it.add_condition("warn", low)?;
        it.add_condition("warn", low)?;
        it.set_condition(
            "warn",
            1,
            Condition { signal: Some("cut"), comparison: Comparison::Is, value: "false" },
        )?;
        it.set(Kind::Listener, "warn", Field::Once(true))?;
        it.set(Kind::Listener, "warn", Field::Cooldown(Some(Duration::from_millis(200))))
    });
    let expected = r#"
        (name: "warn", signal: "hp", when: [(below: 20), (signal: "cut", is: false)], once: true, cooldown: 0.2, responses: [
            (action: "carrot.forward", with: "low"),
            (action: "beep", delay: 1.1),
        ]),
"#;
    assert_says(&text, expected);
    let text = edited(&text, |it| {
        it.set_delay("warn", 1, None)?;
        it.remove_condition("warn", 0)?;
        it.remove_condition("warn", 0)?;
        it.set(Kind::Listener, "warn", Field::Once(false))?;
        it.set(Kind::Listener, "warn", Field::Cooldown(Some(Duration::ZERO)))
    });
    assert_says(&text, "(name: \"warn\", signal: \"hp\", responses: [\n");
    assert_says(&text, "(action: \"beep\"),");
}

#[test]
fn an_emitter_has_a_value_or_an_add_but_never_both() {
    let adding = edited(WIRING, |it| {
        it.set(Kind::Signal, "healed", Field::Initial(Some("0")))?;
        it.set(Kind::Emitter, "spikes", Field::Add(Some("1")))
    });
    let remembering =
        WIRING.replace("\"healed\", payload: \"int\"", "\"healed\", payload: \"int\", initial: 0");
    assert_eq!(adding, remembering.replace("value: 25", "add: 1"));
    assert_eq!(
        edited(&adding, |it| it.set(Kind::Emitter, "spikes", Field::Value(Some("25")))),
        remembering
    );
}

#[test]
fn a_copy_refers_to_itself_where_the_original_does() {
    let entry = |name| {
        format!(
            r#"(name: "{name}", signal: "a", responses: [(action: "carrot.disable", with: "{name}")])"#
        )
    };
    let text = edited(&format!("(listeners: [{}])", entry("a")), |it| {
        it.duplicate(Kind::Listener, "a", "copy")
    });
    assert_eq!(text, format!("(listeners: [{}, {}])", entry("a"), entry("copy")));
}

#[test]
fn a_moved_asset_takes_its_comments_and_leaves_the_others() {
    let moved = "\t// Why.\n\t/* Two\n\t   lines. */\n\t(name: \"b\", // inside\n\t\tpayload: \"int\"), // beside\n";
    let rest = "(signals: [\n\t(name: \"a\"), // of a\n\t// Heading.\n\n@\t(name: \"c\"),\n])";
    let targets = [
        (
            "(signals: [\n  (name: \"x\") // of x\n])",
            "(signals: [\n  (name: \"x\"), // of x\n  // Why.\n  /* Two\n     lines. */\n  (name: \"b\", // inside\n  \tpayload: \"int\") // beside\n])",
        ),
        (
            "(signals: [(name: \"x\")])",
            "(signals: [(name: \"x\"), \n// Why.\n/* Two\n   lines. */\n(name: \"b\", // inside\n\tpayload: \"int\") // beside\n])",
        ),
    ];
    for (before, after) in targets {
        let mut documents =
            Documents::from_strs([(MAIN, &*rest.replace('@', moved)), ("z.signals.ron", before)]);
        documents.move_to(Kind::Signal, "b", "z.signals.ron").unwrap();
        assert_eq!(
            Vec::from_iter(documents.files().map(|it| it.text())),
            [&rest.replace('@', ""), after]
        );
    }
}

#[test]
fn a_move_leaves_a_string_that_spans_lines_as_it_is_and_no_empty_new_file() {
    let mut documents =
        Documents::from_strs([(MAIN, "(signals: [\n (name: \"a\", description: \"x\n y\"),\n])")]);
    for file in ["new.signals.ron", MAIN] {
        documents.move_to(Kind::Signal, "a", file).unwrap();
        assert_eq!(&*documents.signal("a").unwrap().description, "x\n y");
    }
    assert_eq!(documents.files().len(), 1);
}
