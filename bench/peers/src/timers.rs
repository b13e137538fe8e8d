//! Frames that each set some timers, and ring those that are due.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::{Case, Counter, Peer};

/// The frames until a timer rings.
pub const WAIT_FRAMES: u64 = 10;

/// Deadlines in a heap, and callbacks in a slab.
pub const HEAP: Peer<u64> = ("binary heap", heap);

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
