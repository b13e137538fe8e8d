//! Uses the real libraries at random, and records what happens.

mod actors;
mod apply;
mod choose;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::{Rc, Weak};
use std::thread::panicking;

use corekit_game::events::{Block, EventSender, Fault, FaultKind};
use corekit_game::prelude::*;
use fastrand::Rng;

use crate::trace::*;
use actors::{Guard, Owner, Ping};

/// What the driver can choose an operation on.
#[derive(Clone, Copy, Debug)]
pub enum Module {
    /// The event bus.
    Bus,
    /// Two signals.
    Signal,
    /// Two lockers, which also gate the callbacks of the other modules.
    Locker,
    /// The tick loop.
    Loop,
    /// The service provider.
    Provider,
}

impl Module {
    /// Every module.
    pub const ALL: [Self; 5] = [Self::Bus, Self::Signal, Self::Locker, Self::Loop, Self::Provider];
}

/// How many callbacks, types and priorities a run draws on.
///
/// The libraries keep the capacity of each type at each priority, so this decides when memory levels off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variety {
    /// Few: memory is flat within 200,000 operations.
    Narrow,
    /// Many, with priorities that never recur: that takes millions.
    Wide,
}

/// How much a run exercised.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Calls to the libraries.
    pub operations: u64,
    /// Those that came from inside a callback, disposal or `Drop`.
    pub nested_operations: u64,
    /// Calls to handlers, observers, services and timers.
    pub calls: Runs,
    /// Calls to `dispose`.
    pub disposals: Runs,
    /// Callbacks and services dropped.
    pub drops: Runs,
}

/// How often one kind of user code ran.
#[derive(Clone, Copy, Debug, Default)]
pub struct Runs {
    /// All runs.
    pub total: u64,
    /// Those that ended in an injected panic.
    pub panicked: u64,
}

/// The payload of an injected panic.
struct Injected;

/// The most operations that user code adds to one move, which keeps nesting short of a runaway.
const FUEL: u32 = 24;

pub struct Driver {
    this: Weak<Self>,
    modules: Vec<Module>,
    variety: Variety,
    game: Game,
    sender: EventSender,
    signals: [Signal<u64>; 2],
    lockers: [ServiceLocker; LOCKERS],
    owners: [RefCell<Rc<Owner>>; OWNERS],
    guards: RefCell<BTreeMap<Id, Guard>>,
    blocks: RefCell<Vec<(Id, Block)>>,
    holds: RefCell<Vec<(usize, Id, Hold)>>,
    /// Which homes may have handlers whose owners are gone.
    has_orphans: Rc<Cell<[bool; HOMES.len()]>>,
    last_id: Cell<Id>,
    population: Cell<usize>,
    /// The user code under way, innermost last.
    running: RefCell<Vec<(Id, Cue)>>,
    rng: RefCell<Rng>,
    fuel: Cell<u32>,
    /// User code does something one time in this many.
    calm: Cell<u32>,
    /// Whether all callbacks are plain and of one type for now, as the fastest paths need.
    is_uniform: Cell<bool>,
    trace: RefCell<Vec<Step>>,
    tally: RefCell<Tally>,
}

impl Driver {
    pub fn new(modules: &[Module], variety: Variety) -> Rc<Self> {
        let (game, has_orphans) = (Game::new(), Rc::default());
        let driver = Rc::new_cyclic(|this| Self {
            this: this.clone(),
            modules: modules.to_vec(),
            variety,
            sender: game.events().sender(SENDER_CAPACITY),
            game,
            signals: Default::default(),
            lockers: Default::default(),
            owners: std::array::from_fn(|_| Rc::new(Owner(Rc::clone(&has_orphans))).into()),
            guards: RefCell::default(),
            blocks: RefCell::default(),
            holds: RefCell::default(),
            has_orphans,
            last_id: Cell::new(0),
            population: Cell::new(0),
            running: RefCell::default(),
            rng: Rng::with_seed(0).into(),
            fuel: Cell::new(0),
            calm: Cell::new(1),
            is_uniform: Cell::new(false),
            trace: RefCell::default(),
            tally: RefCell::default(),
        });
        let this = Rc::downgrade(&driver);
        let hook = move |fault| this.upgrade().expect("faults need a driver").on_fault(fault);
        driver.lockers.iter().for_each(|locker| locker.set_fault_hook(hook.clone()));
        driver.game.events().set_fault_hook(hook.clone());
        driver.game.ticker().set_fault_hook(hook);
        driver
    }

