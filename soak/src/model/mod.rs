//! The rules, written as scans of plain vectors, and the replay that holds a trace to them.

mod dispatch;
mod locker;
mod provider;
mod roster;
mod ticker;

use std::collections::BTreeMap;
use std::fmt::Debug;

use crate::trace::*;
use dispatch::{Owners, Queue};
use locker::Locker;
use provider::Provider;
use roster::{Callback, Roster};
use ticker::Clock;

/// How a stretch of library code ended.
type Outcome<T = ()> = Result<T, Unwound>;

#[derive(Default)]
pub struct Model {
    trace: Vec<Step>,
    cursor: usize,
    /// Every callback that has not been dropped.
    callbacks: BTreeMap<Id, Callback>,
    rosters: [Roster; HOMES.len()],
    /// How many removals that span several rosters are under way.
    bulk_removals: u32,
    owners: Owners,
    queue: Queue,
    lockers: [Locker; LOCKERS],
    clock: Clock,
    provider: Provider,
}

impl Model {
    pub fn check(&mut self, trace: Vec<Step>) {
        (self.trace, self.cursor) = (trace, 0);
        self.replay_ops();
        if self.cursor < self.trace.len() {
            self.disagree("nothing more");
        }
        self.trace = Vec::new();
    }

    pub fn assert_all_dropped(&self) {
        assert!(self.callbacks.is_empty(), "never dropped: {:?}", self.callbacks.keys());
    }

    fn disagree(&self, expected: impl Debug) -> ! {
        let before = &self.trace[self.cursor.saturating_sub(30)..self.cursor];
        let before: Vec<_> = before.iter().map(|step| format!("  {step:?}\n")).collect();
        let found = self.trace.get(self.cursor);
        panic!("after\n{}the model expects {expected:?}\nbut saw {found:?}", before.concat());
    }

    fn expect(&mut self, step: Step) {
        if self.trace.get(self.cursor) != Some(&step) {
            self.disagree(step);
        }
        self.cursor += 1;
    }

    fn replay_ops(&mut self) {
        while let Some(&Step::Do(op)) = self.trace.get(self.cursor) {
            self.cursor += 1;
            let answer = self.apply(op);
            let answer = self.drop_removed(&HOMES).and(answer);
            self.expect(Step::Done(answer, self.census()));
        }
    }

    /// Expects user code to run now, and follows whatever it did.
    fn run(&mut self, id: Id, cue: Cue) -> Ending {
        self.expect(Step::Enter(id, cue));
        self.replay_ops();
        let Some(&Step::Leave(ending)) = self.trace.get(self.cursor) else {
            self.disagree("user code to return");
        };
        self.cursor += 1;
        ending
    }

    /// Expects the fault hook to run now.
    fn fault(&mut self, is_panic: bool) -> Outcome {
        let rethrow = Step::Fault { is_panic, is_rethrown: true };
        let is_rethrown = self.trace.get(self.cursor) == Some(&rethrow);
        self.expect(Step::Fault { is_panic, is_rethrown });
        if is_rethrown { Err(Unwound) } else { Ok(()) }
    }

    /// A signal lets a panic reach its caller. Everything else reports it.
    fn handle(&mut self, home: Home, ending: Ending) -> Outcome {
        match home {
            _ if !ending.panics => Ok(()),
            Home::Signal(_) => Err(Unwound),
            _ => self.fault(true),
        }
    }

    fn apply(&mut self, op: Op) -> Outcome<Answer> {
        match op {
            Op::Subscribe { id, home, kind, .. } => self.subscribe(id, home, kind),
            Op::Register { id, shape, plan } => self.register(id, shape, plan),
            Op::Guard(id, op) => return self.use_guard(id, op),
            Op::Unblock(id) => self.live(id).into_iter().for_each(|it| it.blocks -= 1),
            Op::Clear(home) => {
                if let Home::Topic(_) = home {
                    self.queue.clear();
                }
                self.remove_all(home, |_, _| true)?;
            }
            Op::Sweep(home) => self.remove_all(home, |model, it| model.owners.is_gone(it.owner))?,
            Op::RemoveBound(home, slot) => self.remove_bound(home, slot)?,
            Op::ReplaceOwner(slot) => self.owners.replace(slot),
            Op::Dispatch { signal, value } => {
                self.dispatch(Home::Signal(signal), Cue::Value(value))?;
            }
            Op::Bus(op) => return self.use_bus(op),
            Op::Locker(at, op) => return self.use_locker(at, op),
            Op::Loop(op) => self.use_loop(op)?,
            Op::Provider(op) => return self.use_provider(op),
        }
        Ok(Answer::Nothing)
    }

    fn census(&self) -> Census {
        let len = |home: Home| self.rosters[home.index()].len;
        Census {
            subscribers: [0, 1].map(Home::Topic).map(len),
            listeners: [0, 1].map(Home::Signal).map(len),
            is_locked: self.lockers.each_ref().map(Locker::is_locked),
            queued: self.queue.len(),
            registered: len(Home::Loop),
            provided: self.provider.len(),
        }
    }
}
