//! One frame of a crowd of services.

use std::{hint::black_box, time::Duration};

use bevy_ecs::{prelude::*, schedule::SingleThreadedExecutor};
use harness::{Case, Peer};

use crate::{
    body::Body,
    by_kind, by_shape,
    crowd::{Crowd, Member},
    dispatch::SyncCounter,
};

/// A 64th of a second, which is exact in an `f32`.
pub const FRAME: Duration = Duration::from_micros(15_625);

/// What a service counts for a delta: it must read the delta, and pay no more for that.
#[inline]
pub fn amount(delta_secs: f32) -> u64 {
    delta_secs.to_bits().into()
}

/// What one frame adds to a crowd's counters.
pub fn frame_work(crowd: Crowd) -> u64 {
    crowd.work(amount(FRAME.as_secs_f32()))
}

/// `Vec<(bool, Box<dyn Tick>)>`.
pub const PLAIN: Peer<Crowd> = ("plain loop", by_shape!(plain));
// These two have only `Shape::Uniform` and `Shape::Shuffled`, with nobody locked.
/// A system for each service, in no set order.
pub const BEVY_SYSTEMS: Peer<Crowd> = ("bevy systems", bevy_systems);
/// An entity for each service and a system for each type: the way that an ECS is meant to be used.
pub const BEVY_QUERY: Peer<Crowd> = ("bevy query", bevy_query);

pub(crate) trait Tick<C> {
    fn tick(&mut self, delta_secs: f32, context: &mut C);
}

struct Service<B, const KIND: u64>(B);

impl<B: Body, const KIND: u64> Tick<B::Context> for Service<B, KIND> {
    fn tick(&mut self, delta_secs: f32, context: &mut B::Context) {
        self.0.run(amount(delta_secs) + KIND, context);
    }
}

pub(crate) struct PlainLoop<C>(Vec<(bool, Box<dyn Tick<C>>)>, C);

impl<C: Default> PlainLoop<C> {
    pub fn of<B: Body<Context = C>, const SHUFFLED: bool>(crowd: Crowd) -> Self {
        let mut this = Self(Vec::new(), C::default());
        for Member { kind, is_locked } in crowd.members() {
            let body = B::new(&mut this.1);
            by_kind!(SHUFFLED, kind, K => this.0.push((is_locked, Box::new(Service::<B, K>(body)))));
        }
        this
    }

    pub fn tick(&mut self) {
        let delta_secs = black_box(FRAME.as_secs_f32());
        for (is_locked, service) in &mut self.0 {
            if !*is_locked {
                service.tick(delta_secs, &mut self.1);
            }
        }
    }
}

fn plain<B: Body, const SHUFFLED: bool>(crowd: Crowd) -> Case {
    Case::new(frame_work(crowd), PlainLoop::of::<B, SHUFFLED>(crowd), PlainLoop::tick)
}

pub(crate) fn single_threaded() -> Schedule {
    let mut schedule = Schedule::default();
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule
}

#[derive(Resource)]
struct Delta(f32);

fn scheduled(crowd: Crowd, mut world: World, schedule: Schedule) -> Case {
    world.insert_resource(Delta(FRAME.as_secs_f32()));
    Case::new(frame_work(crowd), (world, schedule), |(world, schedule)| schedule.run(world))
        .warmed(1)
}

fn bevy_systems(crowd: Crowd) -> Case {
    let mut schedule = single_threaded();
    for member in crowd.members() {
        let counter = SyncCounter::default();
        by_kind!(true, member.kind, K => {
            schedule.add_systems(move |delta: Res<Delta>| counter.add(amount(delta.0) + K));
        });
    }
    scheduled(crowd, World::new(), schedule)
}

#[derive(Component, Default)]
struct Count<const KIND: u64>(SyncCounter);

fn count<const KIND: u64>(mut counts: Query<&mut Count<KIND>>, delta: Res<Delta>) {
    let amount = amount(delta.0) + KIND;
    // Nothing here reads change ticks, so bevy need not write them.
    counts.iter_mut().for_each(|mut count| *count.bypass_change_detection().0.get_mut() += amount);
}

fn bevy_query(crowd: Crowd) -> Case {
    let (mut world, mut schedule) = (World::new(), single_threaded());
    let mut has_system = [false; 8];
    for Member { kind, .. } in crowd.members() {
        by_kind!(true, kind, K => {
            world.spawn(Count::<K>::default());
            if !std::mem::replace(&mut has_system[kind as usize], true) {
                schedule.add_systems(count::<K>);
            }
        });
    }
    scheduled(crowd, world, schedule)
}
