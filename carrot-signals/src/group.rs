use alloc::rc::Rc;

use callback_core::Scope;

/// Signals that count their nesting together, made with [`Signal::in_group`](crate::Signal::in_group).
///
/// A lone signal stops a runaway 128 dispatches deep. A loop through a thousand signals could
/// overflow the stack before any one of them got that far, unless they share a group.
#[derive(Clone, Debug, Default)]
pub struct SignalGroup(pub(crate) Rc<Scope>);

impl SignalGroup {
    /// A group with no signals yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many dispatches of the group's signals are under way.
    pub fn depth(&self) -> u32 {
        self.0.depth()
    }
}
