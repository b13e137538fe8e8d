// These come first, so that they replace the pages' links to files.
//! [manual]: #manual
//! [shared rules]: callback_core#manual
//!
#![doc = include_str!("../README.md")]
#![doc = include_str!("../MANUAL.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod bus;
mod channel;
mod delays;
mod event;
mod flush;
mod handlers;
mod lists;
mod queue;
#[cfg(feature = "serde")]
mod save;
#[cfg(feature = "std")]
mod sender;
mod shared;
mod targets;
mod topic;
mod waiting;

pub use bus::{EventBus, WeakEventBus};
#[cfg(feature = "call-sites")]
pub use callback_core::CallSite;
#[cfg(feature = "std")]
pub use callback_core::set_max_depth;
pub use callback_core::{
    Block, Borrowed, Borrowing, Context, DEFAULT_MAX_DEPTH, DEFAULT_QUEUE_CAPACITY, Fault,
    FaultKind, Gate, Inbox, Subscription, max_depth,
};
pub use channel::{Channel, WeakChannel};
pub use delays::{DelayError, MAX_DELAY};
pub use event::{Event, Flow};
pub use flush::MAX_CHAIN;
pub use handlers::Handlers;
pub use queue::QueueFull;
#[cfg(feature = "serde")]
pub use save::{BusState, SaveError};
#[cfg(feature = "std")]
pub use sender::{EventSender, SendError};
