//! A pause lock, as a set of reasons.

use ahash::AHashSet;
use harness::{Case, Counter, Peer};

/// Locks, checks, unlocks and checks again.
pub const TOGGLE: Peer<()> = ("ahash set", toggle);

fn toggle((): ()) -> Case {
    Case::new(1, (AHashSet::new(), "menu", Counter::default()), |(reasons, reason, locked)| {
        reasons.insert(*reason);
        locked.add((!reasons.is_empty()).into());
        reasons.remove(*reason);
        locked.add((!reasons.is_empty()).into());
    })
}
