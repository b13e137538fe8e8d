#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod group;
mod signal;
mod view;

#[cfg(feature = "call-sites")]
pub use callback_core::CallSite;
pub use callback_core::{Block, Gate, Subscription};
pub use group::SignalGroup;
pub use signal::{Signal, WeakSignal};
pub use view::SignalView;
