//! Why a game and a tool are not talking.

use std::{fmt, path::PathBuf};

use super::protocol::VERSION;
use crate::{
    Error,
    text::{printable, shown_path},
};

/// The other end of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Peer {
    /// The game, as a tool sees it.
    Game,
    /// A tool, as the game sees it.
    Tool,
}

/// Why a link could not be made, or is not working. The message names the cause.
#[derive(Debug)]
#[non_exhaustive]
pub enum LinkError {
    /// The asset folder or the socket could not be used.
    System(Error),
    /// Other users could reach a socket in this folder.
    NotPrivate(PathBuf),
    /// Another game has linked this folder.
    AlreadyLinked(PathBuf),
    /// No game has linked this folder.
    NoGame(PathBuf),
    /// The game that linked this folder has died, and left its socket behind.
    Stale(PathBuf),
    /// The game has as many tools as it serves.
    TooManyTools,
    /// The peer is there, and has stopped taking part.
    Stalled(Peer),
    /// The peer closed the link.
    Closed(Peer),
    /// The peer went without closing the link.
    Lost(Peer),
    /// The peer sent something that is not a message.
    Garbled(Peer),
    /// The peer speaks this other version of the protocol.
    Version(Peer, u32),
    /// A message is larger than the receiver accepts.
    TooLarge {
        /// Its size in bytes.
        size: usize,
        /// The largest size accepted.
        limit: usize,
    },
    /// The game sent this tool away, for the reason given.
    SentAway(String),
}

impl From<Error> for LinkError {
    fn from(error: Error) -> Self {
        Self::System(error)
    }
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Game { "the game" } else { "a tool" })
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::System(error) => error.fmt(f),
            Self::NotPrivate(path) => write!(
                f,
                "{} is not a folder that only you can open; remove it, or name another in \
                 CARROT_LINK_DIR",
                shown_path(path)
            ),
            Self::AlreadyLinked(path) => {
                write!(f, "another running game has linked {}", shown_path(path))
            }
            Self::NoGame(path) => write!(f, "no running game has linked {}", shown_path(path)),
            Self::Stale(path) => write!(
                f,
                "the game that linked {} is no longer running, and left a stale socket",
                shown_path(path)
            ),
            Self::TooManyTools => f.write_str("too many tools are attached"),
            Self::Stalled(Peer::Game) => f.write_str(
                "the game is not answering: it is busy, stopped in a debugger, or not calling `poll`",
            ),
            Self::Stalled(peer) => write!(f, "{peer} is not keeping up"),
            Self::Closed(peer) => write!(f, "{peer} closed the link"),
            Self::Lost(peer) => write!(f, "{peer} ended without closing the link"),
            Self::Garbled(peer) => write!(f, "{peer} sent something that is not a link message"),
            Self::Version(peer, theirs) => write!(
                f,
                "{peer} speaks version {theirs} of the link, and this program version {VERSION}; \
                 build both from one release"
            ),
            Self::TooLarge { size, limit } => {
                write!(f, "a message of {size} bytes is over the link's limit of {limit}")
            }
            Self::SentAway(reason) => write!(f, "the game ended the link: {}", printable(reason)),
        }
    }
}

impl std::error::Error for LinkError {}
