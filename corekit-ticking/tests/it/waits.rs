//! Interval services and one-shot timers.

use std::time::Duration;

use corekit_ticking::{AccessError, MAX_CATCH_UP, Registration, Schedule, TickService, Wait};

use crate::support::{Rig, ms, named, timed};

fn every(rig: &Rig, wait: impl Into<Wait>) -> Registration {
    rig.ticker.schedule_fn(Schedule::UPDATE.every(wait), timed("every"))
}

#[test]
fn an_interval_service_runs_in_its_usual_place_once_for_each_interval() {
    let mut rig = Rig::default();
    rig.add(named("before"));
    let _service = every(&rig, ms(100));
    rig.add(named("after"));
    assert_eq!(rig.frame(90), ["before", "after"]);
    assert_eq!(rig.frame(130), ["before", "every 100/220", "every 100/0", "after"]);
    assert_eq!(rig.calls([79, 1]), [2, 3]);
}

#[test]
fn the_frame_rate_does_not_change_how_often_an_interval_runs() {
    for millis in [1, 8, 125, 250] {
        let mut rig = Rig::default();
        let _service = every(&rig, ms(30));
        assert_eq!((0..1000 / millis).map(|_| rig.frame(millis).len()).sum::<usize>(), 33);
    }
}

#[test]
fn every_n_frames_is_given_the_time_since_its_last_call() {
    let mut rig = Rig::default();
    let _service = every(&rig, Wait::Frames(3));
    assert_eq!(rig.calls([1, 2]), [0, 0]);
    assert_eq!(rig.frame(4), ["every 7/7"]);
    assert_eq!(rig.calls([1, 1, 1]), [0, 0, 1]);
}

#[test]
fn frames_count_steps_in_the_fixed_phase() {
    let mut rig = Rig::default();
    let _service = rig.ticker.schedule_fn(Schedule::FIXED.every(Wait::Frames(2)), timed("ai"));
    assert_eq!(rig.frame(100), ["ai 40/40", "ai 40/40"]);
    assert_eq!(rig.calls([19, 1]), [0, 1]);
}

#[test]
fn an_interval_of_zero_means_every_frame() {
    let mut rig = Rig::default();
    let _services =
        [every(&rig, ms(0)), every(&rig, Wait::RealTime(ms(0))), every(&rig, Wait::Frames(0))];
    assert_eq!(rig.calls([0, 16]), [3, 3]);
}

#[test]
fn catching_up_is_capped_and_the_last_call_covers_the_rest() {
    let (ticker, mut total) = (TickService::<(u32, Duration)>::default(), Default::default());
    let _service = ticker.schedule_fn(Schedule::UPDATE.every(Duration::from_nanos(1)), |tick| {
        *tick.context = (tick.context.0 + 1, tick.context.1 + tick.delta());
    });
    ticker.tick_with(ms(16), &mut total);
    ticker.tick_with(ms(0), &mut total);
    assert_eq!(total, (MAX_CATCH_UP, ms(16)));
}

#[test]
fn leaving_stops_a_catch_up_at_once() {
    let mut rig = Rig::default();
    let _service = rig.ticker.schedule_fn(Schedule::UPDATE.every(ms(10)), |tick| {
        timed("every")(tick);
        tick.unregister();
    });
    assert_eq!(rig.calls([100, 100]), [1, 0]);
}

#[test]
fn a_brief_pause_before_its_turn_does_not_cost_an_interval_service_that_turn() {
    let mut rig = Rig::default();
    let _flicker = rig.ticker.register_fn(|tick| drop(tick.context.registrations[0].block()));
    rig.world.registrations.push(every(&rig, ms(10)));
    assert_eq!(rig.calls([10, 20, 5, 5]), [1, 2, 0, 1]);
}

#[test]
fn a_timer_rings_once_in_the_first_frame_by_whose_end_it_is_due() {
    let mut rig = Rig::default();
    rig.frame(200);
    let timer = rig.ticker.after(ms(30), timed("ring"));
    assert_eq!(rig.calls([20, 9, 1, 100]), [0, 0, 1, 0]);
    assert!(!timer.is_active() && rig.ticker.is_empty());
}

