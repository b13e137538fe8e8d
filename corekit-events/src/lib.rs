#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod bus;
mod channel;
mod event;
mod queue;
#[cfg(feature = "std")]
mod sender;
mod subscribe;
mod table;
mod topic;

pub use bus::{EventBus, WeakEventBus};
#[cfg(feature = "call-sites")]
pub use callback_core::CallSite;
pub use callback_core::{Block, Fault, FaultKind, Gate, Subscription};
pub use channel::{Channel, WeakChannel};
pub use event::{Event, Flow};
pub use queue::{DEFAULT_QUEUE_CAPACITY, QueueFull};
#[cfg(feature = "std")]
pub use sender::{EventSender, SendError};
