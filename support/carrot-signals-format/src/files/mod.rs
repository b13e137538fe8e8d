//! The designer's files: reading, editing and saving them. Nothing here runs any wiring.

mod built_in;
mod defs;
mod document;
mod documents;
#[cfg(feature = "edit")]
pub(crate) mod edit;
pub mod folder;
mod parse;
mod references;
pub mod scenarios;
mod source;

pub use built_in::{BUILT_IN_ACTIONS, BuiltIn};
pub(crate) use defs::Head;
pub use defs::{
    CaseDef, Comparison, ConditionDef, EmitterDef, Kind, ListenerDef, ResponseDef, Row, SignalDef,
};
pub use document::Document;
pub use documents::Documents;
pub(crate) use folder::SUFFIX;
pub use parse::entry_fields;
pub use references::Reference;
pub(crate) use source::Source;

/// The newest version of the file format that this release reads, and the one that it writes.
pub(crate) const FORMAT_VERSION: u32 = 1;

/// The size of the largest file that is read.
pub(crate) const MAX_FILE_BYTES: usize = 16 << 20;
