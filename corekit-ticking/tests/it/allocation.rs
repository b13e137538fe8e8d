use allocation_counter::measure;
use corekit_ticking::{Registration, Schedule, Tick, TickService, Wait};

use crate::support::ms;

fn count(tick: &mut Tick<u32>) {
    *tick.context += 1;
}

/// Runs `frame` until the loop is warm, then as often again, and returns the allocations of that.
fn warm_allocations(ticker: &TickService<u32>, mut frame: impl FnMut(usize)) -> u64 {
    let mut calls = 0;
    let mut run = || {
        for number in 0..600 {
            frame(number);
            ticker.tick_with(ms(16), &mut calls);
        }
    };
    run();
    let used = measure(run);
    assert!(calls >= 1200, "the services ran");
    used.count_total
}

#[test]
fn warm_frames_with_phases_intervals_pauses_and_blocks_do_not_allocate() {
    let ticker = TickService::default();
    let (update, real) = (Schedule::UPDATE, Wait::RealTime(ms(40)));
    let plain = [Schedule::FIXED, update, Schedule::LATE.batched()];
    let waiting = [update.every(ms(5)), update.every(real), Schedule::FIXED.every(Wait::Frames(3))];
    let schedules = [plain, waiting].concat().repeat(20);
    let services: Vec<_> = schedules.into_iter().map(|it| ticker.schedule_fn(it, count)).collect();
    let toggle = |frame: usize| {
        services[frame % 120].pause();
        services[(frame + 100) % 120].resume();
        drop(services[frame * 7 % 120].block());
        ticker.set_time_scale((frame % 3) as f64).unwrap();
    };
    assert_eq!(warm_allocations(&ticker, toggle), 0);
}

#[test]
fn unregistering_from_inside_a_tick_never_allocates_even_the_first_time() {
    let (ticker, mut others) = (TickService::<Vec<Registration>>::default(), Vec::new());
    for number in 0..300 {
        let leave = move |tick: &mut Tick<Vec<Registration>>| {
            if tick.frame() == 2 + number % 5 {
                tick.unregister();
                tick.context.pop();
            }
        };
        ticker.register_fn(leave).detach();
        others.push(ticker.register_fn(|_| {}));
    }
    ticker.tick_with(ms(16), &mut others);
    let used = measure(|| (0..5).for_each(|_| ticker.tick_with(ms(16), &mut others)));
    assert_eq!((used.count_total, ticker.len()), (0, 0));
}

#[test]
fn steady_spawning_timers_and_priority_changes_do_not_allocate() {
    let ticker = TickService::default();
    let spawner = ticker.register_fn(|tick| {
        let (ticker, death) = (tick.ticker(), tick.frame() + 20);
        ticker.after(ms(100), count).detach();
        let bullet = ticker.register_fn(move |tick| {
            count(tick);
            if tick.frame() == death {
                tick.unregister();
            }
        });
        bullet.with_priority(-1).detach();
    });
    assert_eq!(warm_allocations(&ticker, |frame| spawner.set_priority(frame as i32 % 3)), 0);
}

#[test]
fn storage_stays_bounded_in_a_loop_that_churns_and_never_ticks() {
    let ticker = TickService::default();
    let (resident, timer) = (ticker.register_fn(count), ticker.after(ms(100), count));
    let used = measure(|| {
        for number in 0..30_000 {
            drop(ticker.register_fn(count).with_priority(number));
            drop(ticker.after(ms(number as u64), count));
            resident.set_priority(-number);
            drop(timer.block());
        }
    });
    assert!(used.bytes_max < 400_000, "{used:?}");
}

#[test]
#[cfg(feature = "scripts")]
fn a_warm_script_allocates_only_its_state_its_waker_and_its_future() {
    let ticker = TickService::default();
    let script = async |script: corekit_ticking::Script<u32>| script.with(|it| *it += 1).await;
    assert_eq!(warm_allocations(&ticker, |_| ticker.spawn(script).detach()), 3 * 600);
}
