//! Scripts do the same at any frame rate.
#![cfg(feature = "scripts")]

use std::future::{pending, poll_fn};
use std::task::Poll;
use std::time::Duration;

use allocation_counter::measure;
use corekit_ticking::{MAX_CATCH_UP, Phase, Script, TickService, Wait};
use futures_util::{StreamExt, future, stream::FuturesUnordered};

use crate::support::ms;

type Log = Vec<(&'static str, u128)>;

async fn note(script: &Script<Log>, name: &'static str) {
    let time = script.time().elapsed().as_millis();
    script.with(move |log| log.push((name, time))).await;
}

async fn beat(script: &Script<Log>, name: &'static str, wait: impl Into<Wait> + Copy) {
    loop {
        script.wait(wait).await;
        note(script, name).await;
    }
}

fn play(ticker: &TickService<Log>, frames: impl IntoIterator<Item = Duration>) -> Log {
    let mut log = Log::new();
    frames.into_iter().for_each(|delta| ticker.tick_with(delta, &mut log));
    log
}

/// Frames that together cover exactly `total`.
fn frames(total: Duration, count: u32) -> impl Iterator<Item = Duration> {
    (0..count).map(move |frame| total * (frame + 1) / count - total * frame / count)
}

#[test]
fn a_loop_of_100_ms_runs_600_times_a_minute_at_any_frame_rate_and_scale() {
    for (count, scale) in [(30 * 60, 1), (60 * 60, 1), (144 * 60, 1), (30, 100)] {
        let ticker = TickService::default();
        ticker.set_time_scale(scale.into()).unwrap();
        let _script = ticker.spawn(async |script| beat(&script, "", ms(100)).await);
        let log = play(&ticker, frames(ms(60_000) / scale, count));
        assert_eq!(log, Vec::from_iter((1..=600).map(|beat| ("", 100 * beat))));
    }
}

#[test]
fn joined_and_timed_out_waits_end_in_the_order_of_their_deadlines_within_one_frame() {
    for count in [1, 3, 200] {
        let ticker = TickService::default();
        let _script = ticker.spawn(async |script| {
            let both = future::join(beat(&script, "slow", ms(50)), beat(&script, "fast", ms(30)));
            script.timeout(ms(110), both).await;
            script.wait_until(ms(135)).await;
            beat(&script, "after", ms(40)).await;
        });
        let expected =
            [("fast", 30), ("slow", 50), ("fast", 60), ("fast", 90), ("slow", 100), ("after", 175)];
        assert_eq!(play(&ticker, frames(ms(200), count)), expected);
    }
}

#[test]
fn no_loop_of_waits_can_hang_a_frame() {
    let ticker = TickService::default();
    let _zero = ticker.spawn(async |script| beat(&script, "zero", ms(0)).await);
    let _met = ticker.spawn(async |script| {
        loop {
            script.until(|_| true).await;
            note(&script, "met").await;
        }
    });
    assert_eq!(play(&ticker, [ms(10); 2]), [("met", 0), ("zero", 20), ("met", 20)]);
    ticker.clear();
    let _past = ticker.spawn(async |script| {
        loop {
            script.wait_until(ms(0)).await;
            note(&script, "past").await;
        }
    });
    assert_eq!(play(&ticker, [ms(10)]).len(), MAX_CATCH_UP as usize);
    ticker.clear();
    let _tiny = ticker.spawn(async |script| beat(&script, "", Duration::from_nanos(1)).await);
    assert_eq!(play(&ticker, [ms(10)]).len(), MAX_CATCH_UP as usize);
}

#[test]
fn a_real_time_loop_runs_once_for_a_long_gap() {
    let ticker = TickService::default();
    let _script = ticker.spawn(async |script| beat(&script, "", Wait::RealTime(ms(1000))).await);
    assert_eq!(play(&ticker, [ms(10), ms(3_600_000), ms(10)]).len(), 1);
}

#[test]
fn a_deadline_in_game_time_outlasts_a_block_and_follows_a_loaded_clock() {
    let ticker = TickService::default();
    let script = ticker.spawn(async |script| {
        for deadline in [100, 5000] {
            script.wait_until(ms(deadline)).await;
            note(&script, "").await;
        }
    });
    play(&ticker, [ms(10)]);
    script.pause();
    play(&ticker, [ms(80)]);
    script.resume();
    assert_eq!(play(&ticker, [ms(30)]), [("", 100)]);
    ticker.set_clock(corekit_ticking::SavedClock { elapsed: ms(4990), ..ticker.clock() }).unwrap();
    assert_eq!(play(&ticker, [ms(30)]), [("", 5000)]);
}

#[test]
fn a_fixed_script_asks_until_once_in_each_step() {
    let ticker = TickService::default();
    let _script = ticker.spawn_in(Phase::Fixed, async |script: Script<Log>| {
        script.until(|log| log.push_mut(("asked", 0)).1 + log.len() as u128 == 3).await;
        beat(&script, "step", Wait::Frames(2)).await;
    });
    let asked = ("asked", 0);
    assert_eq!(play(&ticker, [ms(150)]), [asked, asked, asked, ("step", 100), ("step", 140)]);
}

#[test]
fn a_future_that_never_wakes_is_polled_in_each_turn() {
    let (ticker, mut polls) = (TickService::default(), 0);
    let silent = poll_fn(move |_| {
        polls += 1;
        if polls == 3 { Poll::Ready("loaded") } else { Poll::Pending }
    });
    let _script =
        ticker.spawn(async |script| note(&script, script.poll_each_turn(silent).await).await);
    assert_eq!(play(&ticker, [ms(10); 5]), [("loaded", 30)]);
}

#[test]
fn timeouts_in_a_combinator_with_wakers_of_its_own_do_not_pile_up() {
    let (ticker, mut log) = (TickService::default(), Log::new());
    let busy = async |script: &Script<Log>| {
        script.timeout(ms(3_600_000), script.poll_each_turn(pending::<()>())).await;
        unreachable!("an hour has not passed")
    };
    let _two = ticker.spawn(async move |script| {
        FuturesUnordered::from_iter([busy(&script), busy(&script)]).count().await;
    });
    let _forty = ticker.spawn(async move |script| {
        future::join_all((0..40).map(|_| busy(&script))).await;
    });
    let mut run = || (0..500).for_each(|_| ticker.tick_with(ms(16), &mut log));
    run();
    assert_eq!((measure(run).count_total, ticker.len()), (0, 2));
}

#[test]
fn waits_in_game_time_and_in_real_time_keep_one_beat() {
    for count in [8, 50, 1000] {
        let ticker = TickService::default();
        ticker.set_time_scale(0.5).unwrap();
        let _script = ticker.spawn(async |script| {
            loop {
                script.wait(ms(25)).await;
                script.timeout(Wait::RealTime(ms(50)), script.wait(ms(30))).await;
                note(&script, "").await;
            }
        });
        assert_eq!(
            play(&ticker, frames(ms(2000), count)),
            Vec::from_iter((1..=20).map(|it| ("", 50 * it)))
        );
    }
}

#[test]
fn a_future_that_needs_only_the_context_wins_a_tie_with_its_timeout() {
    let ticker = TickService::default();
    let _script = ticker.spawn(async |script| {
        script.timeout(ms(100), beat(&script, "just in time", ms(100))).await;
    });
    assert_eq!(play(&ticker, [ms(250)]), [("just in time", 100)]);
}

#[test]
fn two_of_one_function_that_are_due_together_do_not_allocate() {
    let (ticker, mut log) = (TickService::default(), Log::with_capacity(100));
    let _script = ticker.spawn(async |script| {
        future::join(beat(&script, "left", ms(10)), beat(&script, "right", ms(10))).await;
    });
    let mut run = || (0..10).for_each(|_| ticker.tick_with(ms(10), &mut log));
    run();
    assert_eq!((measure(run).count_total, log.len()), (0, 40));
}
