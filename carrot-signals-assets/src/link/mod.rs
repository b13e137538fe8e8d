//! A local socket between a running game and the tools that inspect it.
#![doc = ""]
#![doc = include_str!("../../LINK.md")]

mod address;
mod channel;
mod error;
mod game;
mod guest;
mod protocol;
mod recent;
mod remote;
#[cfg(all(test, unix))]
mod tests;

pub use error::{LinkError, Peer};
pub use game::Link;
pub use remote::{News, Remote};
