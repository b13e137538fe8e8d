//! What goes over the socket.
//!
//! Each side first sends [`GREETING`] and its [`VERSION`], and then packets: a length, and that many
//! bytes of whole messages in postcard's format. The version and lengths are little-endian `u32`s.
//! An empty packet is the last. The game says nothing more until the tool has sent a message.

use serde::{Deserialize, Serialize};

use super::LinkError;
use crate::probe::{Line, Request, Update};

pub const GREETING: &[u8; 12] = b"carrot link\n";
/// postcard does not describe itself, so any change to a message or its parts needs a new version.
pub const VERSION: u32 = 2;

/// The largest packet of each direction, in bytes.
pub const TO_GAME_LIMIT: usize = 1 << 20;
pub const TO_TOOL_LIMIT: usize = 16 << 20;

#[derive(Serialize, Deserialize)]
pub enum ToGame {
    Request(Request),
    Goodbye,
}

#[derive(Serialize, Deserialize)]
pub enum ToTool<L = Line> {
    /// The game is polling, and has nothing else to say.
    Pulse,
    /// With how many times the game had polled by then.
    Line(u64, L),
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

#[cfg(test)]
mod tests {
    use std::{hash::Hasher, time::Duration};

    use super::*;
    use crate::{Kind, probe::*};

    #[test]
    fn the_messages_change_only_with_the_version() {
        let (id, place) = (AssetId::new(Kind::Listener, "a"), Place { file: "b".into(), line: 1 });
        let requests = [
            Request::Watch(Some(Watch { signal: "c".into(), test_value: "d".into() })),
            Request::Dispatch { signal: "e".into(), value: "f".into() },
            Request::Emit(id.clone()),
            Request::SetEnabled("g".into(), true),
            Request::SetGroupEnabled("h".into(), true),
            Request::SetPlaying(true),
            Request::Reset,
        ];
        let cause = Cause {
            emitter: Some("i".into()),
            listener: Some("j".into()),
            during: None,
            is_requested: true,
            place: Some(place.clone()),
        };
        let events = [
            Event::Dispatch(cause),
            Event::Action { listener: "k".into(), response: Some(2), was_called: true },
            Event::Delayed { listener: "l".into(), delay: Duration::from_secs(2) },
            Event::Silent,
            Event::Dropped(3),
            Event::Note,
        ];
        let signal = Some(SignalStatus {
            name: "m".into(),
            payload: "n".into(),
            listener_count: 4,
            subscribers: vec![Subscribers { place, count: 5, blocked: 6 }],
            refusal: None,
        });
        let listener = ListenerStatus {
            id: id.clone(),
            signal: "o".into(),
            group: None,
            actions: vec!["p".into()],
            is_enabled: true,
            count: 7,
            connected: 8,
            is_spent: false,
            is_blocked: true,
            cooldown_left: Duration::from_secs(9),
            pending_delays: 10,
        };
        let groups = vec![("q".into(), true)];
        let updates = [
            Update::Coded(vec![CodedAsset {
                id,
                target: "r".into(),
                description: None,
                is_missing: true,
            }]),
            Update::Status(Status { is_playing: true, has_refused_files: false, groups, signal }),
            Update::Listeners(vec![listener]),
            Update::Values(vec![("s".into(), "t".into())]),
        ];
        let line = Line {
            time: Some(Duration::from_secs(13)),
            depth: 11,
            name: "u".into(),
            value: "v".into(),
            event: Event::Note,
        };
        let others = [
            ToTool::Pulse,
            ToTool::Line(12, line),
            ToTool::Catalogue("x".into()),
            ToTool::Answer(Ok(())),
            ToTool::Goodbye(None),
        ];
        let all = (
            requests.map(ToGame::Request),
            ToGame::Goodbye,
            events,
            updates.map(ToTool::<Line>::Update),
            others,
        );
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(&postcard::to_stdvec(&all).unwrap());
        assert_eq!(
            (VERSION, hasher.finish()),
            (2, 658489741778662025),
            "if the bytes change, so must the version"
        );
    }
}
