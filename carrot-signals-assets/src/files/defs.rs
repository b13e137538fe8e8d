//! What a file says, as plain data.

use std::{fmt, rc::Rc};

use crate::{Literal, syntax::Span};

/// The three kinds of asset. Each has its own set of names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

/// The actions that every library has, each with the kind of asset that its `with:` names.
pub const BUILT_IN_ACTIONS: [(&str, Kind); 3] = [
    ("carrot.emit", Kind::Emitter),
    ("carrot.enable", Kind::Listener),
    ("carrot.disable", Kind::Listener),
];

/// In the order of [`BUILT_IN_ACTIONS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuiltIn {
    Emit,
    Enable,
    Disable,
}

impl BuiltIn {
    pub fn named(action: &str) -> Option<Self> {
        [Self::Emit, Self::Enable, Self::Disable].into_iter().find(|it| it.name() == action)
    }

    pub fn name(self) -> &'static str {
        BUILT_IN_ACTIONS[self as usize].0
    }

    pub fn target_kind(self) -> Kind {
        BUILT_IN_ACTIONS[self as usize].1
    }
}

/// A signal, as written.
#[derive(Clone, Debug)]
pub struct SignalDef {
    /// Its name.
    pub name: Rc<str>,
    /// Its payload's name: `none` if it has none, and in lower case if it is built in.
    pub payload: Rc<str>,
    /// Empty if it has none.
    pub description: Rc<str>,
    pub(crate) name_at: Span,
    pub(crate) payload_at: Span,
}

/// A listener, as written.
#[derive(Clone, Debug)]
pub struct ListenerDef {
    /// Its name.
    pub name: Rc<str>,
    /// The signal that it listens to.
    pub signal: Rc<str>,
    /// Whether it starts enabled.
    pub enabled: bool,
    /// The group that must be on for it to respond.
    pub group: Option<Rc<str>>,
    /// What it does, in order.
    pub responses: Vec<ResponseDef>,
    pub(crate) name_at: Span,
    pub(crate) signal_at: Span,
}

/// One of a listener's responses, as written.
#[derive(Clone, Debug)]
pub struct ResponseDef {
    /// The action that it calls.
    pub action: Rc<str>,
    /// What the action receives in place of the payload.
    pub with: Option<Literal>,
    pub(crate) built_in: Option<(BuiltIn, Rc<str>)>,
    pub(crate) action_at: Span,
    pub(crate) with_at: Span,
}

impl ResponseDef {
    /// The asset that a built-in action works on.
    pub fn target(&self) -> Option<(Kind, &str)> {
        self.built_in.as_ref().map(|(action, name)| (action.target_kind(), &**name))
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
    /// The signal that it dispatches.
    pub signal: Rc<str>,
    /// The payload that it sends.
    pub value: Option<Literal>,
    pub(crate) name_at: Span,
    pub(crate) signal_at: Span,
    pub(crate) value_at: Span,
}

/// What the three kinds have in common.
#[derive(Clone, Copy)]
pub(crate) struct Head<'a> {
    pub name: &'a str,
    pub name_at: Span,
}
