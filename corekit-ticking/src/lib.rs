// These come first, so that they replace the pages' links to files.
//! [manual]: #manual
//! [shared rules]: callback_core#manual
//!
#![doc = include_str!("../README.md")]
#![cfg_attr(feature = "scripts", doc = include_str!("../MANUAL.md"))]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod alarm;
mod callbacks;
mod clock;
mod deadlines;
mod engine;
mod frame;
mod lists;
mod registration;
mod schedule;
#[cfg(feature = "scripts")]
mod script;
mod service;
mod services;
mod settings;
mod sleepers;
mod stage;
mod tickable;
mod time;

#[cfg(feature = "call-sites")]
pub use callback_core::CallSite;
pub use callback_core::{
    Block, Borrowed, Borrowing, Context, Fault, FaultKind, Gate, Subscription,
};
pub use clock::{
    DEFAULT_FIXED_STEP, DEFAULT_MAX_FRAME, MAX_CATCH_UP, SavedClock, TimeError, delta_from_secs,
};
pub use registration::{AccessError, Registration};
pub use schedule::{Phase, Schedule, Wait};
#[cfg(feature = "scripts")]
pub use script::Script;
pub use service::{TickService, WeakTickService};
pub use tickable::{SharedTickable, Tick, Tickable};
pub use time::Time;