#[test]
fn dropping_its_registration_cancels_a_timer_even_in_the_frame_that_it_is_due() {
    let mut rig = Rig::default();
    let victim = rig.ticker.after(ms(2), timed("victim"));
    let _canceller = rig.ticker.after(ms(1), move |_| drop(victim));
    assert_eq!(rig.calls([16, 16]), [0, 0]);
    assert!(rig.ticker.is_empty());
}

#[test]
fn a_timer_set_by_a_timer_waits_for_the_next_frame() {
    let mut rig = Rig::default();
    let _first = rig.ticker.after(ms(0), |tick| tick.ticker().after(ms(0), timed("next")).detach());
    assert_eq!(rig.calls([16, 0]), [0, 1]);
}

#[test]
fn timers_ring_by_kind_then_deadline_then_registration() {
    let mut rig = Rig::default();
    let (game, real) = (|millis| Wait::Time(ms(millis)), |millis| Wait::RealTime(ms(millis)));
    let timers =
        [("e", Wait::Frames(1)), ("d", real(1)), ("b", game(9)), ("c", game(9)), ("a", game(5))]
            .map(|(name, wait)| {
                rig.ticker.after(wait, move |tick| tick.context.log.push(name.into()))
            });
    drop(timers[2].block());
    assert_eq!(rig.frame(16), ["a", "b", "c", "d", "e"]);
}

#[test]
fn every_wait_stands_still_while_paused() {
    for wait in [Wait::Time(ms(30)), Wait::RealTime(ms(30)), Wait::Frames(3)] {
        let mut rig = Rig::default();
        let both = [every(&rig, wait), rig.ticker.after(wait, timed("ring"))];
        rig.frame(10);
        both.iter().for_each(Registration::pause);
        assert_eq!(rig.calls([100; 4]), [0; 4]);
        both.iter().for_each(Registration::resume);
        assert_eq!(rig.calls([10]), [0]);
        assert_eq!(rig.frame(10), ["ring 10/10", "every 30/30"], "{wait:?}");
    }
}

#[test]
fn only_real_time_waits_go_on_at_a_scale_of_zero() {
    let mut rig = Rig::default();
    let _timers = [
        rig.ticker.after(ms(20), timed("game")),
        rig.ticker.after(Wait::RealTime(ms(20)), timed("real")),
        rig.ticker.after(Wait::Frames(1), timed("frames")),
    ];
    rig.ticker.set_time_scale(0.0).unwrap();
    assert_eq!(rig.frame(100), ["real 0/100"]);
    rig.ticker.set_time_scale(0.5).unwrap();
    assert_eq!([rig.frame(20), rig.frame(20)], [["frames 10/20"], ["game 10/20"]]);
}

#[test]
fn the_longest_wait_never_rings() {
    let mut rig = Rig::default();
    let _both = [every(&rig, Duration::MAX), rig.ticker.after(Duration::MAX, timed("ring"))];
    rig.ticker.set_max_frame(Duration::MAX).unwrap();
    assert_eq!(rig.calls([u64::MAX; 3]), [0; 3]);
}

#[test]
fn a_hundred_thousand_timers_wait_without_allocating_and_then_ring_in_order() {
    const TIMERS: u64 = 100_000;
    let (ticker, mut rung) = (TickService::<Vec<u64>>::default(), Vec::new());
    for place in (0..TIMERS).map(|number| number * 7919 % TIMERS) {
        let wait = Duration::from_secs(100) + Duration::from_micros(place + 1);
        ticker.after(wait, move |tick| tick.context.push(place)).detach();
    }
    ticker.tick_with(ms(0), &mut rung);
    // Ten billion visits, were a frame to look at each timer.
    let wait = || (0..100_000).for_each(|_| ticker.tick_with(ms(1), &mut rung));
    assert_eq!(allocation_counter::measure(wait).count_total, 0);
    assert_eq!((rung.len(), ticker.len()), (0, TIMERS as usize));
    (0..10).for_each(|_| ticker.tick_with(ms(10), &mut rung));
    assert!(rung.into_iter().eq(0..TIMERS) && ticker.is_empty());
}

