#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod catalogue;
mod check;
mod diagnostic;
mod error;
mod files;
mod literal;
mod payload;
mod shape;
mod suggestion;
mod syntax;
mod text;

use files::{FORMAT_VERSION, MAX_FILE_BYTES};
use syntax::MAX_NESTING;

pub use catalogue::{Catalogue, CatalogueEntry, Uses};
pub use diagnostic::{Code, Diagnostic, Location, Report, Severity, Subject};
pub use error::Error;
#[cfg(feature = "edit")]
pub use files::edit::{Condition, Conflict, Field, Renamed, Side, Snapshot, TextEdit};
pub use files::{
    BUILT_IN_ACTIONS, BuiltIn, CaseDef, Comparison, ConditionDef, Document, Documents, EmitterDef,
    Kind, ListenerDef, Reference, ResponseDef, Row, SignalDef, entry_fields,
};
pub use literal::{Literal, Parts};
pub use payload::{BUILT_IN_PAYLOADS, NO_PAYLOAD};
pub use shape::{FieldShape, Integer, ShapeContents, ValueShape, identifier};
pub use suggestion::Suggestion;
pub use syntax::{Span, split_tokens};
pub use text::{printable, quote};

/// What `carrot-signals-assets` needs in order to run the files. It may change in any release.
#[doc(hidden)]
pub mod host {
    pub use crate::payload::canonical;

    pub mod check {
        pub use crate::check::{Game, Knowledge, Reader, run};
    }

    pub mod files {
        pub use crate::files::{BuiltIn, folder, scenarios};
    }

    pub mod suggestion {
        pub use crate::suggestion::Names;
    }

    pub mod text {
        pub use crate::text::{printable, shown, shown_path};
    }
}
