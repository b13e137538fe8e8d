//! Problems that are named by their cause, and need no catalogue.

use carrot_signals_assets::{Catalogue, Code, Documents, Report, Severity, SignalLibrary};

use crate::support::{Game, MAIN, WIRING, assert_says, codes, folder, only_problem};

fn check(wiring: &str) -> Report {
    Documents::from_strs([(MAIN, wiring)]).check(None)
}

fn severities(report: &Report) -> Vec<Severity> {
    report.diagnostics().iter().map(|it| it.severity).filter(|it| *it != Severity::Note).collect()
}

#[test]
fn merge_conflicts_are_named_and_hide_their_symptoms() {
    let line = r#"        (name: "healed", payload: "int"),"#;
    let conflict =
        format!("<<<<<<< HEAD\n{line}\n||||||| base\n=======\n{line} (\n>>>>>>> Ann's \"fix");
    for text in [conflict, format!("{line}\n=======")] {
        let user = r#"(listeners: [(name: "l", signal: "healed")])"#;
        let report =
            Documents::from_strs([("a", &*WIRING.replace(line, &text)), ("b", user)]).check(None);
        assert_eq!(codes(&report), [Code::MergeConflict], "{report}");
    }
    Game::new(&WIRING.replace("Hit points", "Title\n=======\n"));
    Game::new(&format!("/*\n=======\n*/{WIRING}"));
    assert_says(Catalogue::from_ron("(\n<<<<<<< HEAD\n)").unwrap_err(), "merge conflict");
}

#[test]
fn names_that_differ_only_in_unicode_form_say_so() {
    let (composed, decomposed) = ("d\u{e9}g\u{e2}t", "de\u{301}ga\u{302}t");
    let problem = only_problem(
        &WIRING
            .replace("\"damage\", value", &format!("\"{decomposed}\", value"))
            .replace("damage", composed),
    );
    assert_says(problem.help.unwrap(), r"only in Unicode form, `de\u{301}ga\u{302}t` here");
    let problem =
        only_problem(&WIRING.replace("healed", composed).replace("game_over", decomposed));
    assert_eq!((problem.severity, problem.code), (Severity::Warning, Code::LookAlike));
}

