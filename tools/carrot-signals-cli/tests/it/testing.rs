use crate::support::{Project, Run};

const WIRING: &str = r#"(
    signals: [
        (name: "button", payload: "int"), (name: "step", payload: "int", initial: 0), (name: "beat"),
        (name: "struck", payload: "hit"), (name: "echo", payload: "int", initial: 0),
    ],
    listeners: [
        (name: "lock", signal: "button", group: "temple", cases: [
            (when: [(is: 3)], responses: [(action: "carrot.add", signal: "step", with: 1)]),
            (when: [(is: 1), (signal: "step", is: 1)], responses: [(action: "vault.open", with: 2.0, delay: 2)]),
            (responses: [(action: "audio.play", with: "buzz")]),
        ]),
        (name: "hurt", signal: "struck", responses: [(action: "player.hurt")]),
        (name: "next", signal: "beat", responses: [(action: "carrot.send", signal: "button", with: 1, delay: 0)]),
        (name: "loop", signal: "echo", when: [(above: 0)], responses: [(action: "carrot.add", signal: "echo", with: 1)]),
    ],
    emitters: [(name: "press_one", signal: "button", value: 1)],
)"#;

const SCENARIO: &str = r#"[(name: "the code opens the vault", groups: ["temple"], steps: [
    (send: "button", with: 3), (emit: "press_one"), (wait: 1.999), (expect: []),
    (wait: 0.001),
    (expect: [(action: "vault.open", with: 2)]),
    (signal: "step", is: 1),
])]"#;

fn test(scenarios: &str) -> Run {
    let project = Project::new(WIRING);
    project.write("a.tests.ron", scenarios);
    project.carrot(&["test", "."])
}

fn steps(steps: &str) -> Run {
    test(&format!(r#"[(name: "a", groups: ["temple"], steps: [{steps}])]"#))
}

#[test]
fn each_scenario_starts_afresh() {
    let one = &SCENARIO[1..SCENARIO.len() - 1];
    let run = test(&format!("[{one}, {one}]"));
    let ok = "ok      the code opens the vault\n";
    assert_eq!((run.code, run.out), (0, format!("{ok}{ok}2 passed, 0 failed.\n")));
}

#[test]
fn a_failure_names_its_step_and_shows_expected_got_and_the_log() {
    let run = test(&SCENARIO.replace("with: 3", "with: 4"));
    let expected = format!(
        r#"FAILED  the code opens the vault
  --> .{}a.tests.ron:2
  expected: no action
       got: audio.play("buzz"), audio.play("buzz")
    0.00 s  button(4) from a tool
    0.00 s    audio.play("buzz") called by lock
    0.00 s  button(1) from a tool, through emitter press_one
    0.00 s    audio.play("buzz") called by lock

0 passed, 1 failed.
"#,
        std::path::MAIN_SEPARATOR
    );
    assert_eq!((run.code, run.out), (1, expected));
    for (from, to, texts) in [
        ("with: 2", "with: 2.5", [".ron:4", "expected: vault.open(2.5)", "got: vault.open(2.0)"]),
        ("wait: 0.001", "wait: 0", [".ron:4", "expected: vault.open(2)", "got: no action"]),
        ("is: 1", "is: 2", [".ron:5", "expected: step is 2", "got: step is 1"]),
        (r#""temple""#, "", [".ron:4", "got: no action", "its group temple is off"]),
    ] {
        test(&SCENARIO.replace(from, to)).expect(1, &texts);
    }
}

#[test]
fn a_typo_or_nothing_to_check_is_an_error_and_nothing_is_played() {
    for (from, to, text) in [
        (r#""button""#, r#""buton""#, "did you mean `button`?"),
        ("press_one", "press_on", "did you mean `press_one`?"),
        ("vault.open", "vault.opne", "did you mean `vault.open`?"),
        ("vault.open", "carrot.add", "only the game's actions"),
        ("temple", "tempel", "did you mean `temple`?"),
        ("expect: []", "expcet: []", "did you mean `expect`?"),
        ("with: 2", "wiht: 2", "did you mean `with`?"),
        ("with: 3", "with: true", "not a value of type `int`"),
        (", with: 3", "", "needs a `with`"),
        (r#"signal: "step""#, r#"signal: "button""#, "has no `initial`"),
        (", is: 1", "", "exactly one thing"),
        ("wait: 0.001", r#"wait: 1, emit: "press_one""#, "exactly one thing"),
        ("wait: 0.001", "wait: -1", "cannot be negative"),
        ("steps:", "seed: -1, steps:", "a whole number"),
        ("])]", "])", "never closed"),
        ("])]", "])], []", "the file to end"),
    ] {
        let run = test(&SCENARIO.replace(from, to));
        run.expect(1, &[text, "a.tests.ron:"]);
        assert_eq!(run.out, "");
    }
    for nothing in ["", r#"(send: "beat")"#] {
        steps(nothing).expect(1, &["this scenario checks nothing"]);
    }
    for nothing in ["", "[]"] {
        test(nothing).expect(1, &["a.tests.ron has no scenarios"]);
    }
}

#[test]
fn so_is_a_folder_with_no_scenarios_a_misnamed_file_or_broken_wiring() {
    let project = Project::new(WIRING);
    project.carrot(&["test", "."]).expect(1, &[". has no scenarios", "`.tests.ron`"]);
    project.write("a.tests.ron", SCENARIO);
    project.write("b.test.ron", SCENARIO);
    project.carrot(&["test", "."]).expect(1, &["b.test.ron is not played"]);
    project.write("b.signals.ron", "(");
    project.carrot(&["test", "."]).expect(1, &["b.signals.ron:1"]);
}

#[test]
fn the_games_own_values_are_compared_part_by_part() {
    let sent = r#"(send: "struck", with: (amount: 5, by: Trap("a b")))"#;
    for (with, code) in [
        (r#"Hit(by: Trap("a b"), amount: 5.0,)"#, 0),
        (r#"(amount: 5, by: Trap("ab"))"#, 1),
        (r#"(amount: 5, by: Boss("a b"))"#, 1),
        ("(amount: 5)", 1),
    ] {
        let run = steps(&format!(r#"{sent}, (expect: [(action: "player.hurt", with: {with})])"#));
        assert_eq!(run.code, code, "{with}: {run:?}");
    }
}

#[test]
fn a_wait_passes_in_frames_and_a_runaway_is_a_failure() {
    let chain = r#"(send: "beat"), (wait: 0.1), (expect: [(action: "audio.play")])"#;
    steps(chain).expect(0, &[]);
    let run = steps(r#"(send: "echo", with: 1), (expect: [])"#);
    run.expect(1, &["got: runaway dispatch of \"echo\"", "earlier lines are left out"]);
}

#[test]
fn a_float_is_what_it_was_sent_however_many_digits_that_had() {
    for (payload, initial, sent, expected, code) in [
        ("float", "0", "3.14159265", "3.14159265", 0),
        ("vec2", "(0, 0)", "(0.333333333, 1)", "(0.333333333, 1)", 0),
        ("float", "0", "3.14159", "3.1416", 1),
        ("int", "0", "-16777217", "-16777216", 1),
    ] {
        let signal = format!(r#"(name: "x", payload: "{payload}", initial: {initial})"#);
        let project = Project::new(&format!("(signals: [{signal}])"));
        let steps = format!(r#"(send: "x", with: {sent}), (signal: "x", is: {expected})"#);
        project.write("a.tests.ron", &format!(r#"[(name: "a", steps: [{steps}])]"#));
        project.carrot(&["test", "."]).expect(code, &["passed"]);
    }
}
