//! What observers are told.

use std::{
    fmt::{self, Debug},
    panic::Location,
    rc::Rc,
    time::Duration,
};

use crate::{Comparison, Literal, printable};

/// Something that is about to happen in a library. See [`observe`](crate::SignalLibrary::observe).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Trace<'a> {
    /// A signal is being dispatched.
    #[non_exhaustive]
    Dispatch {
        /// Numbers the dispatches of one library.
        id: u64,
        /// The dispatch that this one is nested in.
        parent: Option<u64>,
        /// The signal's name.
        signal: &'a Rc<str>,
        /// The payload.
        value: &'a dyn Debug,
        /// The emitter that sent it.
        emitter: Option<&'a Rc<str>>,
        /// The listener whose response led to it.
        listener: Option<&'a Rc<str>>,
        /// The game's call, if that was to a `SignalAsset`, `PropertyAsset` or `SignalEmitter`.
        location: Option<&'static Location<'static>>,
    },
    /// A listener is running one of its responses.
    #[non_exhaustive]
    Action {
        /// The dispatch under way, which after a delay is usually none.
        dispatch: Option<u64>,
        /// The listener's name.
        listener: &'a Rc<str>,
        /// The action's name.
        action: &'a Rc<str>,
        /// What the action receives.
        value: &'a dyn Debug,
        /// False if the game has no action that fits, as in a dry run.
        called: bool,
    },
    /// A listener has come to a response with a `delay`. An `Action` follows when that is over.
    #[non_exhaustive]
    Delayed {
        /// The dispatch that it responds to.
        dispatch: Option<u64>,
        /// The listener's name.
        listener: &'a Rc<str>,
        /// The action's name.
        action: &'a Rc<str>,
        /// How long it waits.
        delay: Duration,
    },
    /// A listener that is enabled, and whose group is on, does not respond.
    #[non_exhaustive]
    Silent {
        /// The dispatch that it does not respond to.
        dispatch: Option<u64>,
        /// The listener's name.
        listener: &'a Rc<str>,
        /// Why not.
        reason: Silence<'a>,
    },
}

/// Why a listener stays silent. It displays as words, such as `hp is 35, not below 20`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Silence<'a> {
    /// This is the first of its conditions that does not hold.
    Condition {
        /// The signal whose payload or remembered value is tested.
        signal: &'a Rc<str>,
        /// That value.
        value: &'a dyn Debug,
        /// How it is compared.
        comparison: Comparison,
        /// What it is compared with.
        operand: &'a Literal,
    },
    /// This much of its cooldown is left.
    CoolingDown(Duration),
    /// It has `once`, and has responded.
    Spent,
    /// It has `once` or a `cooldown`, which it saves, since none of its actions is registered.
    Unregistered,
    /// One of its guards, or of its group's, is blocked.
    Blocked,
    /// The library is suspended.
    Suspended,
}

impl fmt::Display for Silence<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Condition { signal, value, comparison, operand } => {
                write!(f, "{} is {value:?}, ", printable(signal))?;
                let operand = printable(operand.text());
                match comparison {
                    Comparison::Is => write!(f, "not {operand}"),
                    Comparison::IsNot => f.write_str("which it must not be"),
                    _ => write!(f, "not {comparison} {operand}"),
                }
            }
            Self::CoolingDown(_) => f.write_str("cooling down"),
            Self::Spent => f.write_str("has responded once already"),
            Self::Unregistered => f.write_str("none of its actions is registered"),
            Self::Blocked => f.write_str("blocked"),
            Self::Suspended => f.write_str("suspended"),
        }
    }
}
