#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod clock;
mod engine;
mod registration;
mod schedule;
mod service;
mod tickable;
mod time;

#[cfg(feature = "call-sites")]
pub use callback_core::CallSite;
pub use callback_core::{Block, Fault, FaultKind, Gate, Subscription};
pub use clock::{DEFAULT_FIXED_STEP, DEFAULT_MAX_FRAME, MAX_CATCH_UP, TimeError};
pub use registration::{AccessError, Registration};
pub use schedule::{Phase, Schedule, Wait};
pub use service::{TickService, WeakTickService};
pub use tickable::{SharedTickable, Tick, Tickable};
pub use time::Time;
