use callback_core::FaultHook;

use crate::{Item, Site, trace::Span};

/// How one module's lists behave, and what they tell it. None of the methods may run user code or
/// use the list.
pub trait Rules: 'static {
    /// What the list keeps.
    type Item: Item;

    /// Whether a callback's panic is a fault, after which the others run. If not, it unwinds.
    const CATCHES_PANICS: bool = true;

    /// Whether the dispatches under way still call a callback that is removed meanwhile.
    const CALLS_REMOVED: bool = false;

    /// Whether the list keeps its entries in order. One that is never walked from end to end need
    /// not, and a newcomer then shifts nothing.
    const IS_ORDERED: bool = true;

    /// Whether items may be bound to owners. If not, none of the code for that is compiled.
    const HAS_OWNERS: bool = true;

    /// Opens the span of one call.
    fn span(site: Site) -> Span;

    /// The type that faults are blamed on.
    fn type_name(&self) -> &'static str;

    /// The type that an item's panic is blamed on, in place of the list's.
    fn item_name(_item: &Self::Item) -> Option<&'static str> {
        None
    }

    /// What faults call the list, in place of that type.
    fn name(&self) -> Option<&str> {
        None
    }

    /// Where faults go.
    fn hook(&self) -> Option<&FaultHook> {
        None
    }

    /// What orders `item` within its priority. Lists that are called as one share a count, and
    /// others use their `own`.
    fn next_serial(&self, own: u64, _item: &Self::Item) -> u64 {
        own
    }

    /// A callback has just finished or panicked. Returns whether it had asked to be removed.
    fn take_leaving(&self) -> bool {
        false
    }

    /// The item in `slot` was blocked or removed, or is no longer blocked.
    fn on_switch(&self, _slot: u32, _item: &Self::Item, _is_on: bool) {}

    /// The last item has been dropped. `is_small` if the list holds little memory.
    fn on_empty(&self, _is_small: bool) {}
}
