//! What all lists of callbacks share: order, joining, blocking, removal and dropping.

use std::collections::BTreeSet;
use std::mem::take;

use super::dispatch::Owner;
use super::ticker::Timing;
use super::{Model, Outcome};
use crate::trace::{Answer, Cue, Ending, GuardOp, HOMES, Home, Id, Kind, LOCKERS, Step};

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Live,
    /// Removed from a signal, whose dispatches under way still call it.
    Leaving,
    Removed,
}

pub struct Callback {
    pub home: Home,
    pub kind: Kind,
    pub state: State,
    pub blocks: u32,
    pub is_paused: bool,
    pub gates: [bool; LOCKERS],
    pub owner: Option<Owner>,
    /// What an observer was last told.
    pub last_heard: bool,
    pub timing: Timing,
}

impl Callback {
    pub fn new(home: Home, kind: Kind) -> Self {
        Self {
            home,
            kind,
            state: State::Live,
            blocks: 0,
            is_paused: false,
            gates: [false; _],
            owner: None,
            last_heard: false,
            timing: Timing::default(),
        }
    }
}

#[derive(Default)]
pub struct Roster {
    /// The live callbacks that have joined, each with its priority and batch.
    order: Vec<((i32, usize), Id)>,
    arrivals: Vec<(Id, i32)>,
    undropped: BTreeSet<Id>,
    /// How many dispatches, ticks and loans are under way.
    pub users: u32,
    is_dropping: bool,
    pub len: usize,
}

impl Roster {
    pub fn is_idle(&self) -> bool {
        self.users == 0 && !self.is_dropping
    }
}

impl Model {
    fn roster(&mut self, home: Home) -> &mut Roster {
        &mut self.rosters[home.index()]
    }

    pub(super) fn order(&self, home: Home) -> Vec<Id> {
        self.rosters[home.index()].order.iter().map(|(_, id)| *id).collect()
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

    pub(super) fn add(&mut self, id: Id, callback: Callback, priority: i32) {
        self.roster(callback.home).len += 1;
        self.callbacks.insert(id, callback);
        self.send_to_back(id, priority);
    }

    fn send_to_back(&mut self, id: Id, priority: i32) {
        let Some(home) = self.live(id).map(|callback| callback.home) else { return };
        self.roster(home).arrivals.push((id, priority));
        self.admit(home);
    }

    fn admit(&mut self, home: Home) {
        if self.roster(home).users > 0 {
            return;
        }
        self.admit_if(home, |_| true);
    }

    pub(super) fn admit_if(&mut self, home: Home, is_due: impl Fn(&Timing) -> bool) {
        for (id, priority) in take(&mut self.roster(home).arrivals) {
            let Some(Callback { timing, .. }) = self.live(id) else { continue };
            if !is_due(timing) {
                self.roster(home).arrivals.push((id, priority));
                continue;
            }
            let rank = (priority, timing.batch);
            let order = &mut self.roster(home).order;
            order.retain(|(_, other)| *other != id);
            order.insert(order.partition_point(|(other, _)| *other <= rank), (rank, id));
        }
    }

    /// Runs `body` as one dispatch, tick or loan, and then what had to wait for it.
    pub(super) fn using<T>(
        &mut self,
        home: Home,
        body: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        self.roster(home).users += 1;
        let outcome = body(self);
        self.roster(home).users -= 1;
        self.admit(home);
        self.drop_removed(&[home]).and(outcome)
    }

    pub(super) fn remove(&mut self, id: Id) {
        let is_awake = self.is_awake(id);
        let Some(callback) = self.live(id) else { return };
        let home = callback.home;
        let lingers = is_awake && matches!(home, Home::Signal(_));
        callback.state = if lingers { State::Leaving } else { State::Removed };
        let roster = self.roster(home);
        roster.len -= 1;
        roster.order.retain(|(_, other)| *other != id);
        roster.undropped.insert(id);
    }

    /// Removes a callback so that no dispatch calls it again.
    pub(super) fn retire(&mut self, id: Id) {
        self.remove(id);
        self.callbacks.entry(id).and_modify(|callback| callback.state = State::Removed);
    }

    /// Calls an `FnOnce`, which is retired before its call and dropped by it.
    pub(super) fn run_once(&mut self, id: Id, cue: Cue) -> Ending {
        self.retire(id);
        let home = self.callbacks.remove(&id).expect("it is being called").home;
        self.roster(home).undropped.remove(&id);
        let panics = self.run(id, cue).panics | self.run(id, Cue::Drop).panics;
        Ending { stops: false, panics }
    }

    pub(super) fn remove_all(
        &mut self,
        home: Home,
        is_doomed: impl Fn(&Self, &Callback) -> bool,
    ) -> Outcome {
        let is_reached = |it| it == home || matches!((it, home), (Home::Topic(_), Home::Topic(_)));
        let doomed =
            self.callbacks.iter().filter(|(_, it)| is_reached(it.home) && is_doomed(self, it));
        for id in doomed.map(|(id, _)| *id).collect::<Vec<_>>() {
            self.remove(id);
        }
        self.bulk_removals += 1;
        let outcome = self.drop_removed(&HOMES);
        self.bulk_removals -= 1;
        outcome
    }

    /// Removed callbacks drop in any order, but only while their roster is idle, and all of them
    /// before the outermost call returns.
    pub(super) fn drop_removed(&mut self, homes: &[Home]) -> Outcome {
        let mut outcome = Ok(());
        while let Some(&Step::Enter(id, Cue::Drop)) = self.trace.get(self.cursor)
            && let Some(home) = self.callbacks.get(&id).map(|callback| callback.home)
            && homes.contains(&home)
            && self.roster(home).is_idle()
            && self.roster(home).undropped.remove(&id)
        {
            self.callbacks.remove(&id);
            self.roster(home).is_dropping = true;
            let ending = self.run(id, Cue::Drop);
            outcome = outcome.and(self.handle(home, ending));
            self.roster(home).is_dropping = false;
        }
        let overdue = self.rosters.iter().find(|it| it.is_idle() && !it.undropped.is_empty());
        if let Some(roster) = overdue.filter(|_| self.bulk_removals == 0) {
            self.disagree(("a drop of one of", &roster.undropped));
        }
        outcome
    }

    pub(super) fn use_guard(&mut self, id: Id, op: GuardOp) -> Outcome<Answer> {
        match (op, self.live(id)) {
            (GuardOp::IsActive, callback) => return Ok(Answer::Flag(callback.is_some())),
            (GuardOp::Lend, None) => return Ok(Answer::Flag(false)),
            (GuardOp::Lend, Some(_)) => return self.lend(id),
            (GuardOp::Detach, _) | (_, None) => {}
            (GuardOp::Drop, _) => self.remove(id),
            (GuardOp::SetPriority(priority), _) => self.send_to_back(id, priority),
            (GuardOp::GateBy(at), Some(callback)) => callback.gates[at] = true,
            (GuardOp::Block, Some(callback)) => callback.blocks += 1,
            (GuardOp::SetPaused(is_paused), Some(callback)) => callback.is_paused = is_paused,
        }
        Ok(Answer::Nothing)
    }
}
