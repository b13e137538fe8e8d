//! The bus and the signal.

use std::collections::VecDeque;

use corekit_game::events::DEFAULT_QUEUE_CAPACITY;

use super::roster::{Callback, State};
use super::{Model, Outcome};
use crate::trace::{Answer, BusOp, Cue, Home, Id, Kind, OWNERS, SENDER_CAPACITY};

/// A slot, and how many owners it had before this one.
pub type Owner = (usize, u64);

#[derive(Default)]
pub struct Owners {
    generations: [u64; OWNERS],
    /// Those kept alive by a call that is under way.
    borrowed: Vec<Option<Owner>>,
}

impl Owners {
    fn current(&self, slot: usize) -> Owner {
        (slot, self.generations[slot])
    }

    pub fn replace(&mut self, slot: usize) {
        self.generations[slot] += 1;
    }

    pub fn is_gone(&self, owner: Option<Owner>) -> bool {
        owner.is_some_and(|it| it != self.current(it.0)) && !self.borrowed.contains(&owner)
    }
}

#[derive(Default)]
pub struct Queue {
    /// Topics and values.
    events: VecDeque<(usize, u64)>,
    sent: Vec<(usize, u64)>,
    capacity: Option<usize>,
    /// How many events the flush under way has yet to fire.
    due: Option<usize>,
}

impl Queue {
    pub fn len(&self) -> usize {
        self.events.len()
    }

    pub fn clear(&mut self) {
        self.events.clear();
        self.sent.clear();
        self.due = self.due.and(Some(0));
    }

    fn next_due(&mut self) -> Option<(usize, u64)> {
        self.due = Some(self.due?.checked_sub(1)?);
        self.events.pop_front()
    }
}

impl Model {
    pub(super) fn subscribe(&mut self, id: Id, home: Home, kind: Kind) {
        let mut callback = Callback::new(home, kind);
        match (home, kind) {
            (Home::Locker(at), _) => callback.last_heard = self.lockers[at].announced,
            (_, Kind::Bound(slot)) => callback.owner = Some(self.owners.current(slot)),
            _ => {}
        }
        self.add(id, callback, 0);
    }

    pub(super) fn remove_bound(&mut self, home: Home, slot: usize) -> Outcome {
        let owner = Some(self.owners.current(slot));
        self.owners.borrowed.push(owner);
        let outcome = self.remove_all(home, |_, callback| callback.owner == owner);
        self.owners.borrowed.pop();
        outcome
    }

    /// Returns whether a handler consumed the value.
    pub(super) fn dispatch(&mut self, home: Home, cue: Cue) -> Outcome<bool> {
        self.using(home, |model| {
            for id in model.order(home) {
                if model.call(id, cue)? {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    fn call(&mut self, id: Id, cue: Cue) -> Outcome<bool> {
        let is_awake = self.is_awake(id);
        let callback = self.callbacks.get_mut(&id);
        let Some(callback) = callback.filter(|it| is_awake || it.state == State::Leaving) else {
            return Ok(false);
        };
        if let Cue::Locked(is_locked) = cue
            && std::mem::replace(&mut callback.last_heard, is_locked) == is_locked
        {
            return Ok(false);
        }
        let Callback { home, kind, owner, .. } = *callback;
        if self.owners.is_gone(owner) {
            self.retire(id);
            return Ok(false);
        }
        self.owners.borrowed.push(owner);
        let ending = if kind == Kind::Once { self.run_once(id, cue) } else { self.run(id, cue) };
        self.owners.borrowed.pop();
        self.handle(home, ending)?;
        Ok(kind == Kind::Intercept && ending.stops && !ending.panics)
    }

    pub(super) fn use_bus(&mut self, op: BusOp) -> Outcome<Answer> {
        let queue = &mut self.queue;
        Ok(match op {
            BusOp::Fire { topic, value, .. } => {
                Answer::Flag(self.dispatch(Home::Topic(topic), Cue::Value(value))?)
            }
            BusOp::Enqueue { topic, value, .. } => {
                let fits = queue.len() < queue.capacity.unwrap_or(DEFAULT_QUEUE_CAPACITY);
                queue.events.extend(fits.then_some((topic, value)));
                Answer::Flag(fits)
            }
            BusOp::Send { topic, value } => {
                let fits = queue.sent.len() < SENDER_CAPACITY;
                queue.sent.extend(fits.then_some((topic, value)));
                Answer::Flag(fits)
            }
            BusOp::Flush => self.flush().map(|()| Answer::Nothing)?,
            BusOp::SetCapacity(capacity) => {
                queue.capacity = Some(capacity);
                Answer::Nothing
            }
        })
    }

    pub(super) fn flush(&mut self) -> Outcome {
        let queue = &mut self.queue;
        if queue.due.is_some() {
            return Ok(());
        }
        if queue.len() <= queue.capacity.unwrap_or(DEFAULT_QUEUE_CAPACITY) {
            queue.events.extend(queue.sent.drain(..));
        }
        queue.due = Some(queue.len());
        let mut outcome = Ok(());
        while outcome.is_ok()
            && let Some((topic, value)) = self.queue.next_due()
        {
            outcome = self.dispatch(Home::Topic(topic), Cue::Value(value)).map(drop);
        }
        self.queue.due = None;
        outcome
    }
}
