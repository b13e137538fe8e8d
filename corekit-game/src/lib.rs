// This comes first, so that it replaces the README's link to a file.
//! [manual]: #manual
//!
#![cfg_attr(
    all(feature = "events", feature = "services", feature = "ticking", feature = "locking"),
    doc = include_str!("../README.md"),
    doc = include_str!("../MANUAL.md")
)]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

#[cfg(all(feature = "events", feature = "services", feature = "ticking"))]
mod game;
pub mod prelude;
#[cfg(all(feature = "events", feature = "services", feature = "ticking", feature = "serde"))]
mod state;

pub use callback_core as callbacks;
#[cfg(feature = "signals")]
pub use carrot_signals as signals;
#[cfg(feature = "assets")]
pub use carrot_signals_assets as assets;
#[cfg(feature = "inspector")]
pub use carrot_signals_inspector as inspector;
#[cfg(feature = "events")]
pub use corekit_events as events;
#[cfg(feature = "locking")]
pub use corekit_locking as locking;
#[cfg(feature = "services")]
pub use corekit_services as services;
#[cfg(feature = "ticking")]
pub use corekit_ticking as ticking;
#[cfg(all(feature = "events", feature = "services", feature = "ticking"))]
pub use game::Game;
#[cfg(all(feature = "events", feature = "services", feature = "ticking", feature = "serde"))]
pub use state::{GameState, RestoreError};
