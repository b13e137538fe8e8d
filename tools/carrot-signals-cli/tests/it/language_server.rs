//! `carrot lsp`

use serde_json::{Value, json};

use crate::lsp_client::{Client, apply};

const CATALOGUE: (&str, &str) = (
    "signals.catalogue.ron",
    r#"(
    payloads: ["hit"],
    actions: [(name: "hurt", payload: "hit"), (name: "quit", payload: "none")],
    signals: [(name: "tick", payload: "none")],
    descriptions: {"hurt": "Takes *hit* points"},
    shapes: {"hit": Struct("Hit", Fields([
        (name: "element", shape: Enum("Element", [("Fire", Unit), ("Mix", Newtype(List(Outer("Element"))))])),
        (name: "crit", shape: Option(Bool), is_optional: true),
    ]))},
    storable: ["hit"],
    uses: Some((signals: {"damage": "hit"}, groups: ["cave"], clock: true)),
)"#,
);
const SIGNALS: (&str, &str) = (
    "a.signals.ron",
    r#"(signals: [(name: "damage", payload: "hit", description: "<b>Ouch</b>"), (name: "lit", payload: "bool", initial: false)])"#,
);
const B: &str = "rooms/b.signals.ron";

fn game() -> Client {
    Client::new(&[CATALOGUE, SIGNALS, (B, "")])
}

fn listener(fields: &str) -> String {
    format!("(listeners: [\r\n  /* 🥕🥕 */ (name: \"l\", {fields}),\r\n])")
}

