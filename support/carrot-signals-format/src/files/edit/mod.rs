//! Editing and saving, for tools.

mod assets;
mod collisions;
mod history;
mod journal;
mod listeners;
mod merge;
mod moving;
mod rename;
mod replace;
mod rewrite;
mod save;
mod splice;

pub use assets::Field;
pub use collisions::Side;
pub(super) use history::History;
pub use history::Snapshot;
pub use journal::finish_save;
pub use listeners::Condition;
pub use merge::Conflict;
