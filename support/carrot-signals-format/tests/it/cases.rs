//! Cases, chance, `from`, and the built-in actions that work on values.

use carrot_signals_format::{Comparison, Condition, Documents, Field, Kind};

use crate::support::{MAIN, assert_says, edited, level, only_problem, problems};

const LOCK: &str = r#"
    (name: "lock", signal: "button", description: "Two digits", when: [(chance: 0.5)], cases: [
        (when: [(is: 3), (signal: "step", is: 0)], responses: [(action: "carrot.add", signal: "step", with: 1)]),
        (when: [(is: 1)], responses: [(action: "say", from: "step"), (action: "carrot.toggle", signal: "lit")]),
        (responses: [(action: "carrot.send", signal: "step"), (action: "carrot.cancel", with: "lock")]),
    ]),
"#;

#[test]
fn cases_divide_a_listeners_responses() {
    assert_eq!(problems(&level(LOCK)), []);
    let documents = Documents::from_strs([(MAIN, level(LOCK))]);
    let lock = documents.listener("lock").unwrap();
    let cases = lock.cases.iter().map(|it| (it.when.len(), it.responses.clone()));
    assert_eq!(Vec::from_iter(cases), [(2, 0..1), (1, 1..3), (0, 3..5)]);
    assert_eq!((&*lock.description, lock.when[0].chance()), ("Two digits", Some(0.5)));
    assert_eq!(lock.responses[1].from.as_deref(), Some("step"));
    let targets = lock.responses.iter().filter_map(|it| Some(it.target()?.1));
    assert_eq!(Vec::from_iter(targets), ["step", "lit", "step", "lock"]);
}

