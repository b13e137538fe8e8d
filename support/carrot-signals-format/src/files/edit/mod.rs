//! Editing and saving, for tools.

mod assets;
mod cases;
mod history;
mod listeners;
mod merge;
mod moving;
mod rename;
mod rewrite;
mod save;
mod splice;

pub use assets::Field;
pub(super) use history::History;
pub use history::Snapshot;
pub use listeners::Condition;
pub use merge::{Conflict, Side};
pub use rename::{Renamed, TextEdit};
