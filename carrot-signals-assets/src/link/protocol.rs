//! What goes over the socket.
//!
//! Each side first sends [`GREETING`] and its [`VERSION`], and then packets: a length, and that many
//! bytes of whole messages in postcard's format. The version and lengths are little-endian `u32`s.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::LinkError;
use crate::probe::{Line, Request, Update};

pub const GREETING: &[u8; 12] = b"carrot link\n";
/// postcard does not describe itself, so any change to a message or its parts needs a new version.
pub const VERSION: u32 = 1;

/// The largest packet of each direction, in bytes.
pub const TO_GAME_LIMIT: usize = 1 << 20;
pub const TO_TOOL_LIMIT: usize = 16 << 20;

#[derive(Serialize, Deserialize)]
pub enum ToGame {
    Request(Request),
    Goodbye,
}

#[derive(Serialize, Deserialize)]
pub enum ToTool<'a> {
    /// The game is polling, and has nothing else to say.
    Pulse,
    /// A line, to be [remembered](super::recent) in `slot`. The frame counts the game's polls.
    Line {
        frame: u64,
        slot: u8,
        line: Cow<'a, Line>,
    },
    /// The line in `slot`, with another value.
    LineAgain {
        frame: u64,
        slot: u8,
        value: &'a str,
    },
    Update(Update),
    Catalogue(String),
    /// To each request but `Watch`, in order.
    Answer(Result<(), String>),
    /// With the reason, if the tool is at fault.
    Goodbye(Option<String>),
}

/// Appends `message` to `packet`, unless that takes it past `limit`.
#[inline]
pub fn append(
    packet: &mut Vec<u8>,
    message: &impl Serialize,
    limit: usize,
) -> Result<(), LinkError> {
    let start = packet.len();
    postcard::to_io(message, &mut *packet).expect("plain data serialises into memory");
    let size = packet.len();
    if size > limit {
        packet.truncate(start);
        return Err(LinkError::TooLarge { size, limit });
    }
    Ok(())
}
