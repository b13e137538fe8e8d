//! Lists that change while they run.

use carrot_signals::Signal;
use corekit_events::Subscription;
use corekit_ticking::{Registration, Schedule, TickService};
use harness::{Case, Counter, Peer, Row};
use peers::{
    body::{Payload, counting},
    by_kind,
    churn::{self, Mortal, PLAIN_DESPAWNED, PLAIN_EXPIRING},
    crowd::{Crowd, Shape::*, rng},
    tick::{FRAME, amount, frame_work},
};

use crate::tick::{Service, in_order, register};

/// "No slower", with room for noise.
pub const LEVEL: f64 = 0.9;

pub fn rows(rows: &mut Vec<Row>) {
    let row = |subject, crowd: Crowd, ours| Row::new(crowd.name(subject, "service"), crowd, ours);
    let crowd = Crowd::new(100_000, Uniform);
    row("churn, 1% expire and 1% spawn", crowd, expiring as fn(_) -> _)
        .target(2.0, PLAIN_EXPIRING)
        .add_to(rows);
    row("churn, 1% dropped and 1% spawn", crowd, despawned)
        .target(2.0, PLAIN_DESPAWNED)
        .add_to(rows);
    row("batched churn, 1% expire and 1% spawn", Crowd::new(100_000, Shuffled), expiring)
        .peers(&[PLAIN_EXPIRING])
        .add_to(rows);

    let no_spawn: Peer<Crowd> = ("no spawn", in_order::<Counter, false>);
    let crowd = Crowd::new(10_000, Uniform);
    row("spawn at an ever earlier priority", crowd, early_spawn)
        .target(LEVEL, no_spawn)
        .add_to(rows);

    let mut healed = |subject, churned, fresh| {
        Row::new(format!("healed {subject}, 2,000 after 100,000 changes"), 100_000, churned)
            .target(LEVEL, ("a fresh list", fresh))
            .add_to(rows);
    };
    healed("signal", signal, |_| signal(0));
    healed("tick", ticker, |_| ticker(0));
}

fn expiring(crowd: Crowd) -> Case {
    let schedule =
        if crowd.shape == Shuffled { Schedule::UPDATE.batched() } else { Schedule::UPDATE };
    let spawn = move |ticker: &mut TickService, kind, frames| {
        by_kind!(true, kind, K => {
            let mut mortal = Mortal::<K>::new(frames);
            ticker.schedule_fn(schedule, move |tick| {
                if !mortal.live(tick.delta_secs()) {
                    tick.unregister();
                }
            })
        })
        .detach();
    };
    churn::expiring(crowd, TickService::new(), spawn, |ticker| ticker.tick(FRAME))
}

fn spawn(ticker: &TickService) -> Registration {
    ticker.register(<Service>::default())
}

fn despawned(crowd: Crowd) -> Case {
    let guards: Vec<Subscription> = (0..crowd.size).map(|_| Subscription::default()).collect();
    churn::despawned(
        crowd,
        (TickService::new(), guards),
        |(ticker, guards), slot| guards[slot] = spawn(ticker).into(),
        |(ticker, _)| ticker.tick(FRAME),
    )
}

/// Each frame's spawn replaces the last, so that the crowd keeps its size.
fn early_spawn(crowd: Crowd) -> Case {
    let ticker = TickService::new();
    register::<Counter, false, false>(&ticker, Crowd { size: crowd.size - 1, ..crowd });
    Case::new(frame_work(crowd), (ticker, None, -1), move |(ticker, newest, priority)| {
        *priority -= 1;
        *newest = Some(spawn(ticker).with_priority(*priority));
        ticker.tick(FRAME);
    })
}

/// Times `run` on a list of one type, after `changes` random replacements of which half were of
/// another type and split its runs. Both types count `each` a call.
fn healed<L: 'static, G: 'static>(
    changes: u64,
    each: u64,
    list: L,
    add: fn(&L) -> G,
    add_stranger: fn(&L) -> G,
    run: impl Fn(&L) + 'static,
) -> Case {
    const SIZE: usize = 2000;
    const CHANGES_A_RUN: u64 = 50;
    let mut guards: Vec<_> = (0..SIZE).map(|_| (false, add(&list))).collect();
    let mut rng = rng();
    for _ in 0..changes / CHANGES_A_RUN {
        for _ in 0..CHANGES_A_RUN {
            let is_stranger = rng.bool();
            let guard = if is_stranger { add_stranger(&list) } else { add(&list) };
            guards[rng.usize(..SIZE)] = (is_stranger, guard);
        }
        run(&list);
    }
    guards.iter_mut().filter(|slot| slot.0).for_each(|slot| slot.1 = add(&list));
    Case::expecting(
        (list, guards),
        move |(list, _)| run(list),
        move |_, steps| (steps + changes / CHANGES_A_RUN).wrapping_mul(SIZE as u64 * each),
    )
}

fn signal(changes: u64) -> Case {
    healed(
        changes,
        1,
        Signal::new(),
        |signal| signal.add(counting(0)),
        |signal| signal.add(Box::new(counting(0))),
        |signal| signal.dispatch(&Payload::ONE),
    )
}

fn ticker(changes: u64) -> Case {
    let stranger = |ticker: &TickService| ticker.register(Service::<Box<Counter>>::default());
    let each = amount(FRAME.as_secs_f32());
    healed(changes, each, TickService::new(), spawn, stranger, |ticker| ticker.tick(FRAME))
}