fn quits_on(signal: &str) -> String {
    listener(&format!(r#"signal: "{signal}", responses: [(action: "quit")]"#))
}

fn all(list: &Value, field: &str) -> String {
    let items = list.as_array().into_iter().flatten();
    Vec::from_iter(items.map(|it| it[field].as_str().unwrap())).join(" ")
}

#[test]
fn problems_follow_unsaved_buffers_across_files() {
    let mut client = Client::new(&[CATALOGUE, SIGNALS, (B, &quits_on("lit"))]);
    client.type_in(SIGNALS.0, &SIGNALS.1.replace("lit", "lid"));
    let found = client.expect_problems(B, &["Dangling"]);
    assert_eq!(found[0]["message"], "there is no signal named `lit`\ndid you mean `lid`?");
    client.type_in("new.signals.ron", r#"(signals: [(name: "lit")])"#);
    client.expect_problems(B, &[]);
    client.type_in(SIGNALS.0, SIGNALS.1);
    let found = client.expect_problems("new.signals.ron", &["Duplicate"]);
    assert_eq!(found[0]["relatedInformation"][0]["location"]["uri"], client.uri(SIGNALS.0));
    client.close("new.signals.ron");
    client.expect_problems("new.signals.ron", &[]);
}

#[test]
fn a_catalogue_that_changes_on_disk_is_read_again() {
    let mut client = game();
    client.type_in(B, &quits_on("damage"));
    assert_eq!(client.latest_problems(B), json!([]));
    let renamed = CATALOGUE.1.replace("quit", "exit");
    for (catalogue, codes) in
        [(&*renamed, &["UnknownAction"][..]), ("(", &["Unchecked", "Unchecked", "Unreadable"])]
    {
        client.project.write(CATALOGUE.0, catalogue);
        client.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
        client.expect_problems(B, codes);
    }
}

#[test]
fn did_you_mean_is_a_quick_fix() {
    let mut client = game();
    let right = listener(
        r#"signal: "damage", group: "cave", once: true, responses: [(action: "hurt", with: (element: /* hot */ Fire))]"#,
    );
    let table = r#"(for_each: [(room: "a", on: "lit")], listeners: [(name: "in {room}", signal: "{on}", responses: [(action: "quit")])])"#;
    let slips = [
        ("damage", "damge"),
        ("cave", "cavr"),
        ("once", "onse"),
        ("true", "True"),
        ("hurt", "hurl"),
        ("Fire", "Fira"),
        ("element", "elemnt"),
    ];
    let in_table = [("{room}", "{rom}"), ("lit", "lid")].map(|it| (table, it));
    for (right, (word, slip)) in slips.map(|it| (&*right, it)).into_iter().chain(in_table) {
        let wrong = right.replace(word, slip);
        client.type_in(B, &wrong);
        let params = json!({"context": {"diagnostics": client.latest_problems(B)}});
        let actions = client.ask("codeAction", B, &wrong, params.clone()).unwrap();
        assert_eq!(client.edited(&actions[0]["edit"]), [right], "{slip}");
        let moved = wrong.replace("(name", " (name").replace("(room", " (room");
        assert_eq!(client.ask("codeAction", B, &moved, params), Ok(json!([])), "{slip}");
    }
    // The fix would put one row's name in place of the placeholder.
    client.type_in(B, &table.replace("{on}", "{on}s"));
    let found = client.latest_problems(B);
    assert!(
        found[0]["message"].as_str().unwrap().contains("mean `lit`") && found[0]["data"].is_null()
    );
}

#[test]
fn completion_knows_what_belongs_at_the_cursor() {
    let mut client = game();
    let built_in = "carrot.emit carrot.enable carrot.disable carrot.forward carrot.send carrot.add carrot.toggle carrot.cancel";
    for (fields, labels) in [
        (r#"signal: "|""#, "damage lit tick"),
        ("group: |", "cave"),
        ("once: t|", "true false"),
        (r#"responses: [(|, action: "quit")]"#, "with from signal delay"),
        (r#"cases: [(responses: []), (|)]"#, "when responses"),
        (r#"cases: [(responses: [(action: "|")])]"#, &format!("hurt quit {built_in}")),
        (r#"responses: [(action: "carrot.cancel", with: "|")]"#, "l"),
        (r#"responses: [(action: "carrot.send", signal: "lit", with: |)]"#, "true false"),
        (r#"responses: [(with: (|), action: "hurt")]"#, "element crit"),
        (r#"responses: [(action: "hurt", with: (crit: Some(|)))]"#, "true false"),
        (r#"signal: "damage", cases: [(when: [(is: (element: Mix([Fire, |])))])]"#, "Fire Mix"),
        (r#"signal: "damage", when: [(signal: "lit", is: |)]"#, "true false"),
        (r#"description: "(signal: |""#, ""),
        ("/* signal: | */", ""),
    ] {
        let found = client.ask("completion", B, &listener(fields), json!({})).unwrap();
        assert_eq!(all(&found["items"], "label"), labels, "{fields}");
    }
}

#[test]
fn completion_finishes_an_entry_that_is_half_typed() {
    let mut client = game();
    for (typed, label, finished) in [
        (r#"(name: "🥕", sig|"#, "signal", r#"(name: "🥕", signal: "#),
        (r#"(sig|nl: "x")"#, "signal", r#"(signal: "x")"#),
        ("(signal: |", "damage", r#"(signal: "damage""#),
        (r#"(signal: "be|"#, "below \"it\"", r#"(signal: "below \"it\"""#),
        (r#"(signal: "ab|, name: "e")"#, "{above}", r#"(signal: "{{above}}", name: "e")"#),
        (r#"(signal: "ro|xx", name: "e")"#, "room a", r#"(signal: "room a", name: "e")"#),
    ] {
        let file = |entry: &str| {
            let [above, below] =
                [r#"(name: "{{above}}"), (name: "room {id}")"#, r#"(name: "below \"it\"")"#];
            let signals = |names| format!("signals: [{names}],\r\n");
            let (before, after) = match label.starts_with("below") {
                true => (String::new(), signals(below)),
                false => (signals(above), String::new()),
            };
            format!("(for_each: [(id: \"a\")], {before}emitters: [\r\n{entry}\r\n],\r\n{after})")
        };
        let found = client.ask("completion", B, &file(typed), json!({})).unwrap();
        let item = found["items"].as_array().unwrap().iter().find(|it| it["label"] == label);
        let edit = item.unwrap_or_else(|| panic!("{typed}: {found}"))["textEdit"].clone();
        assert_eq!(apply(&file(typed).replace('|', ""), &[edit]), file(finished));
    }
}

#[test]
fn a_long_list_is_cut_to_the_names_that_match() {
    let names = String::from_iter((0..1000).map(|it| format!("(name: \"s{it}\"),")));
    let mut client = Client::new(&[("a.signals.ron", &format!("(signals: [{names}])"))]);
    let found = client.ask("completion", "b.signals.ron", &quits_on("S999|"), json!({})).unwrap();
    assert_eq!(
        (&found["isIncomplete"], &found["items"][0]["label"]),
        (&json!(true), &json!("s999"))
    );
}

#[test]
fn hover_shows_the_payload_and_the_description_as_plain_text() {
    let mut client = game();
    for (fields, words) in [
        (r#"signal: "dam|age""#, "damage: signal, payload hit\n\n<b>Ouch</b>"),
        (r#"responses: [(action: "hu|rt")]"#, "hurt: action, payload hit\n\nTakes *hit* points"),
        (
            r#"signal: "lit", responses: [(action: "carrot.enable", with: "|l")]"#,
            "l: listener of lit, payload bool",
        ),
    ] {
        let found = client.ask("hover", B, &listener(fields), json!({})).unwrap();
        assert_eq!(found["contents"], json!({"kind": "plaintext", "value": words}));
    }
}

#[test]
fn definitions_references_and_symbols_reach_into_tables() {
    let table = r#"(for_each: [(id: "a"), (id: "b")], signals: [(name: "{id} open")],
        emitters: [(name: "{id} key", signal: "{id} open")])"#;
    let mut client = Client::new(&[CATALOGUE, SIGNALS, ("t.signals.ron", table), (B, "")]);
    let mut marked = |method, with_declaration: bool| {
        let params = json!({"context": {"includeDeclaration": with_declaration}});
        let found = client.ask(method, B, &quits_on("b o|pen"), params).unwrap();
        let mark = |it: &Value| {
            apply(&client.text(&it["uri"]), &[json!({"range": it["range"], "newText": "@"})])
        };
        Vec::from_iter(found.as_array().unwrap().iter().map(mark))
    };
    let declared = table.replace(r#"name: "{id} open""#, "name: @");
    let used =
        [quits_on("@").replace("\"@\"", "@"), table.replace(r#"signal: "{id} open""#, "signal: @")];
    assert_eq!(marked("definition", false), [&*declared]);
    assert_eq!(marked("references", false), used);
    assert_eq!(marked("references", true), [&*used[0], &declared, &used[1]]);
    let symbols = client.ask("documentSymbol", "t.signals.ron", table, json!({})).unwrap();
    assert_eq!(all(&symbols, "name"), "a open b open a key b key");
}

#[test]
fn rename_edits_buffers_and_files_with_any_line_ends() {
    let old_mac = SIGNALS.1.replace("), (", "),\r/* 🥕 */ (");
    let mut client = Client::new(&[CATALOGUE, (SIGNALS.0, &old_mac), (B, "")]);
    let marked = |signal| format!("\u{feff}{}", quits_on(signal).replacen("\r\n", "", 1));
    let edit = client.ask("rename", B, &marked("l|it"), json!({"newName": "a\"b"})).unwrap();
    let declared =
        old_mac.replace("\"lit\"", r#""a\"b""#).replace("false", r#"false, was: ["lit"]"#);
    assert_eq!(client.edited(&edit), [declared, marked("a\\\"b")]);
    assert_eq!(client.project.read(SIGNALS.0), old_mac);

    for (text, new, reason) in [
        (quits_on("l|it"), "damage", "already"),
        (quits_on("dam|age"), "harm", "the game's code asks for the signal `damage`"),
        (listener(r#"signal: "l|it", 5"#), "on", "mend this first"),
        (listener("on|ce: true"), "on", "only the name of"),
    ] {
        let refusal = client.ask("rename", B, &text, json!({"newName": new})).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn references_and_rename_reach_into_scenarios_saved_or_not() {
    let saved = r#"[(name: "lit", steps: [(send: "lit", with: true), (signal: "lit", is: true)])]"#;
    let mut client =
        Client::new(&[CATALOGUE, SIGNALS, (B, ""), ("a.tests.ron", saved), ("b.tests.ron", saved)]);
    let unsaved = format!("// 🥕\n{saved}");
    client.type_in("b.tests.ron", &unsaved);
    let found = client.ask("references", B, &quits_on("l|it"), json!({})).unwrap();
    let files = [B, "a.tests.ron", "a.tests.ron", "b.tests.ron", "b.tests.ron"];
    assert_eq!(all(&found, "uri"), files.map(|it| client.uri(it)).join(" "));
    let edit = client.ask("rename", B, &quits_on("l|it"), json!({"newName": "on"})).unwrap();
    assert_eq!(
        client.edited(&edit)[2..],
        [saved, &unsaved].map(|it| it.replace("lit\", ", "on\", ").replacen("\"on", "\"lit", 1))
    );
}

#[test]
fn without_a_catalogue_a_file_has_its_own_folder_unless_a_setting_names_one() {
    for (options, labels, complaint) in [
        (Value::Null, "", ""),
        (json!({"assetFolders": ["rooms/.."]}), "damage lit", ""),
        (json!({"assetFolders": ["typo"]}), "", "typo, which is not a folder"),
        (json!({"assetFolders": 3}), "", "must be a list of paths"),
    ] {
        let mut client = Client::with_options(&[SIGNALS, (B, "")], options);
        let found = client.ask("completion", B, &quits_on("|"), json!({})).unwrap();
        assert_eq!(all(&found["items"], "label"), labels);
        let said = client.complaints.concat();
        assert!(said.contains(complaint) && said.is_empty() == complaint.is_empty(), "{said}");
    }
}

#[test]
fn other_files_are_left_alone() {
    let mut client = game();
    for file in ["a.tests.ron", "~a.signals.ron"] {
        assert_eq!(client.ask("completion", file, "(|", json!({})), Ok(Value::Null));
    }
    let old_side = client.uri(SIGNALS.0).replace("file:", "git:");
    client.notify("textDocument/didOpen", json!({"textDocument": {"uri": old_side, "text": ""}}));
    client.type_in(B, &quits_on("lit"));
    assert_eq!(client.latest_problems(B), json!([]));
}

#[test]
fn bad_text_and_bad_messages_never_end_it() {
    let mut client = game();
    let mut random = fastrand::Rng::with_seed(1);
    let pieces = [
        "\"", "(", ")", "[", "]", "{", ":", ",", "\\", "/*", "//", "'", "r#\"", "🥕", "\r", "\n",
        "\0", "\u{feff}", "\u{2003}",
    ];
    for _ in 0..40 {
        let mut text = listener(
            r#"signal: "damage", responses: [(action: "hurt", with: (element: Mix([Fire])))]"#,
        );
        for piece in [0; 3].map(|_| random.choice(pieces).unwrap()).into_iter().chain(["|"]) {
            text.insert_str(text.floor_char_boundary(random.usize(..=text.len())), piece);
        }
        for method in ["completion", "hover", "references", "documentSymbol"] {
            assert_eq!(client.ask(method, B, &text, json!({})).err(), None, "{method} in {text:?}");
        }
        assert!(!client.latest_problems(B).to_string().contains("a bug"), "{text:?}");
    }
    client.send_raw(r#"{"method": "textDocument/didChange", "params": {"text": "\ud83e"}}"#);
    let nowhere = json!({"textDocument": {"uri": client.uri(B)}, "position": {"line": -1}});
    assert!(client.request("textDocument/hover", nowhere).unwrap_err().contains("a bad position"));
    assert!(client.complaints[0].starts_with("skipped a message"));
    assert_eq!(client.request("dance", Value::Null), Err("no method `dance`".into()));
    client.request("shutdown", Value::Null).unwrap();
    client.notify("exit", Value::Null);
    assert!(client.server.wait().unwrap().success());
}
