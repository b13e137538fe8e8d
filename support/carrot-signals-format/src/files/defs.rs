//! What a file says, as plain data.

use std::{cmp::Ordering, fmt, ops::Range, rc::Rc, time::Duration};

use serde::{Deserialize, Serialize};

use crate::{BuiltIn, Literal, syntax::Span};

/// The three kinds of asset. Each has its own set of names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// Something that happens.
    Signal,
    /// Calls actions when a signal is dispatched.
    Listener,
    /// Dispatches a signal with a set value.
    Emitter,
}

impl Kind {
    /// Every kind, in the order of a file.
    pub const ALL: [Self; 3] = [Self::Signal, Self::Listener, Self::Emitter];

    /// The field of a file that lists this kind.
    pub(crate) fn list(self) -> &'static str {
        ["signals", "listeners", "emitters"][self as usize]
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.list().trim_end_matches('s'))
    }
}

/// A signal, as written.
#[derive(Clone, Debug)]
pub struct SignalDef {
    /// Its name.
    pub name: Rc<str>,
    /// Its earlier names, whose state it takes over.
    pub was: Vec<Rc<str>>,
    /// Its payload's name: `none` if it has none, and in lower case if it is built in.
    pub payload: Rc<str>,
    /// Empty if it has none.
    pub description: Rc<str>,
    /// The value that it starts with. A signal that has one remembers its last value.
    pub initial: Option<Literal>,
    /// The row that it was made from, in a template.
    pub row: Option<Row>,
    /// Where its name is written.
    pub name_at: Span,
    /// Where its payload is written, or else the entry.
    pub payload_at: Span,
    pub(crate) initial_at: Span,
}

impl SignalDef {
    pub(crate) fn head(&self) -> Head<'_> {
        let Self { name, was, name_at, row, .. } = self;
        Head { kind: Kind::Signal, name, was, name_at: *name_at, row: row.as_ref() }
    }
}

/// A listener, as written.
#[derive(Clone, Debug)]
pub struct ListenerDef {
    /// Its name.
    pub name: Rc<str>,
    /// Its earlier names, whose state it takes over.
    pub was: Vec<Rc<str>>,
    /// The signal that it listens to.
    pub signal: Rc<str>,
    /// Empty if it has none.
    pub description: Rc<str>,
    /// Whether it starts enabled.
    pub enabled: bool,
    /// The group that must be on for it to respond.
    pub group: Option<Rc<str>>,
    /// The conditions that must all hold for it to respond.
    pub when: Vec<ConditionDef>,
    /// Whether it responds only to the first dispatch that passes its conditions.
    pub once: bool,
    /// How long it stays quiet after it has responded. Never zero.
    pub cooldown: Option<Duration>,
    /// What it does, in order. With `cases`, these are the responses of them all.
    pub responses: Vec<ResponseDef>,
    /// If it has any, only the responses of the first that holds are run.
    pub cases: Vec<CaseDef>,
    /// Whether it takes any of the cases that hold, evenly, rather than the first.
    pub random: bool,
    /// The row that it was made from, in a template.
    pub row: Option<Row>,
    /// Where its name is written.
    pub name_at: Span,
    pub(crate) signal_at: Span,
    pub(crate) group_at: Span,
    pub(crate) cooldown_at: Span,
}

impl ListenerDef {
    /// Its own conditions, and then those of each case.
    pub fn conditions(&self) -> impl Iterator<Item = &ConditionDef> {
        self.when.iter().chain(self.cases.iter().flat_map(|case| &case.when))
    }

    pub(crate) fn head(&self) -> Head<'_> {
        let Self { name, was, name_at, row, .. } = self;
        Head { kind: Kind::Listener, name, was, name_at: *name_at, row: row.as_ref() }
    }
}

/// One of a listener's cases, as written.
#[derive(Clone, Debug)]
pub struct CaseDef {
    /// The conditions that must all hold for it to be taken.
    pub when: Vec<ConditionDef>,
    /// Its part of the listener's [`responses`](ListenerDef::responses).
    pub responses: Range<usize>,
    pub(crate) at: Span,
}

/// One of a listener's conditions, as written.
#[derive(Clone, Debug)]
pub struct ConditionDef {
    /// The remembering signal whose value it tests. With none, it tests the payload.
    pub signal: Option<Rc<str>>,
    /// How it compares.
    pub comparison: Comparison,
    /// What it compares with.
    pub value: Literal,
    pub(crate) signal_at: Span,
    pub(crate) value_at: Span,
}

impl ConditionDef {
    /// How likely it is to hold, from 0 to 1, if it is a [`Comparison::Chance`].
    pub fn chance(&self) -> Option<f64> {
        let chance = (self.comparison == Comparison::Chance).then(|| self.value.parse().ok())?;
        chance.filter(|it| (0.0..=1.0).contains(it))
    }
}

