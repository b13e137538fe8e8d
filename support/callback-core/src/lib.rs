// This comes first, so that it replaces the README's link to a file.
//! [manual]: #manual
//!
#![doc = include_str!("../README.md")]
#![doc = include_str!("../MANUAL.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod call_site;
mod context;
mod depth;
mod fault;
mod gate;
mod hook;
mod inbox;
mod scope;
mod subscription;
pub mod unwind;

pub use call_site::CallSite;
pub use context::{Borrowed, Borrowing, Context, NoContext};
pub use depth::{DEFAULT_MAX_DEPTH, Depth, max_depth};
#[cfg(feature = "std")]
pub use depth::{depth, set_max_depth};
pub use fault::{Fault, FaultKind};
pub use gate::{Gate, GateOwner};
pub use hook::FaultHook;
pub use inbox::{DEFAULT_QUEUE_CAPACITY, Inbox, Inboxes, Poster};
pub use scope::Scope;
pub use subscription::{Block, Key, Source, Subscription};
