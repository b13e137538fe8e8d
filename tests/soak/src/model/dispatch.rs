//! Calling handlers, modifiers and observers.

use corekit_game::callbacks::DEFAULT_MAX_DEPTH;

use super::faults::unwind;
use super::lists::{Callback, State};
use super::{Model, Outcome};
use crate::op::{Home, Id, Kind, OWNERS, Object};
use crate::trace::{Cue, Trouble};

/// After this many refusals, every dispatch is refused until the outermost ends.
const MAX_REFUSALS: u32 = 256;

pub struct Depth {
    pub now: u32,
    pub max: u32,
    refusals: u32,
}

impl Default for Depth {
    fn default() -> Self {
        Self { now: 0, max: DEFAULT_MAX_DEPTH, refusals: 0 }
    }
}

/// A slot, and how many owners it had before this one.
pub type Owner = (usize, u64);

#[derive(Default)]
pub struct Owners {
    generations: [u64; OWNERS],
    /// Those kept alive by a call that is under way.
    pub borrowed: Vec<Option<Owner>>,
}

impl Owners {
    pub fn current(&self, slot: usize) -> Option<Owner> {
        Some((slot, self.generations[slot]))
    }

    pub fn replace(&mut self, slot: usize) {
        self.generations[slot] += 1;
    }

    pub fn is_gone(&self, owner: Option<Owner>) -> bool {
        owner.is_some_and(|it| owner != self.current(it.0)) && !self.borrowed.contains(&owner)
    }
}

impl Model {
    pub(super) fn subscribe(&mut self, id: Id, home: Home, kind: Kind) {
        self.add(id, home, kind);
        match (home, kind) {
            (Home::Locker(at), _) => {
                self.callback(id).last_heard = Some(self.lockers[at].announced.into());
            }
            (_, Kind::Bound(slot)) => self.callback(id).owner = self.owners.current(slot),
            _ => {}
        }
    }

    /// Whether a dispatch that began now would run away. The first that would is a fault.
    pub(super) fn refuses(&mut self, object: Option<Object>) -> Outcome<bool> {
        let Depth { now, max, refusals } = &mut self.depth;
        if now < max && *refusals < MAX_REFUSALS {
            return Ok(false);
        }
        *refusals += 1;
        if *refusals == 1 {
            self.raise(object, Trouble::Runaway)?;
        }
        Ok(true)
    }

    /// Calls `homes` as one list, the earlier first on a tie. Returns whether `cue` was consumed.
    pub(super) fn dispatch(&mut self, homes: &[Home], cue: &mut Cue) -> Outcome<bool> {
        self.one_level_deeper(homes[0].object(), |model| {
            model.using(homes, |model| {
                let mut order = model.lists.snapshot(homes);
                order.sort_by_key(|(rank, _)| rank.priority);
                order.into_iter().try_fold(false, |done, (_, id)| Ok(done || model.call(id, cue)?))
            })
        })
    }

    /// Runs `body` as one dispatch on `object`, unless that is refused.
    pub(super) fn one_level_deeper(
        &mut self,
        object: Object,
        body: impl FnOnce(&mut Self) -> Outcome<bool>,
    ) -> Outcome<bool> {
        if self.refuses(Some(object))? {
            return Ok(false);
        }
        self.within(Some(object), |model| {
            model.depth.now += 1;
            let outcome = body(model);
            model.depth.now -= 1;
            if model.depth.now == 0 {
                model.depth.refusals = 0;
            }
            outcome
        })
    }

    pub(super) fn call(&mut self, id: Id, cue: &mut Cue) -> Outcome<bool> {
        let is_awake = self.is_awake(id);
        let callback = self.callbacks.get_mut(&id);
        let Some(callback) = callback.filter(|it| is_awake || it.state == State::Leaving) else {
            return Ok(false);
        };
        let Callback { home, kind, owner, ref mut last_heard, .. } = *callback;
        let is_news = match (home, *cue) {
            (_, Cue::Locked(it)) => last_heard.replace(it.into()) != Some(it.into()),
            (Home::Property, _) => {
                self.property.told == self.property.changes
                    && *last_heard < Some(self.property.told)
            }
            _ => kind != Kind::Silent,
        };
        if let (Kind::Next(script), Cue::Value(value, _)) = (kind, *cue) {
            let Some(room) = callback.room.checked_sub(1) else {
                return self.raise(None, Trouble::Overflow).map(|()| false);
            };
            (callback.room, callback.last_heard) = (room, callback.last_heard.or(Some(value)));
            self.wake(script);
            return Ok(false);
        } else if self.owners.is_gone(owner) {
            self.retire(id);
            return Ok(false);
        } else if !is_news {
            return Ok(false);
        }
        self.owners.borrowed.push(owner);
        let ending = if kind == Kind::Once { self.run_once(id, *cue) } else { self.run(id, *cue) };
        self.owners.borrowed.pop();
        match (home, *cue) {
            (Home::Signal(_), _) => unwind(id, ending)?,
            (Home::Modifiers(..), Cue::Value(value, target)) => {
                *cue = Cue::Value(value + id, ending.redirect.unwrap_or(target));
            }
            _ => {}
        }
        self.raise_panic(home.object(), id, ending)?;
        Ok(kind == Kind::Intercept && ending.stops && !ending.panics)
    }
}
