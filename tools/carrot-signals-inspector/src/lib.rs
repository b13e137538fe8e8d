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