/// As in `hp below 20`, or `below 20` for the payload.
impl fmt::Display for ConditionDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.signal.iter().try_for_each(|signal| write!(f, "{signal} "))?;
        write!(f, "{} {}", self.comparison, self.value.text())
    }
}

/// How a condition compares. It displays as words, such as `at least`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    /// `is`
    Is,
    /// `is_not`
    IsNot,
    /// `below`
    Below,
    /// `at_most`
    AtMost,
    /// `above`
    Above,
    /// `at_least`
    AtLeast,
    /// `chance`, which tests a random number from 0 up to 1 for being below its value.
    Chance,
}

impl Comparison {
    /// Every comparison.
    pub const ALL: [Self; 7] = [
        Self::Is,
        Self::IsNot,
        Self::Below,
        Self::AtMost,
        Self::Above,
        Self::AtLeast,
        Self::Chance,
    ];

    /// The field that spells it in a file.
    pub fn field(self) -> &'static str {
        ["is", "is_not", "below", "at_most", "above", "at_least", "chance"][self as usize]
    }

    /// Whether it works only on `int` and `float`.
    pub fn needs_number(self) -> bool {
        !matches!(self, Self::Is | Self::IsNot)
    }

    /// Whether it holds, given `tested.partial_cmp(written)`. `None` stands for unequal.
    #[inline]
    pub fn holds(self, order: Option<Ordering>) -> bool {
        match self {
            Self::Is => order.is_some_and(Ordering::is_eq),
            Self::IsNot => order.is_none_or(Ordering::is_ne),
            Self::Below | Self::Chance => order.is_some_and(Ordering::is_lt),
            Self::AtMost => order.is_some_and(Ordering::is_le),
            Self::Above => order.is_some_and(Ordering::is_gt),
            Self::AtLeast => order.is_some_and(Ordering::is_ge),
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.field().replace('_', " "))
    }
}

/// One of a listener's responses, as written.
#[derive(Clone, Debug)]
pub struct ResponseDef {
    /// The action that it calls.
    pub action: Rc<str>,
    /// What the action receives in place of the payload.
    pub with: Option<Literal>,
    /// The remembering signal whose value the action receives, in place of `with`.
    pub from: Option<Rc<str>>,
    /// How long it waits. Zero waits for the clock's next advance.
    pub delay: Option<Duration>,
    pub(crate) built_in: Option<(BuiltIn, Rc<str>)>,
    pub(crate) action_at: Span,
    pub(crate) with_at: Span,
    pub(crate) from_at: Span,
    pub(crate) target_at: Span,
    pub(crate) delay_at: Span,
}

impl ResponseDef {
    /// The asset that a built-in action works on.
    pub fn target(&self) -> Option<(Kind, &str)> {
        self.built_in.as_ref().map(|(action, name)| (action.target_kind(), &**name))
    }

    /// The built-in action that it calls, with the name of its [`target`](Self::target).
    pub fn built_in(&self) -> Option<(BuiltIn, &Rc<str>)> {
        self.built_in.as_ref().map(|(action, name)| (*action, name))
    }

    pub(crate) fn target_of(&self, wanted: BuiltIn) -> Option<&str> {
        self.built_in.as_ref().filter(|(action, _)| *action == wanted).map(|(_, name)| &**name)
    }
}

/// An emitter, as written.
#[derive(Clone, Debug)]
pub struct EmitterDef {
    /// Its name.
    pub name: Rc<str>,
    /// Its earlier names, by which a response that is waiting out its delay finds it.
    pub was: Vec<Rc<str>>,
    /// The signal that it dispatches.
    pub signal: Rc<str>,
    /// Empty if it has none.
    pub description: Rc<str>,
    /// The payload that it sends.
    pub value: Option<Literal>,
    /// What it adds to its signal's remembered value, to send the sum in place of a `value`.
    pub add: Option<Literal>,
    /// The row that it was made from, in a template.
    pub row: Option<Row>,
    /// Where its name is written.
    pub name_at: Span,
    pub(crate) signal_at: Span,
    /// Where `add` is, or else `value`, or else the name.
    pub(crate) value_at: Span,
}

impl EmitterDef {
    pub(crate) fn head(&self) -> Head<'_> {
        let Self { name, was, name_at, row, .. } = self;
        Head { kind: Kind::Emitter, name, was, name_at: *name_at, row: row.as_ref() }
    }
}

/// The row of a template's `for_each` that an asset was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// Counted from 0.
    pub index: usize,
    /// Where the row is written.
    pub at: Span,
    /// Where the name is written in the entry that read the row.
    pub entry_at: Span,
}

/// What the three kinds have in common.
#[derive(Clone, Copy)]
pub(crate) struct Head<'a> {
    pub kind: Kind,
    pub name: &'a str,
    pub was: &'a [Rc<str>],
    pub name_at: Span,
    pub row: Option<&'a Row>,
}
