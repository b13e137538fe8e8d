//! A local socket between a running game and the tools that inspect it.
//!
//! The game holds a [`Link`] and each tool a [`Remote`]. They find each other by the asset folder,
//! and exchange the requests and updates of a [`Probe`](crate::probe::Probe).

mod address;
mod channel;
mod error;
mod game;
mod guest;
mod protocol;
mod remote;
#[cfg(all(test, unix))]
mod tests;

pub use error::{LinkError, Peer};
pub use game::Link;
pub use remote::{News, Remote};
