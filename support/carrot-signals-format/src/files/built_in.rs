//! The actions that every library has.

use crate::Kind;

/// The actions that every library has, each with the kind of asset that it works on.
pub const BUILT_IN_ACTIONS: [(&str, Kind); 8] = [
    ("carrot.emit", Kind::Emitter),
    ("carrot.enable", Kind::Listener),
    ("carrot.disable", Kind::Listener),
    ("carrot.forward", Kind::Signal),
    ("carrot.send", Kind::Signal),
    ("carrot.add", Kind::Signal),
    ("carrot.toggle", Kind::Signal),
    ("carrot.cancel", Kind::Listener),
];

/// One of the [`BUILT_IN_ACTIONS`], in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltIn {
    /// Fires an emitter.
    Emit,
    /// Enables a listener.
    Enable,
    /// Disables a listener.
    Disable,
    /// Sends the payload on to a signal.
    Forward,
    /// Sends a value to a signal.
    Send,
    /// Sends a remembering signal its value plus an amount.
    Add,
    /// Sends a remembering `bool` the opposite of its value.
    Toggle,
    /// Drops a listener's pending responses.
    Cancel,
}

impl BuiltIn {
    /// The one that a file calls `action`.
    pub fn named(action: &str) -> Option<Self> {
        use BuiltIn::*;
        let all = [Emit, Enable, Disable, Forward, Send, Add, Toggle, Cancel];
        all.into_iter().find(|it| it.name() == action)
    }

    /// What a file calls it.
    pub fn name(self) -> &'static str {
        BUILT_IN_ACTIONS[self as usize].0
    }

    /// The kind of asset that it works on.
    pub fn target_kind(self) -> Kind {
        BUILT_IN_ACTIONS[self as usize].1
    }

    /// The field that names that asset: `signal` or `with`.
    pub fn target_field(self) -> &'static str {
        if matches!(self, Self::Send | Self::Add | Self::Toggle) { "signal" } else { "with" }
    }

    /// Whether it is given a value as the game's actions are: by `with`, by `from`, or as the payload.
    pub fn takes_value(self) -> bool {
        matches!(self, Self::Send | Self::Add)
    }
}
