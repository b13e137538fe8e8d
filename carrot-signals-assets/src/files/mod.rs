//! The designer's files: reading, editing and saving them. Nothing here runs any wiring.

mod defs;
mod document;
mod documents;
mod edit;
mod folder;
mod journal;
mod parse;
mod references;
mod save;
mod source;
mod splice;

pub use defs::{
    BUILT_IN_ACTIONS, Comparison, ConditionDef, EmitterDef, Kind, ListenerDef, ResponseDef,
    SignalDef,
};
pub(crate) use defs::{BuiltIn, Head};
pub use document::Document;
pub use documents::{Documents, Snapshot};
pub use edit::Field;
pub(crate) use folder::SUFFIX;
#[cfg(feature = "hot-reload")]
pub(crate) use folder::may_matter;
pub use journal::finish_save;
pub use references::Reference;
pub(crate) use source::Source;

/// The newest version of the file format that this release reads, and the one that it writes.
pub const FORMAT_VERSION: u32 = 1;

/// The size of the largest file that is read.
pub const MAX_FILE_BYTES: usize = 16 << 20;
