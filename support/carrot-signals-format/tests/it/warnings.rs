//! Wiring that loads but would not play as it was meant to, and what a problem carries.

use carrot_signals_format::{Catalogue, Documents, Uses};

use crate::support::{MAIN, assert_says, level, only_problem, problems};

#[test]
fn two_listeners_that_undo_each_other_are_told_to_use_cases() {
    let pair = |on: &str, off: &str, delay: &str| {
        level(&format!(
            r#"(name: "on", signal: "button", when: [(signal: "lit", is: false), {on}],
                responses: [(action: "carrot.send", signal: "lit", with: true, {delay})]),
            (name: "off", signal: "button", when: [(signal: "lit", is: true), {off}],
                responses: [(action: "carrot.send", signal: "lit", with: false)])"#
        ))
    };
    for (on, off) in [("", ""), ("(is: 1)", ""), ("", "(is: 1)"), ("(is: 1)", "(is: 1)")] {
        let problem = only_problem(&pair(on, off, ""));
        assert_says(&problem, "Warning: `on` tests and changes `lit` just before this tests it");
        assert_says(&problem, "one listener with `cases`");
    }
    assert_eq!(problems(&pair("(is: 1)", "(is: 2)", "")), []);
    assert_eq!(problems(&pair("", "", "delay: 0")), []);
    let in_groups = pair("", "", "").replace(r#""on","#, r#""on", group: "a","#);
    assert_eq!(problems(&in_groups.replace(r#""off","#, r#""off", group: "b","#)), []);

    let by_emitter = pair("", "", "")
        .replace(r#""carrot.send", signal: "lit", with: true"#, r#""carrot.emit", with: "light""#)
        .replace(
            "listeners:",
            r#"emitters: [(name: "light", signal: "lit", value: true)], listeners:"#,
        );
    assert_says(only_problem(&by_emitter), "may undo each other");
}

#[test]
fn a_case_after_one_without_conditions_is_never_reached() {
    let bark = |terms| {
        let case = r#"(responses: [(action: "say")])"#;
        level(&format!(
            r#"(name: "bark", signal: "used", {terms} cases: [{case}, {case}, {case}])"#
        ))
    };
    assert_says(only_problem(&bark("")), "Warning: this case is never reached");
    assert_says(only_problem(&bark("")), "add `random: true`");
    assert_eq!(problems(&bark("random: true,")), []);
}

#[test]
fn a_listener_with_no_responses_is_warned_of() {
    for rest in ["", "responses: []", "cases: [(when: [(chance: 1)])]"] {
        let problem = only_problem(&level(&format!(r#"(name: "l", signal: "used", {rest})"#)));
        assert_says(problem, "Warning: this listener has no responses (add `responses:");
    }
}

#[test]
fn with_a_catalogue_an_emitter_that_nothing_fires_is_warned_of() {
    let file = r#"(
        signals: [(name: "a"), (name: "b")],
        listeners: [(name: "l", signal: "a", responses: [(action: "carrot.emit", with: "by_wiring")])],
        emitters: [(name: "by_game", signal: "a"), (name: "by_wiring", signal: "b"), (name: "spare", signal: "a")],
    )"#;
    let signals = [("b".into(), "none".into())].into();
    let uses = Uses { signals, emitters: ["by_game".into()].into(), ..Uses::default() };
    let game = Catalogue { uses: Some(uses), ..Catalogue::default() };
    let report = Documents::from_strs([(MAIN, file)]).check(Some(&game));
    assert_eq!((report.diagnostics().len(), problems(file)), (1, vec![]));
    assert_says(&report, "warning: nothing fires the emitter `spare`");
    assert_says(&report, "add a `carrot.emit` response, or have the game look it up");
}

#[test]
fn a_problem_carries_its_bytes_and_its_suggestion_as_data() {
    let file = level(r#"(name: "é", signal: "buton")"#);
    let problem = &problems(&file)[0];
    assert_eq!(&file[problem.location.as_ref().unwrap().span.range()], r#""buton""#);
    assert_eq!(problem.suggestion.as_deref(), Some("button"));
}
