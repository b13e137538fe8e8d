//! One handler of a list, picked at random, leaves, and a new one joins.

use bevy_ecs::prelude as bevy;
use evenio::prelude as ev;
use harness::{Case, Peer};

use crate::{
    body::{Payload, counting},
    crowd::rng,
    dispatch::{Eventd, Hit, SyncCounter},
};

pub const BEVY: Peer<usize> = ("bevy observers", bevy_observers);
pub const EVENIO: Peer<usize> = ("evenio", evenio_handlers);
pub const EVENTD: Peer<usize> = ("eventd", eventd_handlers);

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
            world.add_observer(move |hit: bevy::On<Hit>| counter.add(hit.0.amount())).id()
        },
        |world, observer| assert!(world.despawn(observer)),
        |world| world.trigger(Hit(Payload::ONE)),
    )
}

fn evenio_handlers(size: usize) -> Case {
    replacing(
        size,
        ev::World::new(),
        |world| {
            let count = counting(1);
            let handler = move |hit: ev::Receiver<Hit>| count(&hit.event.0);
            world.add_handler(ev::IntoHandler::no_type_id(handler))
        },
        |world, handler| assert!(world.remove_handler(handler).is_some()),
        |world| world.send(Hit(Payload::ONE)),
    )
}

fn eventd_handlers(size: usize) -> Case {
    replacing(
        size,
        Eventd::default(),
        |event| {
            let count = counting(1);
            event.subscribe(move |payload| count(&payload))
        },
        |event, subscription| event.unsubscribe(subscription).unwrap(),
        |event| event.emit(Payload::ONE),
    )
}
