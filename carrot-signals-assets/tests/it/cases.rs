//! Cases, chance, and the built-in actions that work on values.

use std::time::Duration;

use carrot_signals_assets::{SignalLibrary, WiringState};

use crate::level::{Level, wiring};

#[test]
fn the_first_case_that_holds_runs_and_if_none_does_the_listener_has_not_responded() {
    let level = Level::new(
        r#"(name: "a", signal: "hp", cooldown: 1, cases: [
            (when: [(below: 10)], responses: [(action: "string", with: "low"), (action: "int")]),
            (when: [(below: 50)], responses: [(action: "string", with: "half")]),
        ])"#,
    );
    assert_eq!([90, 5, 5].map(|hp| level.dispatch("hp", hp)), ["", r#""low" 5"#, ""]);
    level.wait(1000);
    assert_eq!(level.dispatch("hp", 20), r#""half""#);
}

#[test]
fn send_add_and_toggle_take_with_from_or_the_payload() {
    let level = Level::new(
        r#"(name: "a", signal: "hp", responses: [
            (action: "carrot.send", signal: "count"), (action: "carrot.add", signal: "count", with: -1),
            (action: "carrot.add", signal: "count"), (action: "carrot.add", signal: "count", from: "count"),
            (action: "carrot.send", signal: "low", from: "count"), (action: "carrot.send", signal: "go"),
            (action: "carrot.add", signal: "heat", with: 2), (action: "carrot.toggle", signal: "quiet"),
        ]),
        (name: "count", signal: "count", responses: [(action: "int")]),
        (name: "low", signal: "low", responses: [(action: "int")]),
        (name: "go", signal: "go", responses: [(action: "float", from: "heat")]),
        (name: "quiet", signal: "quiet", responses: [(action: "bool")])"#,
    );
    assert_eq!(level.dispatch("hp", 5), "5 4 9 18 18 0.5 true");
    assert_eq!(level.dispatch("hp", 1), "1 0 1 2 2 2.5 false");
}

#[test]
fn a_delayed_from_passes_the_value_that_it_started_with() {
    let level = Level::new(
        r#"(name: "a", signal: "go", responses: [(action: "int", from: "count", delay: 1)])"#,
    );
    level.dispatch("count", 3);
    level.go();
    level.dispatch("count", 4);
    assert_eq!(level.wait(1000), "3");
}

#[test]
fn cancel_drops_one_listeners_delays_and_lets_it_start_again() {
    let level = Level::new(
        r#"(name: "fuse", signal: "hp", responses: [(action: "carrot.cancel", with: "fuse"), (action: "int", delay: 3)]),
        (name: "other", signal: "hp", once: true, responses: [(action: "none", delay: 3)]),
        (name: "snuff", signal: "go", responses: [(action: "carrot.cancel", with: "fuse")])"#,
    );
    level.dispatch("hp", 1);
    level.wait(2000);
    level.dispatch("hp", 2);
    assert_eq!([level.wait(2999), level.wait(1)], ["()", "2"]);
    level.dispatch("hp", 3);
    level.go();
    assert_eq!((level.clock.pending_delays(), &*level.wait(9000)), (0, ""));
}

const DICE: &str = r#"(name: "a", signal: "go", when: [(chance: 0.3)], random: true, cases: [
    (responses: [(action: "int", with: 1)]),
    (when: [(signal: "quiet", is: true)], responses: [(action: "int", with: 2)]),
    (responses: [(action: "int", with: 3)]),
    (responses: [(action: "int", with: 4)]),
])"#;

fn rolls(level: &Level, count: usize) -> String {
    (0..count).map(|_| level.go()).collect()
}

#[test]
fn chance_holds_as_often_as_it_says_and_random_picks_evenly_among_the_cases_that_hold() {
    let rolls = rolls(&Level::new(DICE), 10_000);
    let [one, two, three, four] = ["1", "2", "3", "4"].map(|it| rolls.matches(it).count());
    assert!(
        two == 0 && [one, three, four].iter().all(|it| (900..1100).contains(it)),
        "{one} {three} {four}"
    );
    for (chance, count) in [("0", 0), ("1", 500)] {
        assert_eq!(self::rolls(&Level::new(&DICE.replace("0.3", chance)), 500).len(), count);
    }
}

#[test]
fn the_seed_decides_the_choices_whether_or_not_they_are_observed_reloaded_or_restored() {
    let [plain, watched, seeded] = [(); 3].map(|()| Level::new(DICE));
    let _observer = watched.library.observe(|_| {});
    seeded.library.set_seed(7);
    let first = rolls(&plain, 40);
    assert_eq!((&*first, rolls(&watched, 40)), ("31444143411343341", first.clone()));
    let from_seven = rolls(&seeded, 40);
    assert_ne!(from_seven, first);

    let save = ron::to_string(&plain.library.state().unwrap()).unwrap();
    seeded.library.restore_with(&ron::from_str(&save).unwrap(), &mut vec![]);
    watched.reload(DICE);
    assert_eq!([rolls(&seeded, 40), rolls(&watched, 40)], [rolls(&plain, 40).as_str(); 2]);

    seeded.library.restore_with(&WiringState::default(), &mut vec![]);
    assert_eq!(rolls(&seeded, 40), from_seven);
}

#[test]
fn warm_cases_and_value_actions_allocate_nothing() {
    let library = SignalLibrary::<i32>::default();
    let (clock, _sum) =
        (library.clock(), library.register_action_with("int", |it: &i32, sum| *sum += it));
    let listener = r#"(name: "a", signal: "go", when: [(chance: 1)], random: true, cases: [(responses: [
        (action: "carrot.cancel", with: "a"), (action: "carrot.toggle", signal: "quiet", delay: 60),
        (action: "carrot.add", signal: "count", with: 1), (action: "int", from: "count", delay: 0),
    ])])"#;
    library.load_strs([("a", wiring(listener))]).unwrap();
    let (go, mut sum) = (library.signal::<()>("go").unwrap(), 0);
    let mut play = || {
        for _ in 0..100 {
            go.dispatch_with(&(), &mut sum);
            clock.advance_with(Duration::from_millis(10), &mut sum);
        }
    };
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
    assert_eq!(sum, (1..=200).sum());
}

#[test]
fn a_tables_listeners_run_and_keep_their_state_as_rows_come_and_go() {
    let table = |rows: &str| {
        format!(
            r#"(for_each: [{rows}], signals: [(name: "plate", payload: "int")],
            listeners: [(name: "{{id}} door", signal: "plate", when: [(is: "{{plate}}")], once: true,
                responses: [(action: "string", with: "{{id}}")])])"#
        )
    };
    let (north, south) = (r#"(id: "north", plate: 1),"#, r#"(id: "south", plate: 2),"#);
    let level = Level::empty();
    level.load(&table(north)).unwrap();
    assert_eq!([2, 1].map(|it| level.dispatch("plate", it)), ["", r#""north""#]);
    level.load(&table(&format!("{south}{north}"))).unwrap();
    assert_eq!([2, 1].map(|it| level.dispatch("plate", it)), [r#""south""#, ""]);
}