    /// Makes one move from outside any callback.
    pub fn play(&self, seed: u64) {
        self.rng.borrow_mut().seed(seed);
        if self.one_in(if self.is_uniform.get() { 100 } else { 200 }) {
            self.is_uniform.update(|is_uniform| !is_uniform);
            if self.is_uniform.get() {
                self.empty();
            }
        }
        self.fuel.set(FUEL);
        self.calm.set(self.pick(&[2, 8, 40, 400]));
        self.make_move();
    }

    /// Removes every callback and service, with user code keeping quiet.
    pub fn empty(&self) {
        self.fuel.set(0);
        HOMES.into_iter().for_each(|home| self.perform(Op::Clear(home)));
        self.perform(Op::Provider(ProviderOp::DisposeAll));
    }

    pub fn take_trace(&self) -> Vec<Step> {
        self.trace.take()
    }

    pub fn tally(&self) -> Tally {
        *self.tally.borrow()
    }

    fn record(&self, step: Step) {
        self.trace.borrow_mut().push(step);
    }

    fn perform(&self, op: Op) {
        self.tally.borrow_mut().operations += 1;
        self.tally.borrow_mut().nested_operations += u64::from(!self.running.borrow().is_empty());
        self.record(Step::Do(op));
        let answer = catch_unwind(AssertUnwindSafe(|| self.apply(op))).map_err(|panic| {
            // Any other panic is the libraries' own, and is on stderr already.
            if panic.is::<Injected>() { Unwound } else { resume_unwind(panic) }
        });
        self.record(Step::Done(answer, self.census()));
    }

    fn census(&self) -> Census {
        let bus = self.game.events();
        Census {
            subscribers: [bus.subscriber_count::<Ping<0>>(), bus.subscriber_count::<Ping<1>>()],
            listeners: self.signals.each_ref().map(|signal| signal.listener_count()),
            is_locked: self.lockers.each_ref().map(ServiceLocker::is_locked),
            queued: bus.queue_len(),
            registered: self.game.ticker().len(),
            provided: self.game.services().len(),
        }
    }

    /// The body of all user code. The caller acts on the ending.
    fn improvise(&self, id: Id, cue: Cue) -> Ending {
        self.record(Step::Enter(id, cue));
        self.running.borrow_mut().push((id, cue));
        let mut ending = Ending::default();
        if self.fuel.get() > 0 && self.one_in(self.calm.get()) {
            for _ in 0..self.below(4).min(self.fuel.get() as usize) {
                self.fuel.update(|fuel| fuel.saturating_sub(1));
                self.make_move();
            }
            // A panic out of a `Drop` that is part of an unwinding aborts any Rust program.
            let may_panic = cue != Cue::Drop || !panicking();
            ending = Ending { stops: self.one_in(4), panics: may_panic && self.one_in(6) };
        }
        self.running.borrow_mut().pop();
        self.record(Step::Leave(ending));

        let tally = &mut *self.tally.borrow_mut();
        let runs = match cue {
            Cue::Drop => &mut tally.drops,
            Cue::Dispose => &mut tally.disposals,
            _ => &mut tally.calls,
        };
        runs.total += 1;
        runs.panicked += u64::from(ending.panics);
        ending
    }

    fn on_fault(&self, fault: Fault) {
        let is_rethrown = !panicking() && self.one_in(4);
        self.record(Step::Fault { is_panic: fault.kind() == FaultKind::Panic, is_rethrown });
        if is_rethrown {
            resume_unwind(Box::new(Injected));
        }
    }
}
