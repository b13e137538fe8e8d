use carrot_signals_format::{Catalogue, Documents, Kind, Uses};

use crate::support::{MAIN, assert_says, edited, text};

#[test]
fn a_rename_touches_references_but_not_lookalikes() {
    let text = |signal: &str, emitter: &str| {
        format!(
            r#"// "x" is kept here
            (signals: [(name: "{signal}", description: "x")], emitters: [(name: "{emitter}", signal: "{signal}")],
             listeners: [(name: "x", signal: "{signal}", when: [(signal: "{signal}", is: "x")], responses: [
                (action: "carrot.forward", with: "{signal}"),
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
fn an_asset_that_can_hold_state_keeps_its_old_name_in_was() {
    let file = r#"(
        signals: [(name: "plain"), (name: "gold", payload: "int", initial: 0), (name: "later")],
        listeners: [
            (name: "plain", signal: "plain"), (name: "once", signal: "plain", once: true),
            (name: "cool", signal: "plain", cooldown: 1), (name: "switched", signal: "plain"),
            (name: "waits", signal: "plain", responses: [
                (action: "carrot.forward", with: "later", delay: 1),
                (action: "carrot.disable", with: "switched"),
            ]),
        ],
    )"#;
    let signals = ["plain", "gold", "later"].map(|it| (Kind::Signal, it));
    let listeners = ["plain", "once", "cool", "switched", "waits"].map(|it| (Kind::Listener, it));
    for (kind, old) in signals.into_iter().chain(listeners) {
        let mut documents = Documents::from_strs([(MAIN, file)]);
        documents.rename(kind, old, "new").unwrap();
        let was = match kind {
            Kind::Signal => &documents.signal("new").unwrap().was,
            _ => &documents.listener("new").unwrap().was,
        };
        assert_eq!(was.concat(), if old == "plain" { "" } else { old });
    }

    let uses = Uses { listeners: ["plain".into()].into(), ..Uses::default() };
    let game = Catalogue { uses: Some(uses), ..Catalogue::default() };
    let renamed = edited(file, |it| it.rename_with(Kind::Listener, "plain", "new", Some(&game)));
    assert_says(renamed, r#"(name: "new", signal: "plain", was: ["plain"])"#);
}

#[test]
fn an_old_name_stays_with_its_latest_owner_only() {
    let file = |a: &str, b: &str| {
        format!(
            r#"(signals: [(payload: "int", initial: 0, {a}), (payload: "int", initial: 1, {b})])"#
        )
    };
    let start = file(r#"name: "coins", was: ["gold"]"#, r#"name: "gold""#);
    let renamed = |old, new| edited(&start, |it| it.rename(Kind::Signal, old, new));
    assert_eq!(renamed("gold", "ore"), file(r#"name: "coins""#, r#"name: "ore", was: ["gold"]"#));
    assert_says(renamed("coins", "cash"), r#"name: "cash", was: ["gold", "coins"]"#);

    let there_and_back = edited(&start, |it| {
        it.rename(Kind::Signal, "coins", "cash")?;
        it.duplicate(Kind::Signal, "cash", "copy")?;
        it.rename(Kind::Signal, "cash", "coins")
    });
    assert_says(&there_and_back, r#"name: "coins", was: ["gold", "cash"]"#);
    assert_says(&there_and_back, r#"name: "copy")"#);

    let shared = file(r#"name: "a", was: ["gold"]"#, r#"name: "b", was: ["gold"]"#);
    let report = Documents::from_strs([(MAIN, shared)]).check(None);
    assert_says(report, "the signal `a` also has `gold` in its `was`");
}

#[test]
fn a_rename_that_reached_any_of_its_files_is_completed_by_running_it_again() {
    let before = [
        r#"(emitters: [(name: "a", signal: "old")])"#,
        r#"(signals: [(name: "old")])"#,
        r#"(listeners: [(name: "l", signal: "old")])"#,
    ];
    let after = before.map(|it| it.replace("old", "new"));
    for reached in 0..7 {
        let file = |n: usize| if reached >> n & 1 == 1 { &*after[n] } else { before[n] };
        let mut documents = Documents::from_strs((0..3).map(|n| (n.to_string(), file(n))));
        documents.rename(Kind::Signal, "old", "new").unwrap();
        assert_eq!(Vec::from_iter(documents.files().map(|it| it.text())), after);
    }
}

#[test]
fn a_renames_edits_turn_the_old_text_into_the_new() {
    let mut file = "(signals: [(\r\n name: \"é\",\r\n payload: \"int\",\r\n initial: 0\r\n)], emitters: [(name: \"e\", signal: \"é\", add: 1)])".to_owned();
    let mut documents = Documents::from_strs([(MAIN, &file)]);
    let renamed = documents.rename_with(Kind::Signal, "é", "longer", None).unwrap();
    renamed.edits.iter().rev().for_each(|it| file.replace_range(it.span.range(), &it.text));
    assert_eq!((renamed.references, file), (1, text(&documents, MAIN)));
}

#[test]
fn an_emitter_keeps_its_old_name_if_a_delayed_response_fires_it() {
    let file = r#"(signals: [(name: "s")], emitters: [(name: "old", signal: "s")], listeners: [
        (name: "l", signal: "s", responses: [(action: "carrot.emit", with: "old", delay: 1)]),
    ])"#;
    let renamed = edited(file, |it| it.rename(Kind::Emitter, "old", "new"));
    assert_says(renamed, r#"(name: "new", signal: "s", was: ["old"])"#);
}
