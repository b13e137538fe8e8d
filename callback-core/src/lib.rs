#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod callback;
mod fault;
mod gate;
mod list;
mod scope;
mod site;
pub mod storage;
mod subscription;
pub mod trace;
pub mod unwind;

pub use callback::Doomed;
pub use fault::{Fault, FaultHook, FaultKind};
pub use gate::{Gate, Latch};
pub use list::List;
pub use scope::{MAX_DEPTH, Scope};
pub use site::Site;
#[cfg(feature = "call-sites")]
pub use site::{CallSite, in_final_order};
pub use subscription::{Block, Source, Subscription};
