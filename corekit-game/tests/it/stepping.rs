//! A game whose fixed steps are called for by an engine.

use std::time::Duration;

use corekit_game::prelude::*;

type Log = Vec<String>;

struct Bell;
impl Event for Bell {}

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn logging(game: Game<Log>) -> Game<Log> {
    for (name, schedule) in [("step", Schedule::FIXED), ("frame", Schedule::UPDATE)] {
        let note = move |tick: &mut Tick<Log>| {
            let line = format!("{name} of {:?} to {:?}", tick.delta(), tick.elapsed());
            tick.context.push(line);
        };
        game.ticker().schedule_fn(schedule, note).detach();
    }
    game.events().subscribe_with(|_: &Bell, log| log.push("bell".into())).detach();
    game.events().enqueue_after(ms(70), Bell).unwrap();
    game
}

#[test]
fn it_runs_as_one_that_makes_its_own_steps() {
    let (own, stepped) = (logging(Game::default()), logging(Game::stepped_by_engine()));
    let (mut expected, mut log, mut overstep) = (Log::new(), Log::new(), 0);
    for frame in [7, 7, 7, 65, 0, 14, 20] {
        own.advance_with(ms(frame), &mut expected);
        (0..(overstep + frame) / 20).for_each(|_| stepped.step_with(&mut log));
        overstep = (overstep + frame) % 20;
        stepped.advance_with(ms(frame), &mut log);
        assert_eq!(stepped.ticker().clock(), own.ticker().clock());
    }
    assert_eq!(log, expected);
    assert_eq!(log[6..8], ["bell", "step of 20ms to 80ms"]);
}

#[test]
fn its_frames_make_no_steps_even_after_a_restore() {
    let (game, mut log) = (logging(Game::stepped_by_engine()), Log::new());
    game.ticker().set_clock(TickService::new().clock()).unwrap();
    game.advance_with(ms(100), &mut log);
    assert_eq!(log, ["frame of 100ms to 100ms"]);
}
