// These come first, so that they replace the pages' links to files.
//! [manual]: #manual
//! [files]: #signal-assets
//! [sample]: #level-logic
//! [checks]: #checks
//! [loops]: #loops-and-chains
//! [link page]: link/index.html
//! [command]: https://docs.rs/crate/carrot-signals-cli/latest/source/MANUAL.md
//!
#![doc = include_str!("../README.md")]
#![doc = include_str!("../MANUAL.md")]
#![doc = include_str!("../FILES.md")]
#![doc = include_str!("../CHECKS.md")]
#![forbid(unsafe_code)]

mod catalogue;
mod check;
mod diagnostic;
mod error;
mod files;
#[cfg(feature = "link")]
pub mod link;
mod literal;
mod live;
mod payload;
#[cfg(feature = "probe")]
pub mod probe;
mod shape;
mod suggestion;
mod syntax;
mod text;
mod vector;
#[cfg(feature = "hot-reload")]
mod watch;

pub use callback_core::{Borrowed, Borrowing, Context};
pub use carrot_signals::{Signal, Subscription};
pub use catalogue::{Catalogue, CatalogueEntry, Uses};
pub use diagnostic::{Code, Diagnostic, Location, Report, Severity, Subject};
pub use error::Error;
#[cfg(feature = "edit")]
pub use files::edit::{Condition, Conflict, Field, Side, Snapshot, finish_save};
pub use files::{
    BUILT_IN_ACTIONS, Comparison, ConditionDef, Document, Documents, EmitterDef, FORMAT_VERSION,
    Kind, ListenerDef, MAX_FILE_BYTES, Reference, ResponseDef, SignalDef,
};
pub use literal::Literal;
#[cfg(feature = "edit")]
pub use literal::Parts;
pub use live::{
    AnySignal, ListenerState, MAX_PENDING_DELAYS, Origin, PendingDelay, PropertyAsset, Response,
    ResponseState, SignalAsset, SignalClock, SignalEmitter, SignalLibrary, SignalListener, Silence,
    StoredPayload, Trace, WeakLibrary, WiringState,
};
pub use payload::{BUILT_IN_PAYLOADS, EntityId, NO_PAYLOAD, Payload};
pub use shape::{FieldShape, Integer, ShapeContents, ValueShape, identifier};
pub use suggestion::Suggestion;
pub use syntax::MAX_NESTING;
pub use text::{printable, quote};
pub use vector::{Vec2, Vec3};
#[cfg(feature = "hot-reload")]
pub use watch::Watcher;
