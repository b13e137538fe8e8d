//! The record of what the driver did and saw, which the model then has to agree with.

use std::time::Duration;

use corekit_game::ticking::{Phase, Wait};

/// Names a callback, service, hold or owner. Never reused.
pub type Id = u64;

pub const LOCKERS: usize = 2;
pub const OWNERS: usize = 3;
pub const SENDER_CAPACITY: usize = 4;

/// A list of callbacks. Clearing or sweeping a topic does so to the whole bus.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    Topic(usize),
    Signal(usize),
    Locker(usize),
    Loop,
}

pub const HOMES: [Home; 7] = {
    use Home::{Locker, Loop, Signal, Topic};
    [Topic(0), Topic(1), Signal(0), Signal(1), Locker(0), Locker(1), Loop]
};

impl Home {
    pub fn index(self) -> usize {
        HOMES.iter().position(|home| *home == self).expect("every home is listed")
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Every,
    Once,
    Intercept,
    /// Bound to whichever owner is in this slot now.
    Bound(usize),
}

/// A tick service, or without a phase a timer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    pub phase: Option<Phase>,
    pub wait: Option<Wait>,
    pub is_batched: bool,
    pub priority: i32,
    pub locker: Option<usize>,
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
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BusOp {
    Fire { topic: usize, value: u64, by_channel: bool },
    Enqueue { topic: usize, value: u64, by_channel: bool },
    Send { topic: usize, value: u64 },
    Flush,
    SetCapacity(usize),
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
    SetStep(Duration),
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
    Subscribe { id: Id, shape: usize, home: Home, kind: Kind },
    Register { id: Id, shape: usize, plan: Plan },
    Guard(Id, GuardOp),
    Unblock(Id),
    Clear(Home),
    Sweep(Home),
    RemoveBound(Home, usize),
    ReplaceOwner(usize),
    Dispatch { signal: usize, value: u64 },
    Bus(BusOp),
    Locker(usize, LockOp),
    Loop(LoopOp),
    Provider(ProviderOp),
}

/// What an operation returned.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Nothing,
    Flag(bool),
    Found(Option<Id>),
    Failures(usize),
    Reasons(Vec<String>),
}

/// The operation ended in an injected panic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unwound;

/// Everything that can be counted, taken after each operation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Census {
    pub subscribers: [usize; 2],
    pub listeners: [usize; 2],
    pub is_locked: [bool; LOCKERS],
    pub queued: usize,
    pub registered: usize,
    pub provided: usize,
}

/// Why user code is running.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    Value(u64),
    Locked(bool),
    Time { delta: Duration, real_delta: Duration },
    Loan,
    Dispose,
    Drop,
}

/// How user code ended. To `stop` is to consume the event, or to unregister from the loop.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ending {
    pub stops: bool,
    pub panics: bool,
}

/// `Do` pairs with `Done` and `Enter` with `Leave`, and the pairs nest.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Do(Op),
    Done(Result<Answer, Unwound>, Census),
    Enter(Id, Cue),
    Leave(Ending),
    Fault { is_panic: bool, is_rethrown: bool },
}
