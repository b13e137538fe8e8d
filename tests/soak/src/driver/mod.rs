//! Uses the real libraries at random, and records what happens.

mod actors;
mod apply;
mod choose;
mod guards;
mod improvise;
mod script;
mod tally;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::{Rc, Weak};
use std::task::Waker;
use std::time::Duration;

use corekit_game::callbacks::{Block, DEFAULT_MAX_DEPTH, depth, set_max_depth};
use corekit_game::events::EventSender;
use corekit_game::prelude::*;
use fastrand::Rng;

use crate::op::*;
use crate::trace::*;
use actors::{Owner, Ping};
use guards::Guard;
pub use tally::{Runs, Tally};

/// What the driver can choose an operation on.
#[derive(Clone, Copy, Debug)]
pub enum Module {
    /// The event bus.
    Bus,
    /// Two signals.
    Signal,
    /// A property.
    Property,
    /// Two lockers, which also gate the callbacks of the other modules.
    Locker,
    /// The tick loop, with its timers and scripts.
    Loop,
    /// The service provider.
    Provider,
}

impl Module {
    /// Every module, with the two that have the most to do drawn twice as often.
    pub const ALL: [Self; 8] = {
        use Module::*;
        [Bus, Bus, Signal, Property, Locker, Loop, Loop, Provider]
    };
}

/// How many callbacks, types and priorities a run draws on.
///
/// The libraries keep spare memory for each type in each list, so this decides when memory levels off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variety {
    /// Few: memory is flat within 200,000 operations.
    Narrow,
    /// Many, with hundreds of neighbours of one type: that takes millions.
    Wide,
}

/// The most moves that user code adds to one from outside.
const FUEL: u32 = 24;

pub struct Driver {
    this: Weak<Self>,
    modules: Vec<Module>,
    variety: Variety,
    game: Game,
    sender: EventSender,
    signals: [Signal<u64>; 2],
    property: Property<u64>,
    lockers: [ServiceLocker; LOCKERS],
    owners: [RefCell<Rc<Owner>>; OWNERS],
    guards: RefCell<BTreeMap<Id, Guard>>,
    blocks: RefCell<Vec<(Id, Block)>>,
    holds: RefCell<Vec<(usize, Id, Subscription)>>,
    /// The wakers of the scripts that await a bell.
    bells: RefCell<BTreeMap<Id, Waker>>,
    saved_clock: Cell<SavedClock>,
    /// The objects that have been swept since an owner last died.
    swept: Rc<RefCell<BTreeSet<Object>>>,
    /// Whether this move has removed callbacks in bulk.
    has_removed: Cell<bool>,
    last_id: Cell<Id>,
    /// The lowest of the targets in use. It creeps up, as entities come and go.
    first_target: Cell<u64>,
    population: Cell<usize>,
    /// The operations and the user code under way, innermost last.
    performing: RefCell<Vec<Op>>,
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
        set_max_depth(DEFAULT_MAX_DEPTH);
        let (game, swept) = (Game::new(), Rc::default());
        let driver = Rc::new_cyclic(|this| Self {
            this: this.clone(),
            modules: modules.to_vec(),
            variety,
            sender: game.events().sender(SENDER_CAPACITY),
            saved_clock: game.ticker().clock().into(),
            game,
            signals: Default::default(),
            property: Property::new(0),
            lockers: Default::default(),
            owners: std::array::from_fn(|_| Rc::new(Owner(Rc::clone(&swept))).into()),
            guards: RefCell::default(),
            blocks: RefCell::default(),
            holds: RefCell::default(),
            bells: RefCell::default(),
            swept,
            has_removed: Cell::new(false),
            last_id: Cell::new(HOOK),
            first_target: Cell::new(0),
            population: Cell::new(0),
            performing: RefCell::default(),
            running: RefCell::default(),
            rng: Rng::with_seed(0).into(),
            fuel: Cell::new(0),
            calm: Cell::new(1),
            is_uniform: Cell::new(false),
            trace: RefCell::default(),
            tally: RefCell::default(),
        });
        // A list that has never been used is not dispatched at all, so it could not run away.
        drop(driver.game.events().modify(|_: &mut Ping<0>| Flow::Continue));
        drop(driver.game.events().modify(|_: &mut Ping<1>| Flow::Continue));
        driver.signals.iter().for_each(|signal| drop(signal.add(|_| {})));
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
        if self.one_in(40) {
            self.perform(Op::SetMaxDepth(self.pick(&[1, 2, 2, 3, 256, 256, 256])));
            self.first_target.update(|first| first + 1);
        }
        self.has_removed.set(false);
        self.fuel.set(FUEL);
        self.calm.set(self.pick(&[2, 8, 40, 400]));
        self.make_move();
    }

    /// Removes every callback and service, with user code keeping quiet.
    pub fn empty(&self) {
        use Object::{Bus, Locker, Loop, Property, Signal};
        self.fuel.set(0);
        for object in [Bus, Signal(0), Signal(1), Property, Locker(0), Locker(1), Loop] {
            self.perform(Op::Remove(object, None, Which::All));
        }
        self.perform(Op::Provider(ProviderOp::DisposeAll));
        // Deadlines are rounded more coarsely as the clocks run up.
        self.perform(Op::Loop(LoopOp::Tick(Duration::from_secs(3600))));
    }

    pub fn take_trace(&self) -> Vec<Step> {
        self.trace.take()
    }

    pub fn tally(&self) -> Tally {
        *self.tally.borrow()
    }

    fn record(&self, step: Step) {
        self.tally.borrow_mut().count(&step, self.running.borrow().last().map(|(_, cue)| *cue));
        self.trace.borrow_mut().push(step);
    }

    pub fn perform(&self, op: Op) {
        self.perform_as(op, || self.apply(op));
    }

    fn perform_as(&self, op: Op, body: impl FnOnce() -> Answer) {
        self.record(Step::Do(op));
        self.performing.borrow_mut().push(op);
        let answer = catch_unwind(AssertUnwindSafe(body)).map_err(|panic| {
            Unwound(panic.downcast_ref::<String>().and_then(|it| it.parse().ok()))
        });
        self.performing.borrow_mut().pop();
        self.record(Step::Done(answer, self.census()));
    }

    fn census(&self) -> Census {
        let bus = self.game.events();
        Census {
            subscribers: [bus.subscriber_count::<Ping<0>>(), bus.subscriber_count::<Ping<1>>()],
            queued: bus.queue_len(),
            delayed: bus.delayed_len(),
            on_bus: bus.len(),
            listeners: self.signals.each_ref().map(|signal| signal.listener_count()),
            property: self.property.get(),
            is_locked: self.lockers.each_ref().map(ServiceLocker::is_locked),
            registered: self.game.ticker().len(),
            provided: self.game.services().len(),
            depth: depth(),
        }
    }
}
