//! Intervals, timers, the other kinds of service, and a whole frame.

use std::{hint::black_box, rc::Rc, time::Duration};

use corekit_game::Game;
use corekit_ticking::{Schedule, SharedTickable, Tick, TickService, Wait};
use harness::{Case, Counter, Row};
use peers::{
    body::Payload,
    crowd::{Crowd, Shape::Uniform},
    tick::{FRAME, PLAIN, amount, frame_work},
    time::{self, COUNTDOWN, FRAME_EVENTS, HEAP, WAIT_FRAMES, WHOLE_FRAME},
};

use crate::{
    churn::LEVEL,
    dispatch::{Hit, subscribe},
    queue::four,
    tick::register,
};

const FRAMES: Wait = Wait::Frames(WAIT_FRAMES as u32);
const TIME: Wait = Wait::Time(FRAME.saturating_mul(WAIT_FRAMES as u32));

pub fn rows(rows: &mut Vec<Row>) {
    let mut row = |subject, size, ours, peer| {
        let crowd = Crowd::new(size, Uniform);
        Row::new(crowd.name(subject, "service"), crowd, ours).peers(&[peer]).add_to(rows);
    };
    row("shared through Rc", 1000, shared, PLAIN);
    row("interval of 10 frames", 10_000, intervals, COUNTDOWN);
    row("Game frame, 100 events queued", 1000, whole_frame, WHOLE_FRAME);
    Row::new("timers, 100 set and 100 rung a frame", Crowd::new(100, Uniform), timers)
        .peers(&[HEAP])
        .add_to(rows);
    Row::new("timers, 100,000 waiting", 100_000, waiting)
        .target(LEVEL, ("10 waiting", |_| waiting(10)))
        .add_to(rows);
}

fn shared(crowd: Crowd) -> Case {
    struct Shared(Counter);
    impl SharedTickable for Shared {
        fn tick(&self, tick: &mut Tick) {
            self.0.add(amount(tick.delta_secs()));
        }
    }

    let ticker = TickService::new();
    (0..crowd.size).for_each(|_| ticker.register(Rc::new(Shared(Counter::default()))).detach());
    Case::new(frame_work(crowd), ticker, |ticker| ticker.tick(FRAME))
}

fn intervals(crowd: Crowd) -> Case {
    let add = |ticker: &mut TickService| {
        let counter = Counter::default();
        ticker.schedule_fn(Schedule::UPDATE.every(FRAMES), move |_| counter.add(1)).detach();
    };
    time::staggered(crowd, TickService::new(), add, |ticker| ticker.tick(FRAME))
}

fn set_timer(ticker: &TickService, wait: Wait) {
    let counter = Counter::default();
    ticker.after(wait, move |_| counter.add(1)).detach();
}

fn timers(crowd: Crowd) -> Case {
    let set = |ticker: &mut _| set_timer(ticker, TIME);
    time::ringing(crowd, TickService::new(), set, |ticker| ticker.tick(FRAME))
}

fn waiting(timers: u64) -> Case {
    const DECADE: Duration = Duration::from_hours(10 * 365 * 24);
    let one = Crowd::new(1, Uniform);
    let ticker = TickService::new();
    register::<Counter, false, false>(&ticker, one);
    (0..timers).for_each(|index| set_timer(&ticker, (DECADE + Duration::from_secs(index)).into()));
    Case::expecting(
        ticker,
        |ticker| ticker.tick(FRAME),
        move |ticker, frames| {
            assert_eq!(ticker.len() as u64, timers + 1, "every timer is still waiting");
            frames * frame_work(one)
        },
    )
    .warmed(1)
}

fn whole_frame(crowd: Crowd) -> Case {
    let game = Game::new();
    register::<Counter, false, false>(game.ticker(), crowd);
    subscribe::<Counter, false>(game.events(), four());
    Case::new(time::whole_frame_work(crowd), game, |game| {
        for _ in 0..FRAME_EVENTS {
            game.events().enqueue(Hit(*black_box(&Payload::ONE))).unwrap();
        }
        game.advance(FRAME);
    })
}
