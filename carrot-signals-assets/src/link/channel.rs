//! One connection. A thread for each direction does the waiting, so that its owner never does.

use std::{
    io::{self, Read, Write},
    mem,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use interprocess::local_socket::{Stream, traits::Stream as _};
use serde::{Deserialize, Serialize};

use super::{
    LinkError, Peer,
    protocol::{self, GREETING, TO_GAME_LIMIT, TO_TOOL_LIMIT, VERSION},
};

pub struct Channel {
    shared: Arc<Shared>,
    peer: Peer,
    /// Messages that have been taken from the reader, and how many bytes of them are used up.
    received: Vec<u8>,
    position: usize,
}

struct Shared {
    stream: Stream,
    /// Never held during I/O.
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    incoming: Vec<u8>,
    /// Why nothing more will come in.
    end: Option<LinkError>,
    outgoing: Vec<u8>,
    /// Set once nothing more will be added to `outgoing`.
    is_closing: bool,
    has_written_all: bool,
}

impl Channel {
    pub fn open(stream: Stream, peer: Peer) -> io::Result<Self> {
        stream.set_nonblocking(false)?;
        let shared = Arc::new(Shared { stream, state: Mutex::default(), changed: Condvar::new() });
        let (reader, writer) = (shared.clone(), shared.clone());
        let channel = Self { shared, peer, received: Vec::new(), position: 0 };
        let thread = || thread::Builder::new().name("carrot link".into());
        thread().spawn(move || {
            let end = reader.read_packets(peer).err();
            reader.change(|state| state.end = end);
        })?;
        thread().spawn(move || {
            // The reader finds out as well if the peer has gone.
            _ = writer.write_packets();
            writer.change(|state| state.has_written_all = true);
        })?;
        Ok(channel)
    }

    /// Whether any that were [fetched](Self::fetch) are left.
    pub fn has_messages(&self) -> bool {
        self.position < self.received.len()
    }

    /// Takes over what has come in, for [`next`](Self::next), once the last lot is used up.
    pub fn fetch(&mut self) -> Result<(), LinkError> {
        if self.has_messages() {
            return Ok(());
        }
        self.received.clear();
        self.position = 0;
        let mut state = self.shared.lock();
        if state.incoming.is_empty() {
            return state.end.take().map_or(Ok(()), Err);
        }
        mem::swap(&mut state.incoming, &mut self.received);
        self.shared.changed.notify_all();
        Ok(())
    }

    pub fn next<'a, T: Deserialize<'a>>(&'a mut self) -> Result<Option<T>, LinkError> {
        let rest = &self.received[self.position..];
        if rest.is_empty() {
            return Ok(None);
        }
        let (message, rest) =
            postcard::take_from_bytes(rest).map_err(|_| LinkError::Garbled(self.peer))?;
        self.position = self.received.len() - rest.len();
        Ok(Some(message))
    }

    /// Whether the writer has taken all that it was given.
    pub fn is_ready(&self) -> bool {
        self.shared.lock().outgoing.is_empty()
    }

    /// Hands over whole messages without copying them, and leaves an empty buffer in their place.
    /// The channel must be [ready](Self::is_ready).
    pub fn send_packet(&self, packet: &mut Vec<u8>) {
        self.shared.change(|state| mem::swap(&mut state.outgoing, packet));
    }

    pub fn send(&self, message: &impl Serialize) -> Result<(), LinkError> {
        let limit = if self.peer == Peer::Game { TO_GAME_LIMIT } else { TO_TOOL_LIMIT };
        self.shared.change(|state| protocol::append(&mut state.outgoing, message, limit))
    }

    /// Sends the last messages, if they fit.
    pub fn close(&self, packet: &[u8], goodbye: &impl Serialize) {
        self.shared.lock().outgoing.extend(packet);
        _ = self.send(goodbye);
        self.shared.change(|state| state.is_closing = true);
    }

    /// Whether, within `timeout`, all that was sent before the closing has been written.
    pub fn is_flushed_within(&self, timeout: Duration) -> bool {
        self.wait_until(timeout, |state| state.has_written_all)
    }

    pub fn wait_for_messages(&self, timeout: Duration) {
        self.wait_until(timeout, |state| !state.incoming.is_empty() || state.end.is_some());
    }

    fn wait_until(&self, timeout: Duration, is_done: fn(&State) -> bool) -> bool {
        let waited =
            self.shared.changed.wait_timeout_while(self.shared.lock(), timeout, |it| !is_done(it));
        is_done(&waited.unwrap_or_else(PoisonError::into_inner).0)
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.shared.change(|state| state.is_closing = true);
        // Wakes both threads. A named pipe has no such call: there they end on the peer's empty packet.
        #[cfg(unix)]
        {
            let Stream::UdSocket(socket) = &self.shared.stream;
            _ = socket.inner().shutdown(std::net::Shutdown::Both);
        }
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change<R>(&self, change: impl FnOnce(&mut State) -> R) -> R {
        let result = change(&mut self.lock());
        self.changed.notify_all();
        result
    }

    /// Returns when `is_ready`, or the channel is closing.
    fn lock_when(&self, is_ready: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self.changed.wait_while(self.lock(), |it| !it.is_closing && !is_ready(it));
        waited.unwrap_or_else(PoisonError::into_inner)
    }

    fn read_packets(&self, peer: Peer) -> Result<(), LinkError> {
        let limit = if peer == Peer::Game { TO_TOOL_LIMIT } else { TO_GAME_LIMIT };
        let read =
            |bytes: &mut [u8]| (&self.stream).read_exact(bytes).or(Err(LinkError::Lost(peer)));
        let read_number = || {
            let mut bytes = [0; 4];
            read(&mut bytes).map(|()| u32::from_le_bytes(bytes))
        };
        let mut packet = vec![0; GREETING.len()];
        read(&mut packet)?;
        if packet != GREETING {
            return Err(LinkError::Garbled(peer));
        }
        match read_number()? {
            VERSION => {}
            theirs => return Err(LinkError::Version(peer, theirs)),
        }
        loop {
            let size = read_number()? as usize;
            if size == 0 {
                return Err(LinkError::Lost(peer));
            } else if size > limit {
                return Err(LinkError::TooLarge { size, limit });
            }
            packet.resize(size, 0);
            read(&mut packet)?;
            let mut state = self.lock_when(|state| state.incoming.len() + size <= limit);
            if state.is_closing {
                return Ok(());
            }
            state.incoming.extend(&packet);
            self.changed.notify_all();
        }
    }

    fn write_packets(&self) -> io::Result<()> {
        let mut stream = &self.stream;
        stream.write_all(&[GREETING.as_slice(), &VERSION.to_le_bytes()].concat())?;
        let mut packet = Vec::new();
        loop {
            mem::swap(&mut self.lock_when(|it| !it.outgoing.is_empty()).outgoing, &mut packet);
            stream.write_all(&(packet.len() as u32).to_le_bytes())?;
            if packet.is_empty() {
                return Ok(());
            }
            stream.write_all(&packet)?;
            packet.clear();
        }
    }
}
