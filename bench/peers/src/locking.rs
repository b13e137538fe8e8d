//! A pause lock, as a set of reasons.

use ahash::AHashSet;
use harness::{Case, Counter, Peer};

/// Locks, checks, unlocks and checks again.
pub const TOGGLE: Peer<()> = ("ahash set", toggle);
/// Only checks.
pub const CHECK: Peer<()> = ("ahash set", check);

fn toggle((): ()) -> Case {
    Case::new(1, (AHashSet::new(), "menu", Counter::default()), |(reasons, reason, locked)| {
        reasons.insert(*reason);
        locked.add((!reasons.is_empty()).into());
        reasons.remove(*reason);
        locked.add((!reasons.is_empty()).into());
    })
}

fn check((): ()) -> Case {
    Case::new(1, (AHashSet::from(["menu"]), Counter::default()), |(reasons, locked)| {
        locked.add((!reasons.is_empty()).into());
    })
}
