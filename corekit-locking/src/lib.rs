// These come first, so that they replace the pages' links to files.
//! [manual]: #manual
//! [shared rules]: callback_core#manual
//!
#![doc = include_str!("../README.md")]
#![doc = include_str!("../MANUAL.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod holders;
mod locker;

#[cfg(feature = "call-sites")]
pub use callback_core::CallSite;
pub use callback_core::{Block, Fault, FaultKind, Gate, Subscription};
pub use holders::Holder;
pub use locker::{Hold, ServiceLocker, WeakServiceLocker};
