//! The containers that the callback list and the tick loop are both built from.

mod directory;
mod merge;
mod pools;
mod slab;
mod waste;

pub use directory::{Directory, Label, Vacancy};
pub use merge::merge_tail;
pub use pools::{Column, Discard, Family, GROUP, Newcomer, Place, Pools};
pub use slab::{Key, Slab};
pub use waste::Waste;
