use std::time::Duration;

use corekit_ticking::{MAX_CATCH_UP, Schedule, Tick, TickService, TimeError};

use crate::support::{Named, Rig, ms, timed};

const HOUR: u64 = 3_600_000;

fn fixed_and_update() -> Rig {
    let rig = Rig::default();
    rig.ticker.schedule_fn(Schedule::FIXED, timed("fixed")).detach();
    rig.ticker.register_fn(timed("update")).detach();
    rig
}

/// A loop whose context counts fixed steps.
fn step_counter() -> TickService<u32> {
    let ticker = TickService::default();
    ticker.schedule_fn(Schedule::FIXED, |tick| *tick.context += 1).detach();
    ticker
}

#[test]
fn leftover_time_carries_into_the_next_frame_and_gives_the_interpolation() {
    let mut rig = fixed_and_update();
    let frames = [15, 15, 10, 45].map(|millis| {
        let steps = rig.frame(millis).len() - 1;
        assert_eq!(rig.ticker.time().fixed_steps() as usize, steps);
        (steps, rig.ticker.time().interpolation())
    });
    assert_eq!(frames, [(0, 0.75), (1, 0.5), (1, 0.0), (2, 0.25)]);
    assert_eq!((rig.ticker.time().frame(), rig.ticker.time().elapsed()), (4, ms(85)));
}

#[test]
fn the_accumulator_is_exact_to_the_nanosecond() {
    let (ticker, mut steps) = (step_counter(), 0);
    let delta = Duration::from_nanos(16_666_667);
    (0..60_000).for_each(|_| ticker.tick_with(delta, &mut steps));
    assert_eq!((steps, ticker.time().elapsed()), (50_000, delta * 60_000));
    ticker.tick_with(ms(20) - Duration::from_nanos(20_001), &mut steps);
    assert_eq!(steps, 50_000);
    ticker.tick_with(Duration::from_nanos(1), &mut steps);
    assert_eq!(steps, 50_001);
}

#[test]
fn each_fixed_step_sees_the_time_at_its_own_end() {
    let (ticker, mut ends) = (TickService::<Vec<Duration>>::default(), Vec::new());
    ticker.set_fixed_step(ms(10)).unwrap();
    let _physics = ticker.schedule_fn(Schedule::FIXED, |tick| {
        let end = tick.elapsed();
        tick.context.push(end);
    });
    [25, 7].into_iter().for_each(|millis| ticker.tick_with(ms(millis), &mut ends));
    assert_eq!(ends, [10, 20, 30].map(ms));
}

#[test]
fn a_one_hour_frame_is_clamped_and_reports_the_time_dropped() {
    let mut rig = fixed_and_update();
    let log = rig.frame(HOUR);
    assert_eq!((log.len(), &*log[12]), (13, "update 250/250"));
    assert_eq!(rig.ticker.time().dropped(), ms(HOUR - 250));
    rig.frame(250);
    assert_eq!(rig.ticker.time().dropped(), Duration::ZERO);
    rig.ticker.set_max_frame(ms(5)).unwrap();
    assert_eq!(rig.frame(16), ["update 5/5"]);
}

#[test]
fn no_setting_lets_a_frame_make_more_than_the_most_steps() {
    let extremes = [(1.0, ms(20)), (f64::MAX, ms(20)), (1.0, Duration::from_nanos(1))];
    for (scale, step) in extremes {
        let (ticker, mut steps) = (step_counter(), 0);
        ticker.set_max_frame(Duration::MAX).unwrap();
        ticker.set_time_scale(scale).unwrap();
        ticker.set_fixed_step(step).unwrap();
        ticker.tick_with(Duration::MAX, &mut steps);
        ticker.tick_with(Duration::ZERO, &mut steps);
        assert_eq!((steps, ticker.time().elapsed()), (MAX_CATCH_UP, step * MAX_CATCH_UP));
    }
}

#[test]
fn slow_motion_scales_game_time_and_leaves_real_time() {
    let mut rig = fixed_and_update();
    rig.ticker.set_time_scale(0.25).unwrap();
    assert_eq!(rig.frame(40), ["update 10/40"]);
    assert_eq!(rig.frame(40), ["fixed 20/80", "update 10/40"]);
    let time = rig.ticker.time();
    assert_eq!((time.delta_secs(), time.real_delta_secs(), time.elapsed()), (0.01, 0.04, ms(20)));
}

#[test]
fn a_scale_of_zero_stops_fixed_steps_and_updates_run_with_no_delta() {
    let mut rig = fixed_and_update();
    rig.frame(15);
    rig.ticker.set_time_scale(0.0).unwrap();
    assert_eq!(rig.frame(100), ["update 0/100"]);
    rig.ticker.set_time_scale(1.0).unwrap();
    assert_eq!(rig.frame(5), ["fixed 20/20", "update 5/5"]);
}

