//! The running wiring. No cell here is borrowed while a handler, or its `Drop`, runs.

mod action;
mod asset;
mod emitter;
mod held;
mod library;
mod listener;
mod load;
mod modes;
mod registry;
mod response;
mod slot;
mod trace;

pub use asset::{AnySignal, Origin, SignalAsset};
pub use emitter::SignalEmitter;
pub use library::{SignalLibrary, WeakLibrary};
pub use listener::SignalListener;
pub use response::Response;
pub use trace::Trace;
