//! `CarrotPlugin`: the designers' wiring in a Bevy app.

mod app;
mod commands;
mod components;
#[cfg(feature = "dev")]
mod dev;
mod files;
mod plugin;
mod signals;

pub use app::{ActionInput, SignalApp};
pub use commands::{SignalCommands, SignalEntityCommands};
pub use components::{Heard, SignalEmitter, SignalGroup, SignalListener};
pub(crate) use plugin::loaded_library;
pub use plugin::{CarrotPlugin, CarrotSystems, SignalWorld};
pub use signals::{Signals, signals_loaded};
