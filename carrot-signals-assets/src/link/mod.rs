//! A local socket between a running game and the tools that inspect it.
#![doc = ""]
#![doc = include_str!("../../LINK.md")]

mod address;
mod channel;
mod error;
mod game;
mod protocol;
mod remote;
#[cfg(all(test, unix))]
mod tests;
mod tool;

pub use error::{LinkError, Peer};
pub use game::Link;
pub use remote::{News, Remote};
