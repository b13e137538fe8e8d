use std::time::Duration;

use carrot_signals_assets::MAX_PENDING_DELAYS;

use crate::{
    level::{Level, wiring},
    support::{Game, assert_says, faults_of, logged},
};

const TRAP: &str = r#"(name: "trap", signal: "hp", responses: [(action: "int", delay: 2)])"#;

fn timer(delay: &str) -> String {
    format!(
        r#"(name: "timer", signal: "tick",
            responses: [(action: "carrot.emit", with: "up"), (action: "carrot.emit", with: "tick", delay: {delay})]),"#
    )
}

fn ticks(level: &Level) -> i32 {
    level.library.property("count").unwrap().get()
}

#[test]
fn delays_hold_nothing_up_and_run_by_time_and_then_by_age() {
    let level = Level::new(
        r#"(name: "a", signal: "hp", responses: [
            (action: "int", delay: 0.3), (action: "int", with: -1, delay: 0.1), (action: "none"),
        ])"#,
    );
    assert_eq!([level.dispatch("hp", 1), level.wait(99), level.wait(101)], ["()", "", "-1"]);
    level.dispatch("hp", 2);
    assert_eq!((level.clock.pending_delays(), level.wait(5000)), (3, "1 -1 2".into()));
}

#[test]
fn the_calls_are_the_same_at_any_frame_rate() {
    let listeners = timer("0.07")
        + r#"(name: "echo", signal: "count", cooldown: 0.1, responses: [(action: "int", delay: 0.25)]),
            (name: "beat", signal: "tick", responses: [(action: "none", delay: 0.11)])"#;
    let calls = [1, 16, 50, 2000].map(|frame| {
        let level = Level::new(&listeners);
        level.emit("tick");
        let calls = Vec::from_iter((0..2000 / frame).map(|_| level.wait(frame))).join(" ");
        Vec::from_iter(calls.split_whitespace()).join(" ")
    });
    assert!(calls[0].starts_with("() () 1 () () 3 () () 5"), "{}", calls[0]);
    assert!(calls.iter().all(|it| *it == calls[0]), "{calls:#?}");
}

#[test]
fn a_timer_cannot_hang_an_advance() {
    for delay in ["0", "0.000000001"] {
        let level = Level::new(&timer(delay));
        level.emit("tick");
        (0..3).for_each(|_| drop(level.wait(16)));
        assert_eq!(ticks(&level), 4);
    }
    let level = Level::new(
        r#"(name: "t", signal: "tick", responses: [(action: "carrot.forward", with: "tick", delay: 1)])"#,
    );
    level.emit("tick");
    logged(|log| level.clock.advance_with(Duration::MAX, log));
    assert_eq!(level.clock.pending_delays(), 1);
}

