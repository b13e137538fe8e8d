//! The running wiring. No cell here is borrowed while a handler, or its `Drop`, runs.

mod action;
mod asset;
mod callbacks;
mod catalogue;
mod chance;
mod clock;
mod coded_response;
mod condition;
mod definition;
mod delays;
mod emitter;
mod export;
mod group;
mod guard;
mod handle;
mod held;
mod library;
mod listener;
mod load;
mod memory;
mod modes;
mod observe;
mod property;
mod registry;
mod response;
mod restore;
mod signal;
mod signal_listener;
mod silence;
mod state;
mod stored;

pub use asset::{AnySignal, Origin, SignalAsset};
pub use clock::SignalClock;
pub use coded_response::Response;
pub use delays::MAX_PENDING_DELAYS;
pub use emitter::SignalEmitter;
pub use library::{SignalLibrary, WeakLibrary};
pub use property::PropertyAsset;
pub use signal_listener::SignalListener;
pub use state::{ListenerState, PendingDelay, ResponseState, WiringState};
pub use stored::StoredPayload;
#[cfg(feature = "probe")]
pub(crate) use {observe::Sender, stored::PayloadType};
