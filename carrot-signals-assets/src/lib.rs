// These come first, so that they replace the pages' links to files.
//! [manual]: #manual
//! [files]: #signal-assets
//! [sample]: #level-logic
//! [checks]: #checks
//! [loops]: #loops-and-chains
//! [scenarios page]: scenarios/index.html
//! [link page]: link/index.html
//! [command]: https://docs.rs/crate/carrot-signals-cli/latest/source/MANUAL.md
//!
#![doc = include_str!("../README.md")]
#![doc = include_str!("../MANUAL.md")]
#![doc = include_str!("../FILES.md")]
#![doc = include_str!("../CHECKS.md")]
#![forbid(unsafe_code)]

#[cfg(feature = "probe")]
mod dry_run;
#[cfg(feature = "link")]
pub mod link;
mod live;
pub mod log;
mod payload;
#[cfg(feature = "probe")]
pub mod probe;
#[cfg(feature = "probe")]
pub mod scenarios;
mod vector;
#[cfg(feature = "hot-reload")]
mod watch;

pub use callback_core::{Borrowed, Borrowing, Context};
pub use carrot_signals::{Signal, Subscription};
use carrot_signals_format::host::{check, files, suggestion, text};
pub use carrot_signals_format::{
    BUILT_IN_ACTIONS, BUILT_IN_PAYLOADS, BuiltIn, CaseDef, Catalogue, CatalogueEntry, Code,
    Comparison, ConditionDef, Diagnostic, Document, Documents, EmitterDef, Error, FieldShape,
    Integer, Kind, ListenerDef, Literal, Location, NO_PAYLOAD, Parts, Reference, Report,
    ResponseDef, Row, Severity, ShapeContents, SignalDef, Span, Subject, Suggestion, Uses,
    ValueShape, identifier, printable, quote,
};
#[cfg(feature = "edit")]
pub use carrot_signals_format::{Condition, Conflict, Field, Renamed, Side, Snapshot, TextEdit};
#[cfg(feature = "probe")]
pub use dry_run::DryRun;
pub use live::{
    AnySignal, ListenerState, MAX_PENDING_DELAYS, Origin, PendingDelay, PropertyAsset, Response,
    ResponseState, SignalAsset, SignalClock, SignalEmitter, SignalLibrary, SignalListener,
    StoredPayload, WeakLibrary, WiringState,
};
pub use payload::{EntityId, Payload};
pub use vector::{Vec2, Vec3};
#[cfg(feature = "hot-reload")]
pub use watch::Watcher;