#[test]
fn groups_that_look_alike_are_warned_of() {
    let groups = ["Level 1", "level 1", "level 1 ", "level 1", "level 2", "level 1-1", "level 11"];
    let listener = |(n, group)| format!("\n(name: \"{n}\", signal: \"s\", group: \"{group}\"),");
    let listeners: String = groups.iter().enumerate().map(listener).collect();
    let report = check(&format!(r#"(signals: [(name: "s")], listeners: [{listeners}])"#));
    assert_eq!(
        Vec::from_iter(
            report
                .diagnostics()
                .iter()
                .filter(|it| it.code == Code::LookAlike)
                .map(|it| &it.message)
        ),
        [
            "`Level 1` and `level 1` are different groups",
            "`level 1 ` and `level 1` are different groups"
        ]
    );
}

#[test]
fn near_miss_file_names_are_warned_of() {
    let near = [
        "c.signal.ron",
        "d.signals.ron.txt",
        "e.singals.ron",
        "f.signals (1).ron",
        "g.signals",
        "h_signals.ron",
    ];
    let unrelated = [
        "a.signals.ron.meta",
        "a.signals.ron.bak",
        "signals.catalogue.ron",
        "map.ron",
        "signals.txt",
        "~b.signal.ron",
    ];
    let assets = folder(&Vec::from_iter(near.iter().chain(&unrelated).map(|name| (*name, "("))));
    assert_eq!(codes(&Documents::read(&assets).unwrap_err())[..2], [Code::NoFiles, Code::Ignored]);

    std::fs::write(assets.path().join(MAIN), WIRING).unwrap();
    let report = Game::empty().library.load_dir(&assets).unwrap();
    assert_eq!(codes(&report), [Code::Ignored; 6], "{report}");
    near.iter().for_each(|name| assert_says(&report, name));
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_warned_of() {
    let assets = folder(&[(MAIN, WIRING)]);
    std::os::unix::fs::symlink("../moved", assets.path().join("levels")).unwrap();
    let report = Game::empty().library.load_dir(&assets).unwrap();
    assert_says(report, "levels is a link to ../moved, which is not there");
}

#[test]
fn conditions_are_refused_just_when_no_value_passes_them() {
    let cases = [
        ("int", "(above: 3), (below: 5)", true),
        ("int", "(above: 3), (below: 4)", false),
        ("int", "(is_not: 4), (at_least: 3), (is_not: 3), (at_most: 4)", false),
        ("int", "(above: 2147483647)", false),
        ("int", "(is: 1), (signal: \"other\", is: 2)", true),
        ("float", "(above: 3), (below: 4)", true),
        ("float", "(at_least: 0), (at_most: -0.0)", true),
        ("float", "(above: 0.5), (at_most: 0.5)", false),
        ("float", "(below: NaN)", false),
        ("bool", "(is_not: true), (is_not: false)", false),
        ("string", r#"(is: "a"), (is: r"a"), (is_not: "b")"#, true),
        ("string", r#"(is: "a"), (is: "b")"#, false),
        ("vec2", "(is: (1, 2)), (is_not: (1.0, 2.0))", false),
        ("sound", "(is: Pop), (is: Boom)", false),
        ("sound", "(is: Tone(1)), (is: Tone(1.0))", true),
    ];
    for (payload, when, can_hold) in cases {
        let report = check(&format!(
            r#"(signals: [(name: "s", payload: "{payload}"), (name: "other", payload: "int", initial: 0)],
            listeners: [(name: "l", signal: "s", when: [{when}])])"#
        ));
        let found = Vec::from_iter(report.errors().map(|it| it.code));
        assert_eq!(found, Vec::from_iter((!can_hold).then_some(Code::NeverHolds)), "{when}");
    }
}

#[test]
fn a_loop_that_time_or_a_condition_may_end_is_no_error() {
    let echo = |terms: &str, responses: &str| {
        severities(&check(&format!(
            r#"(signals: [(name: "hp", payload: "int", initial: 0)],
            emitters: [(name: "cap", signal: "hp", value: 100), (name: "step", signal: "hp", add: 1)],
            listeners: [(name: "l", signal: "hp", {terms} responses: [{responses}])])"#
        )))
    };
    let [forward, cap, step, revive] =
        [("forward", "hp"), ("emit", "cap"), ("emit", "step"), ("enable", "l")]
            .map(|(action, target)| format!(r#"(action: "carrot.{action}", with: "{target}"),"#));
    assert_eq!(echo("", &forward), [Severity::Error]);
    assert_eq!(echo("", &forward.replace(')', ", delay: 1)")), []);
    assert_eq!(echo("once: true,", &forward), []);
    assert_eq!(echo("cooldown: 1,", &forward), []);
    assert_eq!(echo("when: [(above: 100)],", &cap), [Severity::Warning]);
    assert_eq!(echo(r#"group: "cave","#, &cap), [Severity::Warning]);
    assert_eq!(echo(r#"when: [(signal: "hp", below: 5)],"#, &forward), [Severity::Warning]);
    assert_eq!(echo("when: [(below: 3)],", &step), [Severity::Warning]);
    assert_eq!(echo("once: true,", &(revive + &forward)), [Severity::Warning]);
}

#[test]
fn a_chain_loads_just_if_it_can_be_fired() {
    let chain = |len: usize, last_relay: &str| {
        let signals: String = (0..len).map(|n| format!(r#"(name: "s{n}"),"#)).collect();
        let relay = |n| {
            let (from, more) = (n - 1, if n + 1 == len { last_relay } else { "" });
            format!(
                r#"(name: "l{n}", signal: "s{from}", responses: [(action: "carrot.forward", with: "s{n}", {more})]),"#
            )
        };
        format!("(signals: [{signals}], listeners: [{}])", String::from_iter((1..len).map(relay)))
    };
    let library = SignalLibrary::new();
    let limit = library.catalogue().max_depth.unwrap();
    assert_eq!(severities(&check(&chain(limit / 2, ""))), []);
    assert_eq!(codes(&library.load_strs([(MAIN, chain(limit, ""))]).unwrap()), [Code::TooDeep]);
    library.signal("s0").unwrap().dispatch(&());

    let report = library.load_strs([(MAIN, chain(limit + 1, ""))]).unwrap_err();
    assert_says(report, &format!("a chain {} signals deep", limit + 1));
    assert_eq!(severities(&check(&chain(limit + 1, "delay: 0"))), [Severity::Warning]);
    assert_eq!(severities(&check(&chain(20_000, ""))), [Severity::Error]);
}

#[test]
fn common_slips_in_a_response_are_named() {
    for (response, cause) in [
        (r#"action: "int", with: 100.0"#, "a whole number"),
        (r#"action: "int", with: -0.5"#, "a whole number"),
        (r#"action: "hit", with: (element: Fire(1.5))"#, "a whole number"),
        (r#"action: "string", with: “Alarm!”"#, "curly quotes"),
        (r#"action: "string", with: “Run, now: go (fast)”"#, "curly quotes"),
        (r#"action: "string", with: ‘Alarm’"#, "curly quotes"),
        ("action: \"string\", with: \"Alarm!”\n", "curly quote"),
        (r#"action: "carrot.emit", with: "low""#, "use `carrot.forward`"),
        (r#"action: "carrot.forward", with: "up""#, "use `carrot.emit`"),
    ] {
        let listener = format!(r#"(name: "a", signal: "hp", responses: [({response})])"#);
        assert_says(Game::empty().load(&crate::level::wiring(&listener)).unwrap_err(), cause);
    }
    let half = crate::level::wiring("").replace("add: 1)", "add: 0.5)");
    assert_says(check(&half), "a whole number");
    for add in ["NaN", "-inf"] {
        assert_says(check(&crate::level::wiring("").replace("3e38", add)), "a finite number");
    }
}
