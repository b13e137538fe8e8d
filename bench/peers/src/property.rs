//! A value with two unlike observers, which is set to a new value at each step.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
};

use crate::{
    Case, Peer,
    common::{SafeList, Stats},
    entities::safe_list,
};

/// A value beside a safe list, with a queue so that an observer may set it.
pub const QUEUED: Peer<()> = ("value, queue and safe list", by_hand);

/// A case that gives `set` the values from 1 on. The observers are `hurt(0)` and `flash(0)`.
pub fn counting_up<P: 'static>(property: P, set: impl Fn(&P, u64, &mut Stats) + 'static) -> Case {
    Case::expecting(
        (property, 0, Stats::default()),
        move |(property, value, stats)| {
            *value += 1;
            set(property, *value, stats);
        },
        |_, steps| steps * (steps + 1),
    )
}

#[derive(Default)]
struct Observed {
    value: Cell<u64>,
    observers: SafeList<u64>,
    is_telling: Cell<bool>,
    untold: RefCell<VecDeque<u64>>,
}

impl Observed {
    fn set(&self, value: u64, stats: &mut Stats) {
        if self.value.replace(value) == value {
            return;
        }
        if self.is_telling.replace(true) {
            return self.untold.borrow_mut().push_back(value);
        }
        let mut next = Some(value);
        while let Some(value) = next {
            self.observers.dispatch(&value, stats);
            next = self.untold.borrow_mut().pop_front();
        }
        self.is_telling.set(false);
    }
}

fn by_hand((): ()) -> Case {
    counting_up(Observed { observers: safe_list(0), ..Observed::default() }, Observed::set)
}
