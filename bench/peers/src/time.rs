//! Intervals, timers and a whole frame, as one would write them by hand.

use std::{cmp::Reverse, collections::BinaryHeap, hint::black_box};

use harness::{Case, Counter, Peer};

use crate::{
    body::Payload,
    crowd::Crowd,
    queue::{HANDLERS, deliver, handlers},
    tick::{PlainLoop, frame_work},
};

/// The frames between the calls of a service with an interval, and until a timer rings.
pub const WAIT_FRAMES: u64 = 10;
/// The events that a whole frame queues.
pub const FRAME_EVENTS: u64 = 100;

/// Each service counts down to its next call.
pub const COUNTDOWN: Peer<Crowd> = ("plain countdown", countdown);
/// Each frame sets as many timers as the crowd's size, and rings those that are due.
pub const HEAP: Peer<Crowd> = ("binary heap", heap);
/// Queues events, ticks the crowd, and delivers the events to four handlers.
pub const WHOLE_FRAME: Peer<Crowd> = ("plain loops", whole_frame);

/// A case with a tenth of the crowd due in each frame: `add` makes a service that counts 1 after
/// every [`WAIT_FRAMES`], and they join over as many frames.
pub fn staggered<L: 'static>(
    crowd: Crowd,
    mut list: L,
    add: impl Fn(&mut L),
    tick: impl Fn(&mut L) + 'static,
) -> Case {
    let due = crowd.size as u64 / WAIT_FRAMES;
    for _ in 0..WAIT_FRAMES {
        (0..due).for_each(|_| add(&mut list));
        tick(&mut list);
    }
    Case::expecting(list, move |list| tick(list), move |_, frames| (frames + 1) * due)
}

fn countdown(crowd: Crowd) -> Case {
    staggered(
        crowd,
        Vec::<(u64, Box<dyn FnMut()>)>::new(),
        |services| {
            let counter = Counter::default();
            services.push((WAIT_FRAMES, Box::new(move || counter.add(1))));
        },
        |services| {
            for (frames_left, service) in services {
                *frames_left -= 1;
                if *frames_left == 0 {
                    *frames_left = WAIT_FRAMES;
                    service();
                }
            }
        },
    )
}

/// A case in which each frame calls `set` for each of the crowd, for a timer that counts 1 after
/// [`WAIT_FRAMES`].
pub fn ringing<L: 'static>(
    crowd: Crowd,
    list: L,
    set: impl Fn(&mut L) + 'static,
    tick: impl Fn(&mut L) + 'static,
) -> Case {
    Case::expecting(
        list,
        move |list| {
            (0..crowd.size).for_each(|_| set(list));
            tick(list);
        },
        move |_, frames| (frames + 1 - WAIT_FRAMES) * crowd.size as u64,
    )
    .warmed(WAIT_FRAMES)
}

#[derive(Default)]
struct Timers {
    frame: u64,
    deadlines: BinaryHeap<Reverse<(u64, usize)>>,
    rings: slab::Slab<Box<dyn FnOnce()>>,
}

fn heap(crowd: Crowd) -> Case {
    ringing(
        crowd,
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

/// What a whole frame adds to the counters.
pub fn whole_frame_work(crowd: Crowd) -> u64 {
    frame_work(crowd) + FRAME_EVENTS * HANDLERS
}

fn whole_frame(crowd: Crowd) -> Case {
    let state = (PlainLoop::of::<Counter, false>(crowd), Vec::new(), handlers());
    Case::new(whole_frame_work(crowd), state, |(services, queue, handlers)| {
        (0..FRAME_EVENTS).for_each(|_| queue.push(*black_box(&Payload::ONE)));
        services.tick();
        deliver(queue.drain(..), handlers);
    })
}
