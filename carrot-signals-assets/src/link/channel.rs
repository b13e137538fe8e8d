//! One connection. A thread for each direction does the waiting, so that its owner never does.

use std::{
    io::{self, Read, Write},
    mem,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender, SyncSender},
    },
    thread,
    time::Duration,
};

use interprocess::local_socket::{Stream, traits::Stream as _};
use serde::{Serialize, de::DeserializeOwned};

use super::{
    LinkError, Peer,
    protocol::{self, GREETING, TO_GAME_LIMIT, TO_TOOL_LIMIT, VERSION},
    system,
};

/// A packet, or why no more will come.
type Incoming = Result<Vec<u8>, LinkError>;

pub struct Channel {
    peer: Peer,
    incoming: Receiver<Incoming>,
    /// One that has been waited for, and is yet to be taken.
    arrived: Option<Incoming>,
    /// The packet being read, and how many bytes of it are used up.
    packet: Vec<u8>,
    position: usize,
    outgoing: Sender<Vec<u8>>,
    unwritten_bytes: Arc<AtomicUsize>,
    /// Hangs up when the writer has finished.
    writer: Receiver<()>,
}

impl Channel {
    pub fn open(stream: Stream, peer: Peer) -> io::Result<Self> {
        stream.set_nonblocking(false)?;
        let (reading, unwritten_bytes) = (Arc::new(stream), Arc::<AtomicUsize>::default());
        let (writing, unwritten) = (reading.clone(), unwritten_bytes.clone());
        let ((read, incoming), (outgoing, to_write)) = (mpsc::sync_channel(1), mpsc::channel());
        let (is_writing, writer) = mpsc::channel();
        let thread = || thread::Builder::new().name("carrot link".into());
        thread().spawn(move || {
            // The reader finds out as well if the peer has gone.
            _ = write_packets(&writing, to_write, &unwritten);
            system::hang_up(&writing);
            drop(is_writing);
        })?;
        thread().spawn(move || {
            read_packets(&reading, peer, &read).or_else(|end| read.send(Err(end)))
        })?;
        let (arrived, packet, position) = Default::default();
        Ok(Self { peer, incoming, arrived, packet, position, outgoing, unwritten_bytes, writer })
    }

    /// The next message, if one has come.
    pub fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>, LinkError> {
        if self.is_between_packets() {
            let Some(packet) = self.arrived.take().or_else(|| self.incoming.try_recv().ok()) else {
                return Ok(None);
            };
            (self.packet, self.position) = (packet?, 0);
        }
        let (message, rest) = postcard::take_from_bytes(&self.packet[self.position..])
            .map_err(|_| LinkError::Garbled(self.peer))?;
        self.position = self.packet.len() - rest.len();
        Ok(Some(message))
    }

    fn is_between_packets(&self) -> bool {
        self.position == self.packet.len()
    }

    pub fn wait_for_message(&mut self, timeout: Duration) {
        if self.is_between_packets() && self.arrived.is_none() {
            self.arrived = self.incoming.recv_timeout(timeout).ok();
        }
    }

    /// How much of what it was given is yet to be written.
    pub fn unwritten_bytes(&self) -> usize {
        self.unwritten_bytes.load(Relaxed)
    }

    /// Takes whole messages, if there are any.
    pub fn send_packet(&self, packet: &mut Vec<u8>) {
        if !packet.is_empty() {
            self.unwritten_bytes.fetch_add(packet.len(), Relaxed);
            _ = self.outgoing.send(mem::take(packet));
        }
    }

    pub fn send(&self, message: &impl Serialize) -> Result<(), LinkError> {
        let limit = if self.peer == Peer::Game { TO_GAME_LIMIT } else { TO_TOOL_LIMIT };
        if self.unwritten_bytes() > limit {
            return Err(LinkError::Stalled(self.peer));
        }
        let mut packet = Vec::new();
        protocol::append(&mut packet, message, limit).map(|()| self.send_packet(&mut packet))
    }

    /// Sends a last message, and waits for at most `patience` until all has been written.
    pub fn close(self, goodbye: &impl Serialize, patience: Duration) {
        _ = self.send(goodbye);
        drop(self.outgoing);
        _ = self.writer.recv_timeout(patience);
    }
}

fn read_packets(
    mut stream: &Stream,
    peer: Peer,
    out: &SyncSender<Incoming>,
) -> Result<(), LinkError> {
    let limit = if peer == Peer::Game { TO_TOOL_LIMIT } else { TO_GAME_LIMIT };
    let mut read = |size| {
        let mut bytes = vec![0; size];
        stream.read_exact(&mut bytes).map(|()| bytes).or(Err(LinkError::Lost(peer)))
    };
    let number = |bytes: Vec<u8>| u32::from_le_bytes(bytes.try_into().expect("four were read"));
    if read(GREETING.len())? != GREETING {
        return Err(LinkError::Garbled(peer));
    }
    match number(read(4)?) {
        VERSION => {}
        theirs => return Err(LinkError::Version(peer, theirs)),
    }
    loop {
        match number(read(4)?) as usize {
            0 => return Err(LinkError::Lost(peer)),
            size if size > limit => return Err(LinkError::TooLarge { size, limit }),
            // Even if the owner has gone, or the peer's writer could wait on a pipe for ever.
            size => _ = out.send(Ok(read(size)?)),
        }
    }
}

fn write_packets(
    mut stream: &Stream,
    packets: Receiver<Vec<u8>>,
    unwritten: &AtomicUsize,
) -> io::Result<()> {
    stream.write_all(&[GREETING.as_slice(), &VERSION.to_le_bytes()].concat())?;
    for packet in packets.into_iter().chain([Vec::new()]) {
        stream.write_all(&(packet.len() as u32).to_le_bytes())?;
        stream.write_all(&packet)?;
        unwritten.fetch_sub(packet.len(), Relaxed);
    }
    Ok(())
}
