//! A frame of many small services, which each count in a field of their own.

use std::hint::black_box;

use crate::{
    Case, Counter, Peer,
    common::{FRAME, amount, rng},
};

/// `Vec<(bool, Box<dyn FnMut>)>`.
pub const PLAIN: Peer<Crowd> = ("plain loop", plain);
/// Services say when they are done, and `retain_mut` ticks and drops them in one pass.
pub const RETAIN: Peer<Crowd> = ("plain loop with retain", retain);

/// Services of up to 8 types, in the same shuffled order for every implementation.
#[derive(Clone, Copy)]
pub struct Crowd {
    pub size: usize,
    pub types: u64,
}

impl Crowd {
    /// Each member's type, in the order that they join.
    pub fn kinds(self) -> Vec<u64> {
        let mut kinds: Vec<_> = (0..self.size as u64).map(|index| index % self.types).collect();
        rng().shuffle(&mut kinds);
        kinds
    }

    /// What a frame adds to the counters.
    pub fn work(self) -> u64 {
        self.kinds().iter().map(|kind| amount(FRAME.as_secs_f32()) + kind).sum()
    }
}

/// Evaluates `$body` with the constant `$name` set to `$kind`, which gives each kind its own types.
#[macro_export]
macro_rules! by_kind {
    ($kind:expr, $name:ident => $body:expr) => {
        $crate::by_kind!($kind, $name => $body; 0 1 2 3 4 5 6 7)
    };
    ($kind:expr, $name:ident => $body:expr; $($each:literal)*) => {
        match $kind {
            $($each => {
                const $name: u64 = $each;
                $body
            })*
            _ => unreachable!("a crowd has at most 8 types"),
        }
    };
}

/// A service. Kinds add different amounts, or the compiler would merge their code.
#[inline]
pub fn service<const KIND: u64>() -> impl FnMut(f32) {
    let counter = Counter::default();
    move |delta_secs| counter.add(amount(delta_secs) + KIND)
}

/// A service that ticks `frames` times, and says each time whether it lives on.
#[inline]
pub fn mortal<const KIND: u64>(mut frames: u32) -> impl FnMut(f32) -> bool {
    let mut tick = service::<KIND>();
    move |delta_secs| {
        tick(delta_secs);
        frames -= 1;
        frames > 0
    }
}

/// Each service is beside a flag that would pause it.
type Services<R> = Vec<(bool, Box<dyn FnMut(f32) -> R>)>;

fn plain(crowd: Crowd) -> Case {
    let mut services = Services::new();
    for kind in crowd.kinds() {
        by_kind!(kind, K => services.push((false, Box::new(service::<K>()))));
    }
    Case::new(crowd.work(), services, |services| {
        let delta_secs = black_box(FRAME.as_secs_f32());
        for (is_locked, service) in services {
            if !*is_locked {
                service(delta_secs);
            }
        }
    })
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
    let births: Vec<_> = crowd.kinds().into_iter().map(|kind| (kind, lifetime())).collect();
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
    // Enough for most of the first services to have been replaced.
    .warmed(150)
}

fn retain(crowd: Crowd) -> Case {
    expiring(
        crowd,
        Services::new(),
        |services, kind, frames| {
            by_kind!(kind, K => services.push((false, Box::new(mortal::<K>(frames)))));
        },
        |services| {
            let delta_secs = black_box(FRAME.as_secs_f32());
            services.retain_mut(|(is_locked, service)| *is_locked || service(delta_secs));
        },
    )
}