#[test]
fn shortening_the_step_while_paused_loses_no_game_time() {
    let mut rig = fixed_and_update();
    rig.frame(15);
    rig.ticker.set_time_scale(0.0).unwrap();
    rig.ticker.set_fixed_step(ms(10)).unwrap();
    assert_eq!(rig.frame(16), ["update 0/16"]);
    assert!(rig.ticker.time().interpolation() <= 1.0);
    rig.ticker.set_time_scale(1.0).unwrap();
    assert_eq!(rig.frame(5), ["fixed 10/10", "fixed 10/10", "update 5/5"]);
}

#[test]
fn a_scale_set_during_a_tick_applies_from_the_next_frame() {
    let mut rig = Rig::default();
    rig.once(|tick| tick.ticker().set_time_scale(2.0).unwrap());
    let _late = rig.ticker.schedule_fn(Schedule::LATE, timed("late"));
    assert_eq!([rig.frame(10), rig.frame(10)], [["late 10/10"], ["late 20/10"]]);
}

#[test]
fn bad_settings_are_refused_with_the_cause_and_change_nothing() {
    let ticker = TickService::new();
    for (scale, shown) in [(f64::NAN, "NaN"), (-0.5, "-0.5"), (f64::INFINITY, "inf")] {
        let message = ticker.set_time_scale(scale).unwrap_err().to_string();
        assert!(message.contains("time scale") && message.ends_with(shown), "{message}");
    }
    assert_eq!(ticker.set_fixed_step(Duration::ZERO), Err(TimeError::ZeroStep));
    assert_eq!(ticker.set_max_frame(Duration::ZERO), Err(TimeError::ZeroMaxFrame));
    assert_eq!(
        (ticker.time_scale(), ticker.fixed_step(), ticker.max_frame()),
        (1.0, ms(20), ms(250))
    );
}

#[test]
fn seconds_are_checked_before_anything_runs() {
    let ticker = TickService::new();
    for secs in [f32::NAN, -0.016, f32::INFINITY] {
        assert!(matches!(ticker.tick_secs(secs), Err(TimeError::Delta(_))));
    }
    assert_eq!(ticker.time().frame(), 0);
    for (secs, millis) in [(0.125, 125), (-0.0, 0), (f32::MAX, 250)] {
        ticker.tick_secs(secs).unwrap();
        assert_eq!(ticker.time().delta(), ms(millis), "{secs} s");
    }
}

#[test]
fn a_fixed_simulation_that_spawns_is_the_same_at_any_frame_rate() {
    let play = |frames: &[u64]| {
        let mut rig = Rig::default();
        let mut shots = 0;
        let gun = move |tick: &mut Tick<_>| {
            shots += 1;
            let bullet = Named::<0>(shots.to_string(), -shots, Schedule::FIXED);
            tick.ticker().register(bullet).detach();
        };
        rig.ticker.schedule_fn(Schedule::FIXED, gun).detach();
        frames.iter().flat_map(|millis| rig.frame(*millis)).collect::<Vec<_>>()
    };
    assert_eq!(play(&[20; 4]), ["1", "2", "1", "3", "2", "1"]);
    assert_eq!(play(&[80]), play(&[20; 4]));
}

#[test]
fn a_pause_stops_game_time_and_keeps_the_scale() {
    let mut rig = Rig::default();
    let _service = rig.ticker.register_fn(timed("update"));
    rig.ticker.set_time_scale(0.5).unwrap();
    let frames = [true, false].map(|is_paused| {
        rig.ticker.set_paused(is_paused);
        rig.frame(40).concat()
    });
    assert_eq!(frames, ["update 0/40", "update 20/40"]);
}

#[test]
fn a_clock_saved_in_a_fixed_step_keeps_the_steps_to_come_and_a_bad_one_is_refused() {
    let (ticker, mut saves) = (TickService::<Vec<_>>::default(), Vec::new());
    let _saver =
        ticker.schedule_fn(Schedule::FIXED, |tick| tick.context.push(tick.ticker().clock()));
    ticker.tick_with(ms(65), &mut saves);
    assert_eq!(Vec::from_iter(saves.iter().map(|it| it.leftover)), [45, 25, 5].map(ms));
    let bad = corekit_ticking::SavedClock { fixed_step: ms(0), ..saves[0] };
    assert_eq!((ticker.set_clock(bad), ticker.clock()), (Err(TimeError::ZeroStep), saves[2]));
}
