//! A game's tick loop: a few dozen unlike services, or many that wait out an interval.

use std::{hint::black_box, time::Duration};

use crate::{
    Case, Peer,
    common::{FRAME, Stats, amount, rng},
    forty,
};

/// `Vec<(bool, Box<dyn FnMut>)>`, sorted by priority.
pub const PLAIN: Peer<()> = ("plain loop", |()| unlike(Plain::default()));
/// Each service has the seconds until its next call beside it.
pub const COUNTDOWN: Peer<Intervals> = ("plain countdown", |it| timed(it, Countdown::default()));

/// A loop of services that run every frame, with the context that it lends.
pub trait Loop: 'static {
    /// Adds `service` for good. It is given the delta in seconds.
    fn add(&mut self, priority: i32, service: impl FnMut(f32, &mut Stats) + 'static);

    /// Runs one frame.
    fn tick(&mut self, delta: Duration);
}

/// 40 services, each of its own type, two at each of 20 priorities. They join in a random order.
pub fn unlike<L: Loop>(mut list: L) -> Case {
    fn add<L: Loop, const KIND: u64>(list: &mut L) {
        let total = black_box(KIND);
        list.add(KIND as i32 / 2, move |secs, stats| stats.add(total, amount(secs) + KIND));
    }

    let mut adds = forty!(K => add::<L, K> as fn(&mut L));
    rng().shuffle(&mut adds);
    adds.iter().for_each(|add| add(&mut list));
    let work = (0..adds.len() as u64).map(|kind| amount(FRAME.as_secs_f32()) + kind).sum();
    Case::new(work, (list, FRAME), |(list, delta)| list.tick(*delta)).warmed(1)
}

#[derive(Default)]
struct Plain {
    priorities: Vec<i32>,
    services: Vec<(bool, Box<Service>)>,
    stats: Stats,
}

type Service = dyn FnMut(f32, &mut Stats);

impl Loop for Plain {
    fn add(&mut self, priority: i32, service: impl FnMut(f32, &mut Stats) + 'static) {
        let place = self.priorities.partition_point(|&other| other <= priority);
        self.priorities.insert(place, priority);
        self.services.insert(place, (false, Box::new(service)));
    }

    #[inline]
    fn tick(&mut self, delta: Duration) {
        let secs = delta.as_secs_f32();
        for (is_locked, service) in &mut self.services {
            if !*is_locked {
                service(secs, &mut self.stats);
            }
        }
    }
}

/// Intervals are whole numbers of this 512th of a second, so a countdown in `f32` is exact.
const GRAIN: Duration = Duration::from_nanos(1_953_125);

/// Services of one type, each with an interval of its own.
#[derive(Clone, Copy)]
pub struct Intervals {
    pub services: u64,
    /// How many priorities they are spread over.
    pub priorities: u64,
    /// The bounds of the intervals, which are picked at random.
    pub between: (Duration, Duration),
}

/// A loop of services on intervals, with the context that it lends.
pub trait TimedLoop: 'static {
    /// Adds `service` for good. Priorities come in ascending order.
    fn add(&mut self, priority: i32, every: Duration, service: impl FnMut(&mut Stats) + 'static);

    /// Runs one frame.
    fn tick(&mut self, delta: Duration);
}

/// The workload, on an empty `list`. One more service runs every frame, to show that frames pass.
pub fn timed<L: TimedLoop>(spec: Intervals, mut list: L) -> Case {
    let (shortest, longest) = spec.between;
    let grains = |time: Duration| time.as_nanos().div_ceil(GRAIN.as_nanos()) as u64;
    let mut rng = rng();
    let pick = |_| rng.u64(grains(shortest)..=grains(longest));
    let mut intervals: Vec<_> = (0..spec.services).map(pick).collect();
    intervals.push(grains(FRAME));
    for (index, interval) in (0..).zip(&intervals) {
        let priority = index.min(spec.services - 1) * spec.priorities / spec.services;
        let every = Duration::from_nanos(interval * GRAIN.as_nanos() as u64);
        list.add(priority as i32, every, move |stats| stats.add(index, 1 + index));
    }
    Case::expecting(
        (list, FRAME),
        |(list, delta)| list.tick(*delta),
        move |_, frames| {
            let calls = intervals.iter().map(|interval| frames * grains(FRAME) / interval);
            calls.zip(1..).map(|(calls, amount)| calls * amount).sum()
        },
    )
    .warmed(64)
}

#[derive(Default)]
struct Countdown {
    services: Vec<Counting>,
    stats: Stats,
}

struct Counting {
    secs_left: f32,
    interval: f32,
    call: Box<dyn FnMut(&mut Stats)>,
}

impl TimedLoop for Countdown {
    fn add(&mut self, _: i32, every: Duration, service: impl FnMut(&mut Stats) + 'static) {
        // `as_secs_f32` rounds the nanoseconds first, and the count would drift.
        let interval = every.as_secs_f64() as f32;
        self.services.push(Counting { secs_left: interval, interval, call: Box::new(service) });
    }

    fn tick(&mut self, delta: Duration) {
        let secs = delta.as_secs_f32();
        for service in &mut self.services {
            service.secs_left -= secs;
            if service.secs_left <= 0.0 {
                service.secs_left += service.interval;
                (service.call)(&mut self.stats);
            }
        }
    }
}
