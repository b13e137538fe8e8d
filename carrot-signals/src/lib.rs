// These come first, so that they replace the pages' links to files.
//! [manual]: #manual
//! [shared rules]: callback_core#manual
//!
#![doc = include_str!("../README.md")]
#![doc = include_str!("../MANUAL.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod handlers;
mod property;
mod signal;
mod view;

#[cfg(feature = "call-sites")]
pub use callback_core::CallSite;
#[cfg(feature = "std")]
pub use callback_core::set_max_depth;
pub use callback_core::{
    Block, Borrowed, Borrowing, Context, DEFAULT_MAX_DEPTH, Gate, Inbox, Subscription, max_depth,
};
pub use property::{Property, WeakProperty};
pub use signal::{Signal, WeakSignal};
pub use view::SignalView;