#[test]
fn each_slip_is_one_error_that_names_its_cause() {
    for (good, bad, cause) in [
        ("0.5", "30", "from 0 to 1 (write `0.3` for 30%)"),
        ("0.5", "NaN", "from 0 to 1"),
        ("chance:", r#"signal: "step", chance:"#, "a `chance` tests no signal"),
        ("cases:", "responses: [], cases:", "`responses` or `cases`, not both"),
        ("(when: [(is: 1)]", "(wen: [(is: 1)]", "did you mean `when`?"),
        ("(is: 1)", "(is: 1), (is: 2)", "can never hold together"),
        ("(is: 1)", "(is: true)", "not a value of type `int`"),
        (r#""step", is"#, r#""stop", is"#, "did you mean `step`?"),
        ("with: 1", "with: 0.5", "a whole number"),
        ("with: 1", r#"with: 1, from: "step""#, "`with` or a `from`, not both"),
        ("with: 1", r#"from: "heat""#, "`step` takes `int`, but the value of `heat` is `float`"),
        (r#""step", with: 1"#, r#""heat", with: inf"#, "a finite number"),
        (
            r#""step", with: 1"#,
            r#""heat""#,
            "`heat` takes `float`, but the signal's payload is `int`",
        ),
        (r#""step", with: 1"#, r#""lit", with: 1"#, "`carrot.add` needs an `int` or a `float`"),
        (r#"add", signal: "step""#, r#"add", signal: "hit""#, "has no `initial`"),
        (r#"add", signal: "step","#, r#"add","#, r#"write `signal: "my_signal"`"#),
        (r#"from: "step""#, r#"from: "button""#, "`from` needs the value of `button`"),
        (r#"from: "step""#, r#"from: "steps""#, "did you mean `step`?"),
        (r#"from: "step""#, r#"signal: "step""#, "`say` takes no `signal`"),
        (r#""lit")"#, r#""step")"#, "`carrot.toggle` needs a `bool`"),
        (r#""lit")"#, r#""flag")"#, "has no `initial`"),
        (r#""lit")"#, r#""lit", with: true)"#, "no value is taken here"),
        (r#"send", signal: "step""#, r#"send", signal: "lit""#, "`lit` takes `bool`"),
        (r#"send", signal: "step""#, r#"send", signal: "used", with: 1"#, "no value is taken"),
        (r#"with: "lock""#, r#"with: "luck""#, "no listener named `luck`"),
    ] {
        let problem = only_problem(&level(&LOCK.replacen(good, bad, 1)));
        assert!(problem.starts_with("Error") && problem.contains(cause), "{bad}: {problem}");
    }
    let plain = |rest| only_problem(&level(&format!(r#"(name: "l", signal: "used", {rest})"#)));
    assert_says(plain(r#"random: true, responses: [(action: "a")]"#), "`random` needs `cases`");
    assert_says(
        plain(r#"responses: [(action: "carrot.send", signal: "used")]"#),
        "loops for ever:",
    );

    let late = problems(&level(&LOCK.replace(r#"with: "lock""#, r#"with: "x", delay: -1"#)));
    assert!(late.iter().all(|it| it.subject.as_ref().unwrap().response == Some(4)), "{late:?}");
}

#[test]
fn a_rename_reaches_cases_and_every_field_of_a_response() {
    let renamed = |kind, old| edited(&level(LOCK), |it| it.rename(kind, old, "new"));
    let expected = level(LOCK).replace("step", "new");
    let was = r#""int", initial: 0, was: ["step"]"#;
    assert_eq!(renamed(Kind::Signal, "step"), expected.replace(r#""int", initial: 0"#, was));
    assert_says(renamed(Kind::Listener, "lock"), r#"(action: "carrot.cancel", with: "new")"#);
}

#[test]
fn a_listener_with_cases_is_built_by_edits_and_taken_apart_again() {
    let three = Condition { signal: None, comparison: Comparison::Is, value: "3" };
    let chance = Condition { comparison: Comparison::Chance, value: "0.5", ..three };
    let built = edited("", |it| {
        it.add_listener(MAIN, "lock", "button")?;
        it.add_response("lock", "carrot.send", Some("0"))?;
        it.set_target("lock", 0, "step")?;
        it.add_case("lock")?;
        it.add_case("lock")?;
        it.add_case_condition("lock", 1, three)?;
        it.add_case_response("lock", 1, "say", Some("1"))?;
        it.set_from("lock", 1, Some("step"))?;
        it.swap_cases("lock", 0, 1)?;
        it.add_condition("lock", chance)?;
        it.set_condition("lock", 1, Condition { value: "4", ..three })?;
        it.set(Kind::Listener, "lock", Field::Random(true))?;
        it.set(Kind::Listener, "lock", Field::Description("A lock"))
    });
    let expected = r#"
        (name: "lock", signal: "button", when: [(chance: 0.5)], random: true, description: "A lock", cases: [
            (when: [(is: 4)], responses: [(action: "say", from: "step")]),
            (responses: [
                (action: "carrot.send", with: 0, signal: "step"),
            ]),
        ]),
"#;
    assert_says(&built, expected);

    let changed = edited(&built, |it| {
        it.set_response("lock", 0, "carrot.emit", None)?;
        it.set_target("lock", 0, "trap")?;
        it.set_response("lock", 1, "say", None)?;
        it.remove_condition("lock", 1)
    });
    assert_says(&changed, r#"(responses: [(action: "carrot.emit", with: "trap")]),"#);
    assert_says(&changed, r#"(action: "say"),"#);

    let bare = edited(&built, |it| {
        assert_says(it.remove_case("lock", 2).unwrap_err(), "no case at position 2");
        it.remove_case("lock", 1)?;
        it.remove_case("lock", 0)
    });
    assert_says(bare, r#""button", when: [(chance: 0.5)], description: "A lock"),"#);
}

#[test]
fn listeners_change_places_with_their_comments() {
    let a = "  // Of a.\n  (name: \"a\", signal: \"s\"), // beside a\n";
    let b = "  (name: \"b\", signal: \"s\", responses: [\n    (action: \"x\"),\n  ]),\n";
    let file = |first, second| format!("(listeners: [\n{first}{second}])");
    assert_eq!(edited(&file(a, b), |it| it.swap_listeners("a", "b")), file(b, a));
    assert_eq!(edited(&file(a, b), |it| it.swap_listeners("a", "a")), file(a, b));

    let mut apart = Documents::from_strs([("1", file(a, "")), ("2", file(b, ""))]);
    assert_says(apart.swap_listeners("a", "b").unwrap_err(), "in different files");
}