/// Starts a timer from fixed step 1, and returns the first step to see that it has rung.
fn first_step_to_see(wait: Wait, frames_a_second: u32) -> u32 {
    let (ticker, mut seen) =
        (TickService::<(u32, bool, Option<u32>)>::default(), Default::default());
    let _steps = ticker.schedule_fn(Schedule::FIXED, move |tick| {
        tick.context.0 += 1;
        match *tick.context {
            (1, ..) => tick.ticker().after(wait, |tick| tick.context.1 = true).detach(),
            (step, true, None) => tick.context.2 = Some(step),
            _ => {}
        }
    });
    (0..frames_a_second).for_each(|_| ticker.tick_with(ms(1000) / frames_a_second, &mut seen));
    seen.2.unwrap()
}

#[test]
fn a_timer_started_in_a_fixed_step_rings_in_the_same_step_at_any_frame_rate() {
    for wait in [ms(100).into(), ms(81).into(), Wait::Frames(5)] {
        assert_eq!([240, 144, 60, 30, 15].map(|rate| first_step_to_see(wait, rate)), [7; 5]);
    }
}

#[test]
fn a_real_time_timer_from_a_fixed_step_rings_while_paused() {
    let mut rig = Rig::default();
    let _hit_stop = rig.ticker.schedule_fn(Schedule::FIXED, |tick| {
        tick.ticker().set_paused(true);
        tick.ticker().after(Wait::RealTime(ms(50)), timed("real")).detach();
    });
    assert_eq!(rig.calls([20, 49, 1]), [0, 0, 1]);
}

#[test]
fn real_time_waits_count_what_a_long_frame_drops() {
    let (mut rig, minute) = (Rig::default(), Wait::RealTime(ms(60_000)));
    let _waits = [
        rig.ticker.after(minute, timed("timer")),
        every(&rig, minute),
        rig.ticker.schedule_fn(Schedule::FIXED.every(minute), timed("fixed")),
    ];
    assert_eq!(rig.calls([1000; 59]), [0; 59]);
    assert_eq!(rig.calls([1000, 20]).iter().sum::<usize>(), 3);
}

#[test]
fn priority_orders_the_timers_that_are_due_together() {
    let mut rig = Rig::default();
    let _timers = [
        rig.ticker.after(ms(1), timed("b")),
        rig.ticker.after(ms(2), timed("a")).with_priority(-1),
    ];
    assert_eq!(rig.frame(2), ["a 2/2", "b 2/2"]);
}

#[test]
fn interval_services_keep_their_places_inside_a_run_of_others() {
    let mut rig = Rig::default();
    for number in 0..150 {
        let schedule =
            if number % 7 == 3 { Schedule::UPDATE.every(ms(10)) } else { Schedule::UPDATE };
        rig.add(crate::support::Named::<0>(number.to_string(), 0, schedule));
    }
    assert_eq!(rig.frame(10), Vec::from_iter((0..150).map(|number| number.to_string())));
}

#[test]
fn what_a_wait_has_left_can_be_read_and_set_even_while_it_is_paused() {
    let mut rig = Rig::default();
    let [timer, interval] =
        [rig.ticker.after(ms(100), timed("ring")), every(&rig, Wait::Frames(4))];
    rig.frame(30);
    timer.pause();
    rig.frame(30);
    assert_eq!(
        [timer.remaining(), interval.remaining()],
        [
            Some(ms(70).into()),
            Some(Wait::FramesLeft { frames: 2, delta: ms(60), real_delta: ms(60) })
        ]
    );
    assert_eq!(
        (timer.set_remaining(ms(5)), interval.set_remaining(Wait::Frames(1))),
        (Ok(()), Ok(()))
    );
    timer.resume();
    assert_eq!(rig.calls([4, 1, 1, 1, 1]), [1, 1, 0, 0, 1]);

    let plain = rig.ticker.register(named("plain"));
    assert_eq!([timer.remaining(), plain.remaining()], [None; 2]);
    let errors = [timer, interval, plain].map(|it| it.set_remaining(ms(1)).unwrap_err());
    assert_eq!(errors, [AccessError::Gone, AccessError::WrongWait, AccessError::WrongWait]);
}

