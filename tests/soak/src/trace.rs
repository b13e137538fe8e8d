//! The record of what the driver did and saw, which the model then has to agree with.

use std::time::Duration;

use corekit_game::ticking::{AccessError, SavedClock, Wait};

use crate::op::{Id, LOCKERS, Object, Op, Target};

/// The id that every fault hook runs under.
pub const HOOK: Id = 0;

/// What an operation returned.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Nothing,
    Flag(bool),
    Count(usize),
    Found(Option<Id>),
    Reasons(Vec<String>),
    /// Whether a proposal was consumed, and its value and target afterwards.
    Proposed(bool, u64, Target),
    Access(Result<(), AccessError>),
    Remaining(Option<Wait>),
    Clock(SavedClock),
}

/// The operation ended in the panic of this user code, or with `None` in a fault of another kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unwound(pub Option<Id>);

/// A fault, as a hook sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    Panic(Id),
    Runaway,
    NestedTick,
    Unmodified,
    NoCallback,
    Overflow,
    /// No rule leads here: a panic of the libraries' own, say.
    Other,
}

/// Everything that can be counted, taken after each operation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Census {
    pub subscribers: [usize; 2],
    pub queued: usize,
    pub delayed: usize,
    pub on_bus: usize,
    pub listeners: [usize; 2],
    pub property: u64,
    pub is_locked: [bool; LOCKERS],
    pub registered: usize,
    pub provided: usize,
    pub depth: u32,
}

/// Why user code is running.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    Value(u64, Target),
    Locked(bool),
    Time {
        delta: Duration,
        real_delta: Duration,
        elapsed: Duration,
    },
    /// A script goes on with what its source gave, or with `None` because its wait is over.
    Resumed(Option<Option<u64>>),
    /// A service, or a script's context, is lent.
    Loan,
    Fault(Object, Trouble),
    Dispose,
    Drop,
}

/// How user code ended. To `stop` is to consume the event, or to leave the loop.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ending {
    pub stops: bool,
    pub panics: bool,
    /// The target that a modifier gives its event. It also adds its id to the value.
    pub redirect: Option<Target>,
}

/// `Do` pairs with `Done` and `Enter` with `Leave`, and the pairs nest.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Do(Op),
    Done(Result<Answer, Unwound>, Census),
    Enter(Id, Cue),
    Leave(Ending),
}
