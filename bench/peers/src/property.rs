//! A value with two unlike observers, which is set to a new value at each step.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
};

use harness::{Case, Peer};

use crate::{
    entities::safe_list,
    unlike::{SafeList, Stats},
};

/// A value beside a safe list. If an observer sets it, later observers end on the stale value.
pub const NAIVE: Peer<()> = ("value and safe list", |()| by_hand(Observed::set_naively));
/// The same with a queue, so that observers hear nested changes in order.
pub const QUEUED: Peer<()> = ("value, queue and safe list", |()| by_hand(Observed::set));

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
    fn set_naively(&self, value: u64, stats: &mut Stats) {
        if self.value.replace(value) != value {
            self.observers.dispatch(&value, stats);
        }
    }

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

fn by_hand(set: impl Fn(&Observed, u64, &mut Stats) + 'static) -> Case {
    counting_up(Observed { observers: safe_list(0), ..Observed::default() }, set)
}
