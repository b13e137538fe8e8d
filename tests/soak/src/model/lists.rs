//! What all lists of callbacks share: order, blocking, removal and dropping.

use std::collections::{BTreeMap, BTreeSet};

use super::countdown::Countdown;
use super::dispatch::Owner;
use super::script::Script;
use super::{Model, Outcome};
use crate::op::{GuardOp, Home, Id, Kind, LOCKERS, Object, Target, Which};
use crate::trace::{Answer, Cue, Ending, Step};

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Live,
    /// Removed from a signal, whose dispatches under way still call it.
    Leaving,
    Removed,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub priority: i32,
    pub batch: usize,
    /// Greater for one that was added, or given its priority, later.
    pub arrival: u64,
}

pub struct Callback {
    pub home: Home,
    pub kind: Kind,
    pub state: State,
    pub rank: Rank,
    pub blocks: u32,
    pub is_paused: bool,
    pub gates: [bool; LOCKERS],
    pub owner: Option<Owner>,
    /// A locker's state, the number of a property's change, or the first value in an inbox.
    pub last_heard: Option<u64>,
    /// How many more values an inbox holds.
    pub room: usize,
    pub countdown: Option<Countdown>,
    pub script: Option<Script>,
}

#[derive(Default)]
pub struct Lists {
    /// The live callbacks of each list that has any.
    live: BTreeMap<Home, BTreeMap<Rank, Id>>,
    pub arrivals: u64,
    undropped: BTreeSet<Id>,
    /// The lists that are calling, lending or dropping a callback.
    pub busy: Vec<Home>,
    /// Those of them that are calling or lending.
    calling: Vec<Home>,
    /// How many removals that span several lists are under way.
    bulk_removals: u32,
}

impl Lists {
    pub fn len(&self, home: Home) -> usize {
        self.live.get(&home).map_or(0, BTreeMap::len)
    }

    pub fn total(&self, object: Object) -> usize {
        self.live.iter().filter(|(home, _)| home.object() == object).map(|(_, it)| it.len()).sum()
    }

    /// The live callbacks, one list after another.
    pub fn snapshot(&self, homes: &[Home]) -> Vec<(Rank, Id)> {
        let lists = homes.iter().filter_map(|home| self.live.get(home));
        lists.flatten().map(|(rank, id)| (*rank, *id)).collect()
    }

    fn leave(&mut self, home: Home, rank: Rank) {
        self.live.entry(home).or_default().remove(&rank);
        self.live.retain(|_, list| !list.is_empty());
    }
}

impl Model {
    pub(super) fn callback(&mut self, id: Id) -> &mut Callback {
        self.callbacks.get_mut(&id).expect("not dropped yet")
    }

    pub(super) fn live(&mut self, id: Id) -> Option<&mut Callback> {
        self.callbacks.get_mut(&id).filter(|callback| callback.state == State::Live)
    }

    /// Whether it is live, and nothing holds it back.
    pub(super) fn is_awake(&self, id: Id) -> bool {
        self.callbacks.get(&id).is_some_and(|it| {
            let is_gated = (0..LOCKERS).any(|at| it.gates[at] && self.lockers[at].is_locked());
            it.state == State::Live && it.blocks == 0 && !it.is_paused && !is_gated
        })
    }

    pub(super) fn add(&mut self, id: Id, home: Home, kind: Kind) -> &mut Callback {
        let callback = Callback {
            home,
            kind,
            state: State::Live,
            rank: Rank::default(),
            blocks: 0,
            is_paused: false,
            gates: [false; _],
            owner: None,
            last_heard: None,
            room: usize::MAX,
            countdown: None,
            script: None,
        };
        self.callbacks.insert(id, callback);
        self.send_to_back(id, 0, 0);
        self.callback(id)
    }

    pub(super) fn send_to_back(&mut self, id: Id, priority: i32, batch: usize) {
        self.lists.arrivals += 1;
        let new = Rank { priority, batch, arrival: self.lists.arrivals };
        let Callback { home, rank, .. } = self.callback(id);
        let (home, old) = (*home, std::mem::replace(rank, new));
        self.lists.leave(home, old);
        self.lists.live.entry(home).or_default().insert(new, id);
    }

    /// Runs `body` as one dispatch, tick or loan on `homes`, and then the drops that waited for it.
    pub(super) fn using<T>(
        &mut self,
        homes: &[Home],
        body: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let (busy, calling) = (self.lists.busy.len(), self.lists.calling.len());
        // A removal that spans several lists may not have come to these yet.
        self.drop_removed(|home| homes.contains(&home))?;
        self.lists.busy.extend(homes);
        self.lists.calling.extend(homes);
        let outcome = body(self);
        self.lists.calling.truncate(calling);
        let dropped = self.drop_removed(|home| homes.contains(&home));
        self.lists.busy.truncate(busy);
        outcome.and_then(|result| dropped.map(|()| result))
    }

