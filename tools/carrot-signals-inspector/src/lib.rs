// These come first, so that they replace the pages' links to files.
//! [manual]: #the-inspector-and-the-editor
//! [catalogue]: carrot_signals_assets#the-catalogue
//! [field]: carrot_signals_assets#a-file
//! [linked]: https://docs.rs/carrot-signals-assets/latest/carrot_signals_assets/link/
//!
#![doc = include_str!("../README.md")]
#![doc = include_str!("../MANUAL.md")]
#![forbid(unsafe_code)]

mod asset;
#[cfg(feature = "link")]
mod attachment;
mod command;
mod connection;
mod draft;
mod game;
mod host;
mod index;
mod inspector;
mod panels;
mod recorder;
mod saving;
mod state;
mod users;
mod value;
mod wiring;

/// The version of egui that the panels are drawn with.
pub use egui;
pub use inspector::Inspector;
