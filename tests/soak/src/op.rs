//! The calls that the driver makes to the libraries, as plain data.

use std::time::Duration;

use corekit_game::ticking::{Phase, SavedClock, Wait};

/// Names a callback, service or hold. Never reused.
pub type Id = u64;

/// Whom an event is about, or where a handler listens.
pub type Target = Option<u64>;

pub const LOCKERS: usize = 2;
pub const OWNERS: usize = 3;
pub const SENDER_CAPACITY: usize = 4;

/// What can be cleared, or given a fault hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Object {
    Bus,
    Signal(usize),
    Property,
    Locker(usize),
    Loop,
    Game,
}

/// A list of callbacks. On the bus, each topic has its own, as does each target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    Handlers(usize, Target),
    Modifiers(usize, Target),
    Signal(usize),
    Property,
    Locker(usize),
    Services(Phase),
    /// Services on intervals, and scripts.
    Sleepers(Phase),
    Timers(Phase),
}

impl Home {
    pub fn object(self) -> Object {
        match self {
            Self::Handlers(..) | Self::Modifiers(..) => Object::Bus,
            Self::Signal(at) => Object::Signal(at),
            Self::Property => Object::Property,
            Self::Locker(at) => Object::Locker(at),
            Self::Services(_) | Self::Sleepers(_) | Self::Timers(_) => Object::Loop,
        }
    }

    pub fn target(self) -> Target {
        match self {
            Self::Handlers(_, target) | Self::Modifiers(_, target) => target,
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Every,
    Once,
    /// Can consume the event, or as a modifier cancel it.
    Intercept,
    /// Bound to whichever owner is in this slot now.
    Bound(usize),
    /// Captures nothing, so it cannot tell of its calls.
    Silent,
    /// The handler behind an inbox that this script awaits.
    Next(Id),
}

/// Which callbacks a removal covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Which {
    All,
    Orphans,
    BoundTo(usize),
}

/// A tick service.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    pub phase: Phase,
    pub interval: Option<Wait>,
    pub is_batched: bool,
    pub priority: i32,
    pub locker: Option<usize>,
}

/// What a script can await, other than time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// `listen` on a list, with the id of the handler that this adds.
    Next(Id, Home),
    /// A future from elsewhere, which keeps the waker until [`Op::Ring`].
    Bell,
    /// `with`.
    Context,
}

/// What can be done through a guard, whose callback may be long gone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GuardOp {
    Drop,
    Detach,
    IsActive,
    SetPriority(i32),
    GateBy(usize),
    Block,
    SetPaused(bool),
    Lend,
    Remaining,
    SetRemaining(Wait),
    /// Gives the guard to a target.
    Keep(u64),
}

/// An event of one of the bus's two types.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Message {
    pub topic: usize,
    pub value: u64,
    pub target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Delivery {
    Fire,
    Propose,
    Enqueue,
    Send,
    Delay(Duration),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BusOp {
    Post {
        message: Message,
        delivery: Delivery,
        by_channel: bool,
    },
    Flush,
    FlushAll,
    Advance(Duration),
    /// Restores the state that the bus has now.
    Reload,
    ClearQueue,
    SetCapacity(usize),
    Count(usize, u64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LockOp {
    Lock(&'static str),
    Unlock(&'static str),
    Hold(&'static str, Id),
    Release(Id),
    Clear,
    Holders,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LoopOp {
    Tick(Duration),
    Advance(Duration),
    SetScale(f64),
    SetPaused(bool),
    SetStep(Duration),
    SetMaxFrame(Duration),
    Save,
    Restore(SavedClock),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProviderOp {
    Register(&'static str, Id),
    Unregister(&'static str),
    Get(&'static str),
    DisposeAll,
}

/// One call to the libraries. `shape` picks among callback types that differ in nothing else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Subscribe {
        id: Id,
        shape: usize,
        home: Home,
        kind: Kind,
    },
    Register {
        id: Id,
        shape: usize,
        plan: Plan,
    },
    After(Id, Wait),
    Spawn(Id, Phase),
    /// A script waits, awaits a source, or with both awaits the source under a timeout.
    Await(Id, Option<Wait>, Option<Source>),
    Ring(Id),
    Guard(Id, GuardOp),
    /// Treats a hold, or else an `on_drop` guard, as if it had a callback.
    Misuse(Option<Id>, GuardOp),
    Unblock(Id),
    Remove(Object, Target, Which),
    ReplaceOwner(usize),
    Dispatch(usize, u64),
    SetProperty(u64),
    Bus(BusOp),
    Locker(usize, LockOp),
    Loop(LoopOp),
    Provider(ProviderOp),
    SetHook(Object),
    SetMaxDepth(u32),
}
