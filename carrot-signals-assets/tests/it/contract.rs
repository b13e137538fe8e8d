//! What a check passes with the game's catalogue, the game loads.

#![expect(dead_code, reason = "the payloads are only read into")]

use std::{error::Error, time::Duration};

use carrot_signals_assets::{
    Catalogue, Code, Documents, Payload, Report, Severity, SignalLibrary, Vec2,
};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::support::{MAIN, assert_says, codes};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Sound {
    Pop,
    Boom,
    Tone(f32),
}

#[derive(Debug, Deserialize)]
struct Hit {
    amount: f32,
    element: Option<String>,
}

/// Only an action takes this.
#[derive(Debug, Deserialize)]
struct Shake {
    #[serde(default)]
    strength: u8,
    towards: Vec2,
}

const WIRING: &str = r#"(
    signals: [
        (name: "player_hurt", payload: "int"),
        (name: "hit", payload: "hit"),
        (name: "music", payload: "sound", initial: Pop),
        (name: "levers", payload: "int", initial: 0),
        (name: "heat", payload: "float", initial: 0.5),
        (name: "in_cutscene", payload: "bool", initial: false),
        (name: "hp_is_low", payload: "int"),
        (name: "plate"),
    ],
    listeners: [
        (name: "feedback", signal: "player_hurt", cooldown: 0.2, responses: [
            (action: "audio.play", with: Boom),
            (action: "shake", with: (strength: 3, towards: (1.0, 2.0))),
            (action: "carrot.emit", with: "warm"),
        ]),
        (name: "warn", signal: "player_hurt", group: "level 1", when: [
            (below: 20),
            (signal: "in_cutscene", is: false),
            (signal: "heat", at_most: 2.5),
        ], responses: [
            (action: "carrot.forward", with: "hp_is_low", delay: 1.0),
        ]),
        (name: "low", signal: "hp_is_low", enabled: false, responses: [
            (action: "number"),
        ]),
        (name: "door", signal: "levers", once: true, when: [(at_least: 3), (is_not: 4)], responses: [
            (action: "carrot.enable", with: "low"),
            (action: "carrot.forward", with: "plate"),
        ]),
        (name: "band", signal: "music", when: [(is_not: Tone(0.5))], responses: [
            (action: "audio.play", delay: 0.5),
        ]),
        (name: "hurt", signal: "hit", responses: [
            (action: "wound"),
            (action: "flash", delay: 2.0),
        ]),
        (name: "trap", signal: "plate", responses: [
            (action: "carrot.emit", with: "spikes"),
            (action: "carrot.disable", with: "band"),
        ]),
        (name: "gust", signal: "wind", responses: [(action: "carrot.emit", with: "tune")]),
    ],
    emitters: [
        (name: "spikes", signal: "hit", value: (amount: 5, element: "fire")),
        (name: "pull", signal: "levers", add: 1),
        (name: "warm", signal: "heat", add: 0.25),
        (name: "tune", signal: "music", value: Tone(1.5)),
    ],
)"#;

/// The game's start, up to its first frame.
fn start(wiring: &str, takes_clock: bool) -> Result<(SignalLibrary, Report), Box<dyn Error>> {
    fn offer<T: Payload>(library: &SignalLibrary, action: &str) {
        library.register_action(action, |_: &T| {}).detach();
    }
    let library = SignalLibrary::new();
    library.register_stored_payload::<Sound>("sound")?;
    library.register_payload::<Hit>("hit")?;
    offer::<Sound>(&library, "audio.play");
    offer::<Shake>(&library, "shake");
    offer::<Hit>(&library, "wound");
    offer::<i32>(&library, "number");
    offer::<()>(&library, "flash");
    library.create_signal::<f32>("wind", "")?;
    let _cutscene = library.reserve_signal::<bool>("in_cutscene")?;
    let _clock = takes_clock.then(|| library.clock());
    let warnings = library.load_strs([(MAIN, wiring)])?;
    library.signal::<i32>("player_hurt")?;
    library.signal::<Hit>("hit")?;
    library.property::<i32>("levers")?;
    drop(library.listener("trap")?);
    library.emitter("pull")?;
    library.create_signal::<i32>("late", "")?;
    library.enable_group("level 1").detach();
    library.declare_group("level 2");
    Ok((library, warnings))
}

