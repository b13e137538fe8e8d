use core::cell::Cell;

use callback_core::{FaultHook, Key};

use crate::{Serials, Signature};

/// How one module's lists behave, and what they tell it. None of the methods may run user code or
/// use the list.
pub trait Rules: 'static {
    /// What the callbacks are given.
    type Signature: Signature;
    /// Kept beside each callback. Only a list that keeps nothing forms runs.
    type Data: Default;
    /// Kept with the list, at no cost until it is asked for.
    type Extra: Default;

    /// Whether a callback's panic is a fault, after which the others run. If not, it unwinds.
    const CATCHES_PANICS: bool = true;

    /// Whether the dispatches under way still call a callback that is removed meanwhile.
    const CALLS_REMOVED: bool = false;

    /// Numbers the callbacks. Lists that share these can be called in one order.
    fn serials(&self) -> &Serials;

    /// Where faults go.
    fn hook(&self) -> Option<&FaultHook> {
        None
    }

    /// What faults call the list, if not by its signature's type.
    fn name(_extra: &Self::Extra) -> Option<&str> {
        None
    }

    /// Where a callback's data keeps its rank, in a list that leaves ordering to its module. The
    /// callbacks then stay in the order added, so a newcomer never shifts the others.
    fn rank(_data: &Self::Data) -> Option<&Cell<Key>> {
        None
    }

    /// A callback has just finished or panicked. Returns whether it had asked to be removed.
    fn take_leaving(&self) -> bool {
        false
    }

    /// The callback at `position` was blocked or removed, or is no longer blocked.
    fn on_switch(&self, _position: usize, _data: &Self::Data, _is_on: bool) {}

    /// The callbacks from `position` on may have changed places.
    fn on_shift(&self, _position: usize) {}

    /// The last callback has been dropped. `is_small` if the list holds little memory.
    fn on_empty(&self, _is_small: bool) {}
}
