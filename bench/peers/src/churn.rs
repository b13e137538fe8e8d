//! Frames in which 1% of the services despawn and 1% spawn.

use std::hint::black_box;

use harness::{Case, Counter, Peer};

use crate::{
    by_kind,
    crowd::{Crowd, rng},
    tick::{FRAME, amount, frame_work},
};

/// Enough for most of the first services to have been replaced.
const WARM_FRAMES: u64 = 150;

/// Services say when they are done, and `retain_mut` ticks and drops them in one pass.
pub const PLAIN_EXPIRING: Peer<Crowd> = ("plain loop with retain", plain_expiring);
/// Owners mark services as dead, and `retain_mut` ticks and drops them in one pass.
pub const PLAIN_DESPAWNED: Peer<Crowd> = ("plain loop with retain", plain_despawned);

/// A service that lives for a set number of frames.
pub struct Mortal<const KIND: u64> {
    counter: Counter,
    frames_left: u32,
}

impl<const KIND: u64> Mortal<KIND> {
    /// One that ticks `frames` times.
    #[inline]
    pub fn new(frames: u32) -> Self {
        Self { counter: Counter::default(), frames_left: frames }
    }

    /// Ticks, and says whether it lives on.
    #[inline]
    pub fn live(&mut self, delta_secs: f32) -> bool {
        self.counter.add(amount(delta_secs) + KIND);
        self.frames_left -= 1;
        self.frames_left > 0
    }
}

/// A case in which `spawn` is given a kind and a lifetime for 1% of the crowd each frame. The
/// lifetimes give every service a 1% chance to despawn in each frame.
pub fn expiring<L: 'static>(
    crowd: Crowd,
    mut list: L,
    spawn: impl Fn(&mut L, u64, u32) + 'static,
    tick: impl Fn(&mut L) + 'static,
) -> Case {
    let mut rng = rng();
    let mut lifetime = || 1 + (1.0 - rng.f64()).log(0.99) as u32;
    let births: Vec<_> = crowd.members().iter().map(|it| (it.kind, lifetime())).collect();
    births.iter().for_each(|&(kind, frames)| spawn(&mut list, kind, frames));
    let born_in = move |frame: u64| {
        let start = frame as usize % 100 * (crowd.size / 100);
        start..start + crowd.size / 100
    };
    Case::expecting(
        (list, births, 0),
        move |(list, births, frame)| {
            births[born_in(*frame)].iter().for_each(|&(kind, frames)| spawn(list, kind, frames));
            tick(list);
            *frame += 1;
        },
        move |(_, births, _), frames| {
            let work = |births: &[(u64, u32)], frames: u64| -> u64 {
                let each = amount(FRAME.as_secs_f32());
                births.iter().map(|&(kind, life)| (each + kind) * frames.min(life.into())).sum()
            };
            let later = (0..frames).map(|frame| work(&births[born_in(frame)], frames - frame));
            later.fold(work(births, frames), u64::wrapping_add)
        },
    )
    .warmed(WARM_FRAMES)
}

/// A case in which `respawn` is given 1% of the crowd's slots each frame, picked at random. It
/// despawns the slot's service, if any, and spawns another.
pub fn despawned<L: 'static>(
    crowd: Crowd,
    mut list: L,
    respawn: impl Fn(&mut L, usize) + 'static,
    tick: impl Fn(&mut L) + 'static,
) -> Case {
    (0..crowd.size).for_each(|slot| respawn(&mut list, slot));
    Case::new(frame_work(crowd), (list, rng()), move |(list, rng)| {
        (0..crowd.size / 100).for_each(|_| respawn(list, rng.usize(..crowd.size)));
        tick(list);
    })
    .warmed(WARM_FRAMES)
}

type Services = Vec<(bool, Box<dyn FnMut(f32) -> bool>)>;

fn plain_expiring(crowd: Crowd) -> Case {
    expiring(
        crowd,
        Services::new(),
        |services, kind, frames| {
            by_kind!(true, kind, K => {
                let mut mortal = Mortal::<K>::new(frames);
                services.push((false, Box::new(move |delta_secs| mortal.live(delta_secs))));
            });
        },
        |services| {
            let delta_secs = black_box(FRAME.as_secs_f32());
            services.retain_mut(|(is_locked, service)| *is_locked || service(delta_secs));
        },
    )
}

struct Owned {
    slot: u32,
    generation: u32,
    tick: Box<dyn FnMut(f32)>,
}

fn plain_despawned(crowd: Crowd) -> Case {
    despawned(
        crowd,
        (Vec::new(), vec![0; crowd.size]),
        |(services, generations), slot| {
            generations[slot] += 1;
            let counter = Counter::default();
            let tick = Box::new(move |delta_secs| counter.add(amount(delta_secs)));
            services.push(Owned { slot: slot as u32, generation: generations[slot], tick });
        },
        |(services, generations)| {
            let delta_secs = black_box(FRAME.as_secs_f32());
            services.retain_mut(|service| {
                let is_alive = generations[service.slot as usize] == service.generation;
                if is_alive {
                    (service.tick)(delta_secs);
                }
                is_alive
            });
        },
    )
}