fn catalogue(wiring: &str, takes_clock: bool) -> Catalogue {
    Catalogue::from_ron(&start(wiring, takes_clock).unwrap().0.catalogue().to_ron()).unwrap()
}

fn check(wiring: &str, catalogue: &Catalogue) -> Report {
    Documents::from_strs([(MAIN, wiring)]).check(Some(catalogue))
}

/// One slip of the kinds that people make, most of which leave the syntax sound.
fn mutate(wiring: &str, random: &mut Rng) -> String {
    const VALUES: [&str; 22] = [
        "0",
        "-1",
        "300",
        "2.5",
        "1e39",
        "inf",
        "NaN",
        "true",
        "()",
        "None",
        "Pop",
        "Bom",
        "Tone(1e39)",
        "(1, 2)",
        "(amount: 1)",
        "(amount: 1, elemnt: None)",
        "(towards: (0, 0))",
        "\"late\"",
        "\"wind\"",
        "\"float\"",
        "\"none\"",
        "\"string\"",
    ];
    const FIELDS: [&str; 11] = [
        "initial: 1",
        "initial: (amount: 1)",
        "add: 1",
        "delay: 1",
        "cooldown: 1",
        "once: true",
        "with: ()",
        "when: [(is: (amount: 1))]",
        "when: [(above: 0), (below: 1)]",
        "signal: \"levers\"",
        "above: 30",
    ];
    let keys = Vec::from_iter(wiring.match_indices(": ").map(|(colon, _)| {
        let start = wiring[..colon].rfind(|it: char| !it.is_alphabetic() && it != '_').unwrap() + 1;
        let mut depth = 0;
        let len = wiring[colon..].find(|it| {
            depth += i32::from("([".contains(it)) - i32::from(")]".contains(it));
            depth < 0 || depth == 0 && it == ','
        });
        (start..colon, colon + 2..len.map_or(wiring.len(), |len| colon + len))
    }));
    let (key, value) = random.choice(&keys).unwrap().clone();
    let alike =
        Vec::from_iter(keys.iter().filter(|it| wiring[it.0.clone()] == wiring[key.clone()]));
    let (range, new) = match random.u8(..7) {
        0 => (value, VALUES[random.usize(..VALUES.len())].into()),
        1 => (value, wiring[random.choice(&alike).unwrap().1.clone()].into()),
        2 => (key, wiring[random.choice(&keys).unwrap().0.clone()].into()),
        3 => (key.start..key.start, format!("{}, ", FIELDS[random.usize(..FIELDS.len())])),
        4 => (
            key.start..value.end + usize::from(wiring[value.end..].starts_with(',')),
            String::new(),
        ),
        5 => {
            let start = wiring[..key.start].rfind('\n').unwrap();
            (start..key.start + wiring[key.start..].find('\n').unwrap_or(0), String::new())
        }
        // A rename that is right everywhere but in the game.
        _ => {
            return wiring.replace(
                &wiring[value],
                ["\"renamed\"", "\"late\"", "\"wind\""][random.usize(..3)],
            );
        }
    };
    [&wiring[..range.start], &new, &wiring[range.end..]].concat()
}

#[test]
fn a_check_passes_just_what_the_game_starts_with() {
    let timeless = [", cooldown: 0.2", ", delay: 1.0", ", delay: 0.5", ", delay: 2.0"];
    let timeless = timeless.iter().fold(WIRING.to_owned(), |wiring, it| wiring.replace(it, ""));
    let (mut random, mut passed, mut causes) = (Rng::with_seed(11), 0, Vec::new());
    for (wiring, takes_clock) in [(WIRING, true), (&timeless, false)] {
        let catalogue = catalogue(wiring, takes_clock);
        assert_eq!(check(wiring, &catalogue).to_string(), "");
        for round in 0..500 {
            let wiring = (0..=round % 2).fold(wiring.to_owned(), |it, _| mutate(&it, &mut random));
            let (report, started) = (check(&wiring, &catalogue), start(&wiring, takes_clock));
            // A running game only warns of an unknown action, which may yet be registered.
            let game =
                started.as_ref().ok().filter(|(_, it)| !codes(it).contains(&Code::UnknownAction));
            assert_eq!(report.has_errors(), game.is_none(), "{wiring}\n{report}\n{started:?}");
            causes.extend(report.errors().map(|it| it.code));
            if let Some((library, _)) = game.filter(|_| !codes(&report).contains(&Code::Loop)) {
                for _ in 0..4 {
                    library.emitters().iter().for_each(|emitter| emitter.dispatch());
                    library.signal("player_hurt").unwrap().dispatch(&5);
                    library.clock().advance(Duration::from_secs(1));
                }
                passed += 1;
            }
        }
    }
    assert!(passed > 100, "only {passed} passed");
    use Code::*;
    for cause in [
        WrongType,
        Dangling,
        Missing,
        Retyped,
        NeverHolds,
        NotRemembered,
        NotStorable,
        NoClock,
        Loop,
    ] {
        assert!(causes.contains(&cause), "no mutation caused {cause:?}");
    }
}

