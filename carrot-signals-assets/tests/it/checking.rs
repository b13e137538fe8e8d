use carrot_signals_assets::{Code, Documents, Kind, Severity, SignalLibrary, Subject};

use crate::support::{Game, MAIN, WIRING, assert_says, codes, only_problem};

#[test]
fn each_slip_is_one_problem_with_its_place_and_a_way_out() {
    let slips = [
        ("description", "descripton", Code::UnknownField, "5:42", "`description`"),
        ("signals:", "signls:", Code::UnknownField, "4:5", "`signals`"),
        (r#"bar", signal"#, r#"bar", sgnal"#, Code::UnknownField, "10:23", "`signal`"),
        (r#""damage", value"#, r#""damge", value"#, Code::Dangling, "13:34", "`damage`"),
        (r#""damage", value"#, "damage, value", Code::WrongType, "13:34", r#"`"damage"`"#),
        (r#""bar""#, "“bar”", Code::WrongType, "10:16", r#"`"bar"`"#),
        ("25", "2.5", Code::WrongType, "13:51", "like `25`"),
        ("25", "3000000000", Code::WrongType, "13:51", "like `25`"),
        (", value: 25", "", Code::MissingField, "13:16", "value: 25"),
        (r#""damage", value"#, r#""game_over", value"#, Code::WrongType, "13:54", "remove it"),
        ("responses", "enabled: True, responses", Code::WrongType, "10:50", "`true`"),
        (
            r#"healed", payload: "int"#,
            r#"healed", payload: "flaot"#,
            Code::UnknownPayload,
            "6:35",
            "`float`",
        ),
        (r#"action: "int"#, r#"action: "itn"#, Code::UnknownAction, "10:62", "`int`"),
        (r#"action: "int"#, r#"action: "bool"#, Code::WrongType, "10:62", "with:"),
        (r#"action: "int"#, r#"action: "carrot.emit"#, Code::MissingField, "10:62", "with:"),
        (
            r#"action: "int"#,
            r#"action: "carrot.enable", with: "baz"#,
            Code::Dangling,
            "10:85",
            "`bar`",
        ),
        ("Hit points", r"C:\work", Code::Syntax, "5:55", "backslash"),
        ("version: 1", "version: 2, future: {}", Code::NewerVersion, "3:14", "update"),
    ];
    for (good, bad, code, place, help) in slips {
        let problem = only_problem(&WIRING.replacen(good, bad, 1));
        let location = problem.location.unwrap().to_string();
        assert_eq!((problem.code, location), (code, format!("{MAIN}:{place}")), "{bad}");
        assert_says(problem.help.unwrap(), help);
    }
}

#[test]
fn a_broken_bracket_or_quote_points_at_its_cause() {
    for (good, bad, line) in [("\"healed\"", "\"healed", 6), ("\"game_over\")", "\"game_over\"", 7)]
    {
        let problem = only_problem(&WIRING.replacen(good, bad, 1));
        assert_eq!((problem.code, problem.related.unwrap().1.line), (Code::Syntax, line));
    }
}

#[test]
fn one_run_finds_every_problem_in_every_file() {
    let first = WIRING
        .replace("description", "about")
        .replace("\"int\"),\n", "\"int\")\n")
        .replace("25", "\"x\"");
    let second = r#"(signals: [(name: "healed")], emitters: [(name: "a", signal: "lost"), (name: "b", signal: "maybe")])"#;
    let files = [("a", &*first), ("b", second), ("c", r#"(signals: [(name: "maybe")"#)];
    let report = Game::empty().library.load_strs(files).unwrap_err();
    use Code::*;
    assert_eq!(codes(&report), [UnknownField, Syntax, WrongType, Duplicate, Dangling, Syntax]);

    let duplicate = &report.diagnostics()[3];
    assert_eq!(duplicate.related.as_ref().unwrap().1.to_string(), "a:6:16");
    assert_eq!(
        duplicate.subject,
        Some(Subject { kind: Kind::Signal, name: "healed".into(), response: None })
    );
    assert_says(
        &report,
        "--> a:5:42\n  |\n5 |         (name: \"damage\", payload: \"int\", about:",
    );
}

#[test]
fn a_catalogue_gives_the_games_own_verdict_and_its_absence_a_note() {
    let wiring = WIRING
        .replace(r#"action: "int"#, r#"action: "strng"#)
        .replace(r#"over")"#, r#"over", payload: "Hit")"#);
    let documents = Documents::from_strs([(MAIN, wiring)]);
    let report = documents.check(Some(&Game::empty().library.catalogue()));
    assert_eq!(
        (codes(&report), report.errors().count()),
        (vec![Code::UnknownPayload, Code::UnknownAction], 2)
    );
    assert_eq!(report.diagnostics()[1].subject.as_ref().unwrap().response, Some(0));

    let report = documents.check(None);
    assert!(!report.has_errors());
    assert_says(&report, "could not check these actions: `strng`");
    assert_says(&report, "could not check these payload types: `Hit`");
}

#[test]
fn a_loop_is_an_error_only_if_nothing_can_stop_it() {
    let ring = |ping: &str, before: &str, after: &str, pong: &str| {
        let wiring = format!(
            r#"(signals: [(name: "a"), (name: "b")], emitters: [(name: "a", signal: "a"), (name: "b", signal: "b")],
            listeners: [
                (name: "ping", signal: "a", {ping} responses: [{before} (action: "carrot.emit", with: "b"), {after}]),
                (name: "pong", signal: "b", {pong} responses: [(action: "carrot.emit", with: "a")]),
            ])"#
        );
        let report = Documents::from_strs([(MAIN, wiring)]).check(None);
        Vec::from_iter(report.diagnostics().iter().map(|it| (it.severity, it.message.clone())))
    };
    let severities =
        |found: Vec<(Severity, String)>| Vec::from_iter(found.into_iter().map(|it| it.0));
    let disable = |name| format!(r#"(action: "carrot.disable", with: "{name}"),"#);

    assert_says(&ring("", "", "", "")[0].1, "`a` -> `b` -> `a`");
    assert_eq!(severities(ring("", "", "", "")), [Severity::Error]);
    assert_eq!(severities(ring(r#"group: "x","#, "", "", r#"group: "y","#)), [Severity::Warning]);
    assert_eq!(severities(ring("enabled: false,", "", "", "")), [Severity::Warning]);
    assert_eq!(severities(ring("", &disable("pong"), "", "")), [Severity::Warning]);
    assert_eq!(severities(ring("", "", &disable("ping"), "")), [Severity::Warning]);
}

#[test]
fn a_loop_that_only_other_wiring_might_stop_is_a_warning() {
    let wiring = r#"(
        signals: [(name: "a"), (name: "far")],
        emitters: [(name: "a", signal: "a"), (name: "far", signal: "far")],
        listeners: [
            (name: "echo", signal: "a", responses: [(action: "carrot.emit", with: "a")]),
            (name: "late", signal: "a", responses: [(action: "carrot.emit", with: "far")]),
            (name: "brake", signal: "far", responses: [(action: "carrot.disable", with: "echo")]),
        ],
    )"#;
    let problem = only_problem(wiring);
    assert_eq!((problem.code, problem.severity), (Code::Loop, Severity::Warning));
    assert_says(problem.message, "unless a condition, a switch or a group ends it: `a` -> `a`");
}

#[test]
fn wiring_that_loads_without_a_loop_warning_never_runs_away() {
    let (mut random, mut passed) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..3000 {
        let mut listeners = String::new();
        for name in 0..4 {
            let mut responses = String::new();
            for action in
                [0; 2].map(|_| ["emit", "disable", "disable", "enable"][random.usize(..4)])
            {
                let target = random.u8(..if action == "emit" { 2 } else { 4 });
                responses += &format!(r#"(action: "carrot.{action}", with: "{target}"),"#);
            }
            let signal = random.u8(..2);
            listeners +=
                &format!(r#"(name: "{name}", signal: "{signal}", responses: [{responses}]),"#);
        }
        let library = SignalLibrary::new();
        let wiring = format!(
            r#"(signals: [(name: "0"), (name: "1")], listeners: [{listeners}],
            emitters: [(name: "0", signal: "0"), (name: "1", signal: "1")])"#
        );
        if library.load_strs([(MAIN, wiring)]).is_ok_and(|it| !codes(&it).contains(&Code::Loop)) {
            library.emitters().iter().for_each(|emitter| emitter.dispatch());
            passed += 1;
        }
    }
    assert!(passed > 500, "only {passed} passed");
}

#[test]
fn a_long_loop_and_many_slips_on_one_line_stay_manageable() {
    const COUNT: usize = 2000;
    let each = |entry: fn(usize) -> String| (0..COUNT).map(entry).collect::<String>();
    let signals = each(|n| format!(r#"(name: "signal_{n}"),"#));
    let emitters = each(|n| format!(r#"(name: "{n}", signal: "signal_{}"),"#, (n + 1) % COUNT));
    let listeners = each(|n| {
        format!(
            r#"(name: "{n}", signal: "signal_{n}", responses: [(action: "carrot.emit", with: "{n}")]),"#
        )
    });
    let wiring =
        format!("(signals: [{signals}], emitters: [{emitters}], listeners: [{listeners}])");
    assert_says(only_problem(&wiring).message, "1992 more");

    let wiring = wiring
        .replace(r#"signal: "signal_"#, r#"signal: "signl_"#)
        .replace("carrot.emit", "string");
    let report = Game::empty().load(&wiring).unwrap_err();
    let last = report.diagnostics().last().unwrap();
    assert_eq!(
        (report.errors().count(), last.help.as_deref()),
        (2 * COUNT, Some("did you mean `signal_1999`?"))
    );
    let location = last.location.as_ref().unwrap();
    assert_eq!(location.column, wiring.rfind("\"signl_1999").unwrap() + 1);
    assert!(location.excerpt.len() < 500);
}

#[test]
fn a_report_cannot_steer_the_terminal() {
    let wiring = "(emitters: [(name: \"a\", signal: \"\u{1b}[2J\u{9b}\u{202e}\\u{7}\")])";
    let report = Documents::from_strs([("\u{1b}]0;x", wiring)]).check(None).to_string();
    assert_says(&report, r"\u{1b}[2J");
    assert!(!report.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{7}']));
}

#[test]
fn a_float_out_of_range_is_refused_and_not_read_as_infinity() {
    let load = |payload: &str, value: &str| {
        let text = format!(
            r#"(signals: [(name: "s", payload: "{payload}")],
                emitters: [(name: "e", signal: "s", value: {value})])"#
        );
        SignalLibrary::new().load_strs([(MAIN, &*text)]).map(drop).map_err(|it| it.to_string())
    };
    for (payload, value) in [("float", "1e50"), ("vec2", "(0, -1e50)"), ("vec3", "(0, 0, 1e39)")] {
        assert!(load(payload, value).unwrap_err().contains("too large"), "{value}");
    }
    assert_eq!(load("float", "3e38"), Ok(()));
    assert_eq!(load("float", "-inf"), Ok(()));
}
