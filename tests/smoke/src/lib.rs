//! A short program for each library, which panics if the library misbehaves.
//!
//! Each module is named after the one crate that it uses, because `cargo xtask ci packages` also
//! copies it into a project with no other dependency.
#![no_std]

extern crate alloc;

mod carrot_signals;
#[cfg(feature = "std")]
mod carrot_signals_assets;
#[cfg(feature = "std")]
mod carrot_signals_format;
#[cfg(feature = "inspector")]
mod carrot_signals_inspector;
mod corekit_events;
mod corekit_game;
mod corekit_locking;
mod corekit_services;
mod corekit_ticking;

/// Runs every program.
pub fn run() {
    carrot_signals::run();
    #[cfg(feature = "std")]
    carrot_signals_assets::run();
    #[cfg(feature = "std")]
    carrot_signals_format::run();
    #[cfg(feature = "inspector")]
    carrot_signals_inspector::run();
    corekit_events::run();
    corekit_game::run();
    corekit_locking::run();
    corekit_services::run();
    corekit_ticking::run();
}
