//! A batch of events, queued and then delivered to four handlers.

use std::hint::black_box;

use bevy_ecs::{prelude::*, schedule::SingleThreadedExecutor};

use crate::{Case, Peer, common::SyncCounter};

/// How many handlers hear each event.
pub const HANDLERS: u64 = 4;

/// Written through `World`, and read by four systems.
pub const BEVY: Peer<u64> = ("bevy messages", bevy_messages);

#[derive(Message)]
struct Hit(u64);

/// A case that calls `enqueue` for each of `events` and then `flush`.
pub fn batching<S: 'static>(
    events: u64,
    state: S,
    enqueue: impl Fn(&mut S, u64) + 'static,
    flush: impl Fn(&mut S) + 'static,
) -> Case {
    Case::new(events * HANDLERS, state, move |state| {
        (0..events).for_each(|_| enqueue(state, *black_box(&1)));
        flush(state);
    })
}

fn bevy_messages(events: u64) -> Case {
    let (mut world, mut schedule) = (World::new(), Schedule::default());
    schedule.set_executor(SingleThreadedExecutor::new());
    world.init_resource::<Messages<Hit>>();
    for _ in 0..HANDLERS {
        let mut counter = SyncCounter::default();
        schedule.add_systems(move |mut hits: MessageReader<Hit>| {
            let count = SyncCounter::get_mut(&mut counter);
            hits.read().for_each(|hit| *count += hit.0);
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