#[test]
fn each_fault_is_one_problem_with_its_line_and_cause() {
    use Code::*;
    let errors = [
        ("with: Boom", "with: Bom", WrongType, 14, "no variant `Bom`; did you mean `Boom`?"),
        ("with: Boom", "with: ()", WrongType, 14, "written like `Pop`"),
        ("element:", "elemnt:", WrongType, 46, "did you mean `element`?"),
        ("amount: 5", "amount: 1e39", WrongType, 46, "too large"),
        ("(1.0, 2.0)", "(1e39, 0 /* info */)", WrongType, 15, "too large"),
        ("strength: 3", "strength: 300", WrongType, 15, "out of bounds"),
        (
            r#"hurt", payload: "int"#,
            r#"hurt", payload: "float"#,
            Retyped,
            3,
            "with the payload `int`",
        ),
        (r#""plate""#, r#""late""#, Duplicate, 10, "after it loads"),
        (r#""wind""#, r#""late""#, Dangling, 43, "only after it loads"),
        ("is: false", "below: true", WrongType, 20, "`below` compares an `int` or a `float`"),
        ("below: 20", "below: 2.5", WrongType, 19, "like `25`"),
        ("below: 20", "below: 20, above: 0", WrongType, 19, "one comparison"),
        ("(below: 20)", "()", MissingField, 19, "compares nothing"),
        ("below: 20", "bellow: 20", UnknownField, 19, "`below`?"),
        (r#""plate", r"#, r#""plate", when: [(is: 1)], r"#, WrongType, 39, "no payload to compare"),
        (
            r#""heat", at_most: 2.5"#,
            r#""hp_is_low", at_most: 2"#,
            NotRemembered,
            21,
            "no `initial`",
        ),
        (r#""levers", add"#, r#""hp_is_low", add"#, NotRemembered, 47, "`add` needs the value"),
        (r#""levers", add"#, r#""in_cutscene", add"#, WrongType, 47, "`add` needs an `int`"),
        ("add: 1", "value: 1, add: 1", WrongType, 47, "not both"),
        (
            r#"(name: "plate""#,
            r#"(name: "plate", initial: 1"#,
            WrongType,
            10,
            "no value to remember",
        ),
        ("cooldown: 0.2", "cooldown: -0.2", WrongType, 13, "negative"),
        ("delay: 1.0", "delay: inf", WrongType, 23, "infinite"),
        ("delay: 1.0", "delay: 1e30", WrongType, 23, "billion"),
        ("delay: 1.0", "delay: 2s", WrongType, 23, "number of seconds"),
        ("is_not: 4", "below: 3", NeverHolds, 28, "`below 3` can never hold together"),
        (r#"with: "hp_is_low"#, r#"with: "heat"#, WrongType, 23, "`heat` takes `float`"),
        (r#""wound""#, r#""wound", delay: 1"#, NotStorable, 36, "cannot be delayed"),
        (
            r#"payload: "hit""#,
            r#"payload: "hit", initial: (amount: 1)"#,
            NotStorable,
            4,
            "remembered",
        ),
        (r#""hit", r"#, r#""hit", when: [(is: (amount: 1))], r"#, NotStorable, 35, "compared"),
    ];
    let warnings = [
        ("level 1", "Level 1", DeadWiring, 18, "did you mean `level 1`?"),
        ("level 1", "credits", DeadWiring, 18, "never enables the group `credits`"),
        (
            "carrot.enable",
            "carrot.disable",
            DeadWiring,
            25,
            "nothing enables the disabled listener",
        ),
        (r#"with: "plate"#, r#"with: "player_hurt"#, DeadWiring, 10, "nothing sends the signal"),
        (r#"(signal: "heat", at_most: 2.5),"#, "", DeadWiring, 7, "nothing hears the signal"),
        ("signals: [", r#"signals: [(name: "spare"),"#, DeadWiring, 2, "nothing sends or hears"),
    ];
    let catalogue = catalogue(WIRING, true);
    for (severity, faults) in [(Severity::Error, &errors[..]), (Severity::Warning, &warnings)] {
        for &(good, bad, code, line, cause) in faults {
            let wiring = WIRING.replace(good, bad);
            let report = check(&wiring, &catalogue);
            let found = report
                .diagnostics()
                .iter()
                .map(|it| (it.severity, it.code, it.location.as_ref().map(|at| at.line)));
            assert_eq!(Vec::from_iter(found), [(severity, code, Some(line))], "{bad}: {report}");
            assert_says(report, cause);
            assert_eq!(start(&wiring, true).is_err(), severity == Severity::Error, "{bad}");
        }
    }
    assert_eq!(check(&WIRING.replace("level 1", "level 2"), &catalogue).to_string(), "");
}

#[test]
fn a_misspelt_declaration_is_suggested_to_the_game_and_to_each_use() {
    let wiring = WIRING.replace(r#"(name: "player_hurt""#, r#"(name: "player_hrut""#);
    let report = check(&wiring, &catalogue(WIRING, true));
    assert_eq!(codes(&report), [Code::Missing, Code::Dangling, Code::Dangling]);
    assert_eq!(report.diagnostics()[0].related.as_ref().unwrap().1.line, 3);
    assert_says(report, "did you mean `player_hrut`?");
}

#[test]
fn files_that_need_time_are_refused_unless_the_clock_is_taken_before_loading() {
    let timed = r#"(signals: [(name: "s")], listeners: [(name: "l", signal: "s", cooldown: 1)])"#;
    let library = SignalLibrary::new();
    assert_says(library.load_strs([(MAIN, timed)]).unwrap_err(), "`library.clock()`");

    let library = SignalLibrary::new();
    library.load_strs([(MAIN, "()")]).unwrap();
    let _too_late_for_the_next_start = library.clock();
    assert_eq!(codes(&check(timed, &library.catalogue())), [Code::NoClock]);
    assert_says(Documents::from_strs([(MAIN, timed)]).check(None), "has the clock for: `cooldown`");
}

#[test]
fn a_type_that_cannot_be_described_is_named_as_unchecked() {
    let library = SignalLibrary::new();
    let _spawn = library.register_action("spawn", |_: &std::num::NonZeroU8| {});
    library.reserve_signal::<()>("s").unwrap();
    library.describe_action("spawn", "Spawns this many");
    let catalogue = Catalogue::from_ron(&library.catalogue().to_ron()).unwrap();
    assert_eq!(catalogue.descriptions["spawn"], "Spawns this many");

    let wiring = r#"(signals: [(name: "s")],
        listeners: [(name: "l", signal: "s", responses: [(action: "spawn", with: 0)])])"#;
    let report = check(wiring, &catalogue);
    assert_eq!(codes(&report), [Code::Unchecked]);
    assert_says(report, "NonZero<u8>");
}

#[test]
fn a_signal_that_the_game_makes_and_reads_needs_its_initial() {
    let file = |terms| format!(r#"(signals: [(name: "hp", payload: "int", {terms})])"#);
    let library = SignalLibrary::new();
    library.create_signal::<i32>("hp", "").unwrap();
    library.load_strs([(MAIN, file("initial: 3"))]).unwrap();
    let hp = library.property::<i32>("hp").unwrap();

    for edited in [file(""), "()".into()] {
        let report = Documents::from_strs([(MAIN, edited)]).check(Some(&library.catalogue()));
        assert!(report.has_errors(), "{report}");
    }
    assert_says(library.load_strs([(MAIN, file(""))]).unwrap_err(), "needs an `initial`");
    let retyped = library.load_strs([(MAIN, file("").replace("int", "bool"))]).unwrap_err();
    assert_eq!(retyped.diagnostics().len(), 1, "{retyped}");
    hp.set(4);
    assert_eq!(hp.get(), 4);
}
