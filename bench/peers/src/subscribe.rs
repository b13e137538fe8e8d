//! One handler of a list, picked at random, leaves, and a new one joins.

use bevy_ecs::prelude as bevy;

use crate::{
    Case, Peer,
    common::{SyncCounter, rng},
};

pub const BEVY: Peer<usize> = ("bevy observers", bevy_observers);

#[derive(bevy::Event)]
struct Hit(u64);

/// A case that replaces one of `size` handlers a step. Each handler starts with a count of 1, and
/// a last, untimed `fire` must add 1 to each that is left.
pub fn replacing<L: 'static, G: 'static>(
    size: usize,
    mut list: L,
    add: impl Fn(&mut L) -> G + 'static,
    remove: impl Fn(&mut L, G) + 'static,
    fire: impl FnOnce(&mut L) + 'static,
) -> Case {
    let guards: Vec<_> = (0..size).map(|_| add(&mut list)).collect();
    Case::expecting(
        (list, guards, rng()),
        move |(list, guards, rng)| {
            remove(list, guards.swap_remove(rng.usize(..size)));
            guards.push(add(list));
        },
        move |(list, ..), steps| {
            fire(list);
            steps + 2 * size as u64
        },
    )
    .warmed(size as u64)
}

fn bevy_observers(size: usize) -> Case {
    replacing(
        size,
        bevy::World::new(),
        |world| {
            let counter = SyncCounter(1.into());
            world.add_observer(move |hit: bevy::On<Hit>| counter.add(hit.0)).id()
        },
        |world, observer| assert!(world.despawn(observer)),
        |world| world.trigger(Hit(1)),
    )
}
