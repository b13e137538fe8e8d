//! The rules, written on plain collections, and the replay that holds a trace to them.

mod bus;
mod countdown;
mod delays;
mod dispatch;
mod faults;
mod lists;
mod locker;
mod property;
mod provider;
mod script;
mod ticker;

use std::collections::BTreeMap;
use std::fmt::Debug;

use crate::op::*;
use crate::trace::*;
use bus::Queue;
use delays::Delays;
use dispatch::{Depth, Owners};
use faults::Faults;
use lists::{Callback, Lists};
use locker::Locker;
use property::Property;
use provider::Provider;
use ticker::Ticker;

/// How a stretch of library code ended.
type Outcome<T = ()> = Result<T, Unwound>;

#[derive(Default)]
pub struct Model {
    trace: Vec<Step>,
    cursor: usize,
    /// Every callback that has not been dropped.
    callbacks: BTreeMap<Id, Callback>,
    lists: Lists,
    faults: Faults,
    depth: Depth,
    owners: Owners,
    queue: Queue,
    delays: Delays,
    /// The guards that targets keep, oldest first.
    kept: Vec<(u64, Id)>,
    property: Property,
    lockers: [Locker; LOCKERS],
    ticker: Ticker,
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
        let before = &self.trace[self.cursor.saturating_sub(40)..self.cursor];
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

    /// Whether this user code runs next. Only for what the rules leave open.
    fn is_next(&self, id: Id) -> bool {
        matches!(self.trace.get(self.cursor), Some(Step::Enter(next, cue)) if *next == id && *cue != Cue::Drop)
    }

    fn replay_ops(&mut self) {
        while let Some(&Step::Do(op)) = self.trace.get(self.cursor) {
            self.cursor += 1;
            let answer = self.apply(op);
            let dropped = self.drop_removed(|_| true);
            self.expect_nothing_overdue();
            self.expect(Step::Done(answer.and_then(|it| dropped.map(|()| it)), self.census()));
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

    fn apply(&mut self, op: Op) -> Outcome<Answer> {
        match op {
            Op::Subscribe { id, home: Home::Property, .. } => self.observe(id)?,
            Op::Subscribe { id, home, kind, .. } => self.subscribe(id, home, kind),
            Op::Register { id, shape, plan } => self.register(id, shape, plan),
            Op::After(id, wait) => self.start_timer(id, wait),
            Op::Spawn(id, phase) => self.spawn(id, phase),
            Op::Await(id, wait, source) => self.begin_await(id, wait, source),
            Op::Ring(id) => self.wake(id),
            Op::Guard(id, op) => return self.use_guard(id, op),
            Op::Misuse(..) => self.raise(None, Trouble::NoCallback)?,
            Op::Unblock(id) => self.live(id).into_iter().for_each(|it| it.blocks -= 1),
            Op::Remove(Object::Bus, target, Which::All) => self.clear_bus(target)?,
            Op::Remove(object, target, which) => self.remove_all(object, target, which)?,
            Op::ReplaceOwner(slot) => self.owners.replace(slot),
            Op::Dispatch(at, value) => {
                self.dispatch(&[Home::Signal(at)], &mut Cue::Value(value, None))?;
            }
            Op::SetProperty(value) => self.set_property(value)?,
            Op::Bus(op) => return self.use_bus(op),
            Op::Locker(at, op) => return self.use_locker(at, op),
            Op::Loop(op) => return self.use_loop(op),
            Op::Provider(op) => return self.use_provider(op),
            Op::SetHook(Object::Game) => {
                self.faults.hooks.extend([Object::Game, Object::Bus, Object::Loop])
            }
            Op::SetHook(object) => self.faults.hooks.push(object),
            Op::SetMaxDepth(max) => self.depth.max = max,
        }
        Ok(Answer::Nothing)
    }

    fn census(&self) -> Census {
        Census {
            subscribers: [0, 1].map(|topic| self.lists.len(Home::Handlers(topic, None))),
            queued: self.queue.len(),
            delayed: self.delays.events.len(),
            on_bus: self.queue.len() + self.delays.events.len() + self.lists.total(Object::Bus),
            listeners: [0, 1].map(|at| self.lists.len(Home::Signal(at))),
            property: self.property.value,
            is_locked: self.lockers.each_ref().map(Locker::is_locked),
            registered: self.lists.total(Object::Loop),
            provided: self.provider.len(),
            depth: self.depth.now,
        }
    }
}