/// Logs each fixed step's time. The second step starts a timer that logs too.
fn stepping() -> Rig {
    let rig = Rig::default();
    let step = |tick: &mut corekit_ticking::Tick<crate::support::World>| {
        tick.context.log.push(format!("{:?}", tick.elapsed()));
        if tick.elapsed() == ms(40) {
            tick.context.registrations.push(tick.ticker().after(ms(170), timed("ring")));
        }
    };
    rig.ticker.schedule_fn(Schedule::FIXED, step).detach();
    rig
}

#[test]
fn a_loaded_clock_and_timer_make_the_same_steps_as_an_unbroken_run() {
    let (mut unbroken, mut loaded) = (stepping(), stepping());
    unbroken.ticker.set_time_scale(0.7).unwrap();
    unbroken.calls([33; 3]);
    loaded.frame(7);
    loaded.ticker.set_clock(unbroken.ticker.clock()).unwrap();
    let left = unbroken.world.registrations[0].remaining().unwrap();
    loaded.ticker.after(left, timed("ring")).detach();
    let [first, second] = [unbroken, loaded].map(|mut rig| [33, 90, 250].map(|it| rig.frame(it)));
    assert!(
        first == second && first.concat().iter().any(|it| it.starts_with("ring")),
        "{second:?}"
    );
}

#[test]
fn an_interval_that_is_changed_just_before_its_turn_keeps_time() {
    let mut rig = Rig::default();
    let _meddler = rig.ticker.register_fn(|tick| {
        if tick.frame() == 1 {
            tick.context.registrations[0].set_remaining(ms(20)).unwrap();
        }
    });
    rig.world.registrations.push(every(&rig, ms(100)));
    assert_eq!(rig.calls([100, 19, 1, 99, 1, 250, 49, 1]), [0, 0, 1, 0, 1, 2, 0, 1]);
}

#[test]
fn after_a_long_gap_a_real_time_interval_runs_once_with_all_of_it_and_keeps_its_beat() {
    let mut rig = Rig::default();
    let _service = every(&rig, Wait::RealTime(ms(1000)));
    assert_eq!(rig.frame(3_600_400), ["every 250/3600000"]);
    assert_eq!(rig.calls([250, 250, 99, 1]), [0, 0, 0, 1]);
}

#[test]
fn a_loaded_interval_covers_the_time_from_before_the_save() {
    for wait in [Wait::Frames(10), Wait::RealTime(ms(160))] {
        let (mut unbroken, mut loaded) = (Rig::default(), Rig::default());
        let [saved, restored] = [&unbroken, &loaded].map(|rig| every(rig, wait));
        unbroken.calls([16; 9]);
        loaded.frame(5);
        restored.set_remaining(saved.remaining().unwrap()).unwrap();
        assert_eq!([unbroken.frame(16), loaded.frame(16)], [["every 160/160"]; 2]);
    }
}

#[test]
fn fixed_timers_in_steps_and_in_time_keep_their_order_across_a_save() {
    let (mut unbroken, mut loaded) = (Rig::default(), Rig::default());
    let _starter = unbroken.ticker.after(Wait::FixedTime(ms(0)), |tick| {
        for (wait, name) in [(Wait::Frames(3), "steps"), (ms(60).into(), "time")] {
            tick.context.registrations.push(tick.ticker().after(wait, timed(name)));
        }
    });
    unbroken.frame(40);
    for (timer, name) in unbroken.world.registrations.iter().zip(["steps", "time"]) {
        loaded.ticker.after(timer.remaining().unwrap(), timed(name)).detach();
    }
    assert_eq!([unbroken.frame(40), loaded.frame(40)], [["time 20/20", "steps 20/20"]; 2]);
}