#[test]
fn an_advance_from_a_response_lengthens_the_one_under_way() {
    let level = Level::empty();
    let clock = level.clock.clone();
    let _skip = level.library.register_action_with("skip", move |(), log| {
        clock.advance_with(Duration::from_secs(1), log);
        log.push("skipped".into());
    });
    level.reload(r#"(name: "a", signal: "go", responses: [(action: "skip", delay: 1), (action: "none", delay: 2)])"#);
    level.go();
    assert_eq!(level.wait(1000), "skipped ()");
}

#[test]
fn a_delay_outlasts_its_listeners_switch_but_not_its_group() {
    let level = Level::new(&TRAP.replace("responses", r#"group: "cave", responses"#));
    let cave = level.library.enable_group("cave");
    level.dispatch("hp", 1);
    level.library.listener("trap").unwrap().set_enabled(false);
    assert_eq!(level.wait(2000), "1");

    level.library.reset_group("cave");
    level.dispatch("hp", 2);
    assert_eq!(level.clock.pending_delays(), 1);
    drop(cave);
    let _cave = level.library.enable_group("cave");
    assert_eq!((level.clock.pending_delays(), level.wait(2000)), (0, String::new()));
}

#[test]
fn a_pending_response_runs_as_it_was_when_it_started() {
    let listener =
        |responses: &str| format!(r#"(name: "trap", signal: "hp", responses: [{responses}])"#);
    let before = r#"(action: "string", with: "a", delay: 2), (action: "int", delay: 2),
        (action: "nnoe", delay: 2)"#;
    let edits = [(", delay: 2", ""), ("nnoe", "none"), (r#""a""#, r#""b""#), (before, "")];
    for (old, new) in edits {
        let [level, restored] = [(); 2].map(|()| Level::new(&listener(before)));
        level.dispatch("hp", 7);
        level.wait(1000);
        [&level, &restored].iter().for_each(|it| it.reload(&listener(&before.replace(old, new))));
        let state = level.library.state().unwrap();
        assert!(restored.library.restore_with(&state, &mut vec![]).is_empty());
        for level in [level, restored] {
            assert_eq!([level.wait(999), level.wait(1)], ["", r#""a" 7"#]);
            assert_eq!(level.library.state().unwrap(), Default::default());
        }
    }
}

#[test]
fn a_shortened_delay_overtakes() {
    let level = Level::new(TRAP);
    level.dispatch("hp", 1);
    level.reload(&TRAP.replace('2', "1"));
    level.dispatch("hp", 2);
    assert_eq!([level.wait(1000), level.wait(1000)], ["2", "1"]);
}

#[test]
fn a_reload_keeps_as_much_of_once_and_cooldown_as_the_file_allows() {
    let listeners = r#"(name: "once", signal: "hp", once: true, responses: [(action: "none")]),
        (name: "slow", signal: "hp", cooldown: 9, responses: [(action: "none")])"#;
    let level = Level::new(listeners);
    assert_eq!(level.dispatch("hp", 1), "() ()");
    level.reload(listeners);
    assert_eq!(level.dispatch("hp", 2), "");

    level.reload(&listeners.replace("once: true,", "").replace("cooldown: 9", "cooldown: 1"));
    assert_eq!(
        [level.dispatch("hp", 3), level.wait(1000), level.dispatch("hp", 4)],
        ["()", "", "() ()"]
    );
}

#[test]
fn past_the_limit_one_fault_a_frame_names_the_listener() {
    let responses = r#"(action: "none", delay: 1),"#.repeat(100);
    let level = Level::new(&format!(r#"(name: "flood", signal: "go", responses: [{responses}])"#));
    (0..MAX_PENDING_DELAYS / 100).for_each(|_| drop(level.go()));
    for _ in 0..2 {
        let faults = faults_of(|| {
            level.wait(1);
            (0..3).for_each(|_| drop(level.go()));
        });
        assert_eq!(faults.len(), 1);
        assert_says(&faults[0], r#"endless chain of "flood""#);
    }
    assert_eq!(level.clock.pending_delays(), MAX_PENDING_DELAYS);
}

#[test]
fn a_game_without_the_clock_refuses_files_that_need_it() {
    assert_says(Game::empty().load(&wiring(TRAP)).unwrap_err(), "clock");
}

#[test]
fn a_listener_whose_action_is_misspelt_is_not_used_up() {
    for limit in ["once: true", "cooldown: 9"] {
        let listener = |responses: &str| {
            format!(r#"(name: "a", signal: "go", {limit}, responses: [{responses}])"#)
        };
        let level = Level::new(&listener(r#"(action: "nnoe", delay: 1)"#));
        level.go();
        level.reload(&listener(r#"(action: "none", delay: 1)"#));
        assert_eq!(
            [level.wait(1000), level.go(), level.go(), level.wait(1000)],
            ["", "", "", "()"]
        );

        // What it can do is done, and not done twice.
        let level = Level::new(&listener(r#"(action: "nnoe"), (action: "none")"#));
        assert_eq!([level.go(), level.go()], ["()", ""]);
    }
}
