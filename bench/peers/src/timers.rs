//! Frames that each set some timers, and ring those that are due.

use std::{cmp::Reverse, collections::BinaryHeap, time::Duration};

use bevy_ecs::{prelude::*, schedule::SingleThreadedExecutor};

use crate::{
    Case, Counter, Peer,
    common::{FRAME, SyncCounter, bevy_world},
};

/// The frames until a timer rings.
pub const WAIT_FRAMES: u64 = 10;

/// Deadlines in a heap, and callbacks in a slab.
pub const HEAP: Peer<u64> = ("binary heap", heap);

/// An entity for each timer, a system that counts them down, and an observer.
pub const BEVY: Peer<u64> = ("bevy timer component", bevy_timers);

/// A case in which each frame calls `set` that many times, for a timer that counts 1 after
/// [`WAIT_FRAMES`].
pub fn ringing<L: 'static>(
    timers: u64,
    list: L,
    set: impl Fn(&mut L) + 'static,
    tick: impl Fn(&mut L) + 'static,
) -> Case {
    Case::expecting(
        list,
        move |list| {
            (0..timers).for_each(|_| set(list));
            tick(list);
        },
        move |_, frames| (frames + 1 - WAIT_FRAMES) * timers,
    )
    .warmed(WAIT_FRAMES)
}

#[derive(Default)]
struct Timers {
    frame: u64,
    deadlines: BinaryHeap<Reverse<(u64, usize)>>,
    rings: slab::Slab<Box<dyn FnOnce()>>,
}

fn heap(timers: u64) -> Case {
    ringing(
        timers,
        Timers::default(),
        |timers| {
            let counter = Counter::default();
            let slot = timers.rings.insert(Box::new(move || counter.add(1)));
            timers.deadlines.push(Reverse((timers.frame + WAIT_FRAMES, slot)));
        },
        |timers| {
            timers.frame += 1;
            while let Some(&Reverse((deadline, slot))) = timers.deadlines.peek()
                && deadline <= timers.frame
            {
                timers.deadlines.pop();
                timers.rings.remove(slot)();
            }
        },
    )
}

#[derive(Component)]
struct Fuse(Duration);

#[derive(Event)]
struct Rang(u64);

fn burn(mut commands: Commands, fuses: Query<(Entity, &mut Fuse)>) {
    for (entity, mut fuse) in fuses {
        fuse.0 = fuse.0.saturating_sub(FRAME);
        if fuse.0.is_zero() {
            commands.trigger(Rang(1));
            commands.entity(entity).despawn();
        }
    }
}

fn bevy_timers(timers: u64) -> Case {
    let (mut world, mut schedule, counter) =
        (bevy_world(), Schedule::default(), SyncCounter::default());
    schedule.set_executor(SingleThreadedExecutor::new()).add_systems(burn);
    world.add_observer(move |rang: On<Rang>| counter.add(rang.0));
    ringing(
        timers,
        (world, schedule),
        |(world, _)| _ = world.spawn(Fuse(FRAME * WAIT_FRAMES as u32)),
        |(world, schedule)| schedule.run(world),
    )
}