    pub(super) fn remove(&mut self, id: Id) {
        let is_awake = self.is_awake(id);
        let Some(callback) = self.live(id) else { return };
        let Callback { home, kind, rank, .. } = *callback;
        let lingers = is_awake && matches!(home, Home::Signal(_));
        callback.state = if lingers { State::Leaving } else { State::Removed };
        self.lists.leave(home, rank);
        match kind {
            Kind::Next(script) => self.wake(script),
            Kind::Silent => _ = self.callbacks.remove(&id),
            _ => _ = self.lists.undropped.insert(id),
        }
    }

    /// Removes a callback so that no dispatch calls it again.
    pub(super) fn retire(&mut self, id: Id) {
        self.remove(id);
        self.callback(id).state = State::Removed;
    }

    /// Removes a callback that leaves nothing for its list to drop.
    pub(super) fn forget(&mut self, id: Id) {
        self.remove(id);
        self.callbacks.remove(&id);
        self.lists.undropped.remove(&id);
    }

    /// Calls an `FnOnce`, which is removed before its call and dropped by it.
    pub(super) fn run_once(&mut self, id: Id, cue: Cue) -> Ending {
        self.forget(id);
        let panics = self.run(id, cue).panics | self.run(id, Cue::Drop).panics;
        Ending { panics, ..Ending::default() }
    }

    pub(super) fn remove_all(&mut self, object: Object, target: Target, which: Which) -> Outcome {
        let owner = if let Which::BoundTo(slot) = which { self.owners.current(slot) } else { None };
        let doomed = self.callbacks.iter().filter(|(_, it)| {
            let is_covered = match which {
                Which::All => true,
                Which::Orphans => self.owners.is_gone(it.owner),
                Which::BoundTo(_) => it.owner == owner,
            };
            is_covered
                && it.home.object() == object
                && (target.is_none() || it.home.target() == target)
        });
        Vec::from_iter(doomed.map(|(id, _)| *id)).into_iter().for_each(|id| self.remove(id));
        self.owners.borrowed.push(owner);
        self.lists.bulk_removals += 1;
        let outcome = match object {
            Object::Bus | Object::Loop => self.within(Some(object), |it| it.drop_removed(|_| true)),
            _ => self.drop_removed(|_| true),
        };
        self.lists.bulk_removals -= 1;
        self.owners.borrowed.pop();
        outcome
    }

    /// Follows the drops that come next, in any order. Those of one list together are a call on it.
    pub(super) fn drop_removed(&mut self, is_due: impl Fn(Home) -> bool) -> Outcome {
        let mut outcome = Ok(());
        while let Some((_, home)) = self.next_drop().filter(|(_, home)| is_due(*home)) {
            outcome = outcome.and(self.within(Some(home.object()), |model| {
                model.lists.busy.push(home);
                while let Some((id, _)) = model.next_drop().filter(|(_, next)| *next == home) {
                    model.stop_listening(id);
                    model.forget(id);
                    let ending = model.run(id, Cue::Drop);
                    model.raise_panic(home.object(), id, ending)?;
                }
                model.lists.busy.pop();
                Ok(())
            }));
        }
        outcome
    }

    /// The drop that the trace has next, if the rules allow it.
    fn next_drop(&self) -> Option<(Id, Home)> {
        let Some(&Step::Enter(id, Cue::Drop)) = self.trace.get(self.cursor) else { return None };
        let Callback { home, state, .. } = *self.callbacks.get(self.lists.undropped.get(&id)?)?;
        (state == State::Removed || !self.lists.calling.contains(&home)).then_some((id, home))
    }

    /// A removed callback is dropped before the outermost call on its list returns.
    pub(super) fn expect_nothing_overdue(&self) {
        let Lists { undropped, busy, bulk_removals: 0, .. } = &self.lists else { return };
        if let Some(id) = undropped.iter().find(|id| !busy.contains(&self.callbacks[id].home)) {
            self.disagree(("a drop of", id));
        }
    }

    pub(super) fn use_guard(&mut self, id: Id, op: GuardOp) -> Outcome<Answer> {
        match (op, self.live(id)) {
            (GuardOp::IsActive, callback) => {
                let owner = callback.map(|it| it.owner);
                return Ok(Answer::Flag(owner.is_some_and(|it| !self.owners.is_gone(it))));
            }
            (GuardOp::Lend, _) => return self.lend(id).map(Answer::Access),
            (GuardOp::Remaining, _) => return Ok(Answer::Remaining(self.remaining(id))),
            (GuardOp::SetRemaining(to), _) => {
                return Ok(Answer::Access(self.set_remaining(id, to)));
            }
            (GuardOp::Detach, _) | (_, None) => {}
            (GuardOp::Keep(at), _) => self.kept.push((at, id)),
            (GuardOp::Drop, _) => self.remove(id),
            (GuardOp::SetPriority(priority), Some(&mut Callback { rank, .. })) => {
                self.send_to_back(id, priority, rank.batch);
            }
            (GuardOp::GateBy(at), Some(callback)) => callback.gates[at] = true,
            (GuardOp::Block, Some(callback)) => callback.blocks += 1,
            (GuardOp::SetPaused(is_paused), Some(callback)) => callback.is_paused = is_paused,
        }
        Ok(Answer::Nothing)
    }
}
