//! A local socket between a running game and the tools that inspect it.
#![doc = ""]
#![doc = include_str!("../../LINK.md")]

mod address;
mod channel;
mod error;
mod game;
mod protocol;
mod remote;
#[cfg(test)]
mod tests;
mod tool;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use error::{LinkError, Peer};
pub use game::Link;
pub use remote::{News, Remote};
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;
