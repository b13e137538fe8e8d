use std::time::Duration;

use corekit_game::events::SaveError;
use corekit_game::{RestoreError, prelude::*};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
struct Hit(i32);

impl Event for Hit {}

struct Trap;

impl Event for Trap {}

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// Its context is the health.
fn new_game() -> Game<i32> {
    let game = Game::default();
    game.events().save_as::<Hit>("hit");
    game.events().subscribe_with(|hit: &Hit, health| *health -= hit.0).detach();
    let events = game.events().clone();
    game.events().subscribe(move |_: &Trap| events.enqueue(Hit(5)).unwrap()).detach();
    game
}

fn loaded(file: &str) -> Game<i32> {
    let game = new_game();
    game.restore(&ron::from_str(file).unwrap()).unwrap();
    game
}

fn health_after(game: &Game<i32>, frames: impl IntoIterator<Item = u64>) -> Vec<i32> {
    let mut health = 20;
    let frame = |millis| {
        game.advance_with(ms(millis), &mut health);
        health
    };
    frames.into_iter().map(frame).collect()
}

#[test]
fn a_hit_that_a_handler_queued_and_one_that_is_delayed_survive_a_save() {
    let unbroken = new_game();
    unbroken.events().enqueue(Trap).unwrap();
    unbroken.events().enqueue_after(ms(100), Hit(1)).unwrap();
    assert_eq!(health_after(&unbroken, [30]), [20]);
    let loaded = loaded(&ron::to_string(&unbroken.state().unwrap()).unwrap());
    assert_eq!([&unbroken, &loaded].map(|game| health_after(game, [1, 68, 1])), [[15, 15, 14]; 2]);
    assert_eq!(loaded.state(), unbroken.state());
}

/// As version 0.3 writes it.
const FILE: &str = r#"(
    clock: (elapsed: (secs: 1, nanos: 0), leftover: (secs: 0, nanos: 0), frame: 60, time_scale: 1.0,
        is_paused: false, fixed_step: (secs: 0, nanos: 20000000), max_frame: (secs: 0, nanos: 250000000)),
    events: (queued: [(name: "hit", value: "(2)")],
        delayed: [((secs: 0, nanos: 40000000), (name: "hit", value: "(3)"))]),
)"#;

#[test]
fn a_saved_state_opens_and_replaces_what_was_waiting() {
    let game = new_game();
    game.events().enqueue(Hit(100)).unwrap();
    game.events().enqueue_after(ms(1), Hit(100)).unwrap();
    game.restore(&ron::from_str(FILE).unwrap()).unwrap();
    assert_eq!((health_after(&game, [20, 20]), game.ticker().time().frame()), (vec![18, 15], 62));
}

#[test]
fn an_event_is_read_under_an_older_name_and_mapped() {
    let game = Game::<i32>::default();
    game.events().subscribe_with(|hit: &Hit, health| *health -= hit.0).detach();
    game.events().save_as_mapped("hit", |hit: &mut Hit| hit.0 *= 2);
    game.events().save_as::<Hit>("blow");
    game.restore(&ron::from_str(FILE).unwrap()).unwrap();
    assert!(!ron::to_string(&game.state().unwrap()).unwrap().contains("hit"));
    assert_eq!(health_after(&game, [40]), [10]);
}

#[test]
fn a_waiting_event_with_no_name_fails_the_save_by_its_type() {
    let game = new_game();
    game.events().enqueue_after(ms(1), Trap).unwrap();
    let error = game.state().unwrap_err();
    assert_eq!(error, SaveError::Unnamed(std::any::type_name::<Trap>()));
    assert!(error.to_string().contains("save_as"));
}

#[test]
fn a_failed_restore_says_why_and_changes_nothing() {
    let game = new_game();
    game.events().enqueue(Hit(1)).unwrap();
    game.events().enqueue_after(ms(70), Hit(1)).unwrap();
    let before = game.state();
    for (old, new, cause) in [
        ("(3)", "(true)", r#""hit" is invalid: "(true)" is no `it::saving::Hit`"#),
        (r#""hit", value: "(3)"#, r#""jab", value: "(3)"#, r#"no event is saved as "jab""#),
        ("time_scale: 1.0", "time_scale: -1.0", "a time scale must be finite and 0 or more"),
    ] {
        let error: RestoreError =
            game.restore(&ron::from_str(&FILE.replace(old, new)).unwrap()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(game.state(), before);
    }
}

#[test]
fn waits_that_version_0_2_saved_still_open() {
    let waits: [Wait; 2] =
        ron::from_str("(Frames(2), FixedTime((secs: 0, nanos: 40000000)))").unwrap();
    let game = new_game();
    for (schedule, wait) in [Schedule::UPDATE, Schedule::FIXED].into_iter().zip(waits) {
        let interval =
            game.ticker().schedule_fn(schedule.every(Wait::Frames(9)), |tick| *tick.context -= 1);
        interval.set_remaining(wait).unwrap();
        interval.detach();
    }
    assert_eq!(health_after(&game, [20, 20]), [20, 18]);
}

#[test]
fn a_script_counts_five_deaths_in_one_frame_and_ends_with_its_target() {
    let (game, mut count) = (Game::<i32>::default(), 0);
    let mut hits = game.events().listen::<Hit>();
    game.events().at(7).keep(game.ticker().spawn(async move |script: Script<i32>| {
        while hits.next().await.is_some() {
            script.with(|count| *count += 1).await;
        }
    }));
    (0..5).for_each(|_| game.events().fire_with(&Hit(0), &mut count));
    game.advance_with(ms(16), &mut count);
    game.events().at(7).clear();
    assert_eq!((count, game.ticker().len(), game.events().len()), (5, 0, 0));
}

#[test]
fn a_delayed_events_handler_has_the_time_of_its_step_and_cannot_save_half_of_it() {
    let (game, mut seen) = (std::rc::Rc::new(Game::<Option<_>>::default()), None);
    let weak = std::rc::Rc::downgrade(&game);
    let _autosave = game.events().subscribe_with(move |_: &Trap, seen| {
        *seen = weak.upgrade().map(|game| (game.ticker().time().elapsed(), game.state()));
    });
    game.events().enqueue_after(ms(40), Trap).unwrap();
    game.advance_with(ms(100), &mut seen);
    assert_eq!(seen, Some((ms(40), Err(SaveError::Advancing))));
}
