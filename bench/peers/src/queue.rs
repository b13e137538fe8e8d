//! A batch of events, queued and then delivered to four handlers.

use std::{hint::black_box, sync::mpsc::sync_channel};

use bevy_ecs::prelude::*;
use harness::{Case, Peer};

use crate::{
    body::{Payload, counting},
    dispatch::{Hit, SyncCounter},
    tick::single_threaded,
};

/// How many handlers hear each event.
pub const HANDLERS: u64 = 4;

/// Written through `World`, and read by four systems.
pub const BEVY: Peer<u64> = ("bevy messages", bevy_messages);
/// A `Vec` of one event type, drained into a plain loop.
pub const PLAIN: Peer<u64> = ("Vec and plain loop", plain);
/// A bounded channel of one event type, drained into a plain loop.
pub const CHANNEL: Peer<u64> = ("std channel", channel);

/// A case that calls `enqueue` for each of `events` and then `flush`.
pub fn batching<S: 'static>(
    events: u64,
    state: S,
    enqueue: impl Fn(&mut S, Payload) + 'static,
    flush: impl Fn(&mut S) + 'static,
) -> Case {
    Case::new(events * HANDLERS, state, move |state| {
        (0..events).for_each(|_| enqueue(state, *black_box(&Payload::ONE)));
        flush(state);
    })
}

fn bevy_messages(events: u64) -> Case {
    let (mut world, mut schedule) = (World::new(), single_threaded());
    world.init_resource::<Messages<Hit>>();
    for _ in 0..HANDLERS {
        let mut counter = SyncCounter::default();
        schedule.add_systems(move |mut hits: MessageReader<Hit>| {
            let count = SyncCounter::get_mut(&mut counter);
            hits.read().for_each(|hit| *count += hit.0.amount());
        });
    }
    batching(
        events,
        (world, schedule),
        |(world, _), payload| _ = world.write_message(Hit(payload)),
        |(world, schedule)| {
            schedule.run(world);
            world.resource_mut::<Messages<Hit>>().update();
        },
    )
}

pub(crate) type Handlers = Vec<Box<dyn Fn(&Payload)>>;

pub(crate) fn handlers() -> Handlers {
    (0..HANDLERS).map(|_| Box::new(counting(0)) as _).collect()
}

pub(crate) fn deliver(events: impl Iterator<Item = Payload>, handlers: &Handlers) {
    events.for_each(|event| handlers.iter().for_each(|handler| handler(&event)));
}

fn plain(events: u64) -> Case {
    batching(
        events,
        (Vec::new(), handlers()),
        |(queue, _), payload| queue.push(payload),
        |(queue, handlers)| deliver(queue.drain(..), handlers),
    )
}

fn channel(events: u64) -> Case {
    batching(
        events,
        (sync_channel(events as usize), handlers()),
        |((sender, _), _), payload| sender.send(payload).unwrap(),
        |((_, receiver), handlers)| deliver(receiver.try_iter(), handlers),
    )
}
