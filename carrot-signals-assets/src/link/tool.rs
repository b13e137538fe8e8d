//! One attached tool, as the game serves it.

use std::{
    cell::RefCell,
    mem,
    rc::Rc,
    time::{Duration, Instant},
};

use carrot_signals::Subscription;

use super::{
    LinkError, Peer,
    channel::Channel,
    protocol::{self, TO_TOOL_LIMIT, ToGame, ToTool},
};
use crate::{
    Context, SignalLibrary,
    log::Line,
    probe::{Probe, Request},
};

/// How much of the log may wait for a tool, in bytes.
pub const LOG_LIMIT: usize = 4 << 20;
/// So that a flood of them is spread over many frames.
const REQUESTS_PER_POLL: usize = 64;
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

pub struct Tool<C: Context + ?Sized + 'static> {
    channel: Channel,
    library: SignalLibrary<C>,
    probe: Probe<C>,
    outbox: Rc<RefCell<Outbox>>,
    _observer: Subscription,
    /// `None` until its first message, which says what the first report must cover.
    next_report: Option<Instant>,
    /// The library's revision, and the catalogue that the tool has of it.
    catalogue: (Option<u64>, String),
}

#[derive(Default)]
struct Outbox {
    packet: Vec<u8>,
    frame: u64,
    dropped: u64,
}

impl Outbox {
    fn log(&mut self, line: &Line) {
        if self.packet.len() < LOG_LIMIT {
            self.push(&ToTool::Line(self.frame, line));
        } else {
            self.dropped += 1;
        }
    }

    fn push(&mut self, message: &ToTool<&Line>) {
        self.dropped +=
            u64::from(protocol::append(&mut self.packet, message, TO_TOOL_LIMIT).is_err());
    }

    fn send(&mut self, channel: &Channel) {
        if self.dropped > 0 {
            let line = Line::dropped(mem::take(&mut self.dropped));
            self.push(&ToTool::Line(self.frame, &line));
        }
        channel.send_packet(&mut self.packet);
    }
}

impl<C: Context + ?Sized> Tool<C> {
    pub fn new(channel: Channel, library: &SignalLibrary<C>) -> Self {
        let outbox = Rc::<RefCell<Outbox>>::default();
        let log = outbox.clone();
        Self {
            channel,
            library: library.clone(),
            probe: Probe::new(library),
            outbox,
            _observer: library.observe(move |line| log.borrow_mut().log(line)),
            next_report: None,
            catalogue: (None, String::new()),
        }
    }

    pub fn log(&self, line: &Line) {
        self.outbox.borrow_mut().log(line);
    }

    pub fn has_spoken(&self) -> bool {
        self.next_report.is_some()
    }

    /// Whether lines are being dropped because the tool does not take them.
    pub fn is_behind(&self) -> bool {
        self.outbox.borrow().dropped > 0
    }

    /// # Errors
    /// Why the tool is no longer served.
    pub fn serve(
        &mut self,
        frame: u64,
        now: Instant,
        context: &mut C::Of<'_>,
    ) -> Result<(), LinkError> {
        self.outbox.borrow_mut().frame = frame;
        for _ in 0..REQUESTS_PER_POLL {
            match self.channel.next()? {
                None => break,
                Some(ToGame::Goodbye) => return Err(LinkError::Closed(Peer::Tool)),
                Some(ToGame::Request(Request::Watch(watch))) => self.probe.watch(watch),
                Some(ToGame::Request(request)) => {
                    let answer = self.probe.handle(request, context);
                    self.push(&ToTool::Answer(answer));
                }
            }
            self.next_report = Some(now);
        }
        if let Some(next_report) = self.next_report.filter(|_| self.channel.unwritten_bytes() == 0)
        {
            if now >= next_report {
                self.next_report = Some(now + REPORT_INTERVAL);
                self.report();
            }
            self.outbox.borrow_mut().send(&self.channel);
        }
        Ok(())
    }

    /// Stops serving, and waits for at most `patience` until the last lines are written.
    pub fn dismiss(self, reason: Option<String>, patience: Duration) {
        self.outbox.borrow_mut().send(&self.channel);
        self.channel.close(&ToTool::<&Line>::Goodbye(reason), patience);
    }

    fn report(&mut self) {
        self.push(&ToTool::Pulse);
        let revision = Some(self.library.revision());
        if mem::replace(&mut self.catalogue.0, revision) != revision {
            let text = self.library.catalogue_without_shapes().to_ron();
            if text != self.catalogue.1 {
                self.catalogue.1.clone_from(&text);
                self.push(&ToTool::Catalogue(text));
            }
        }
        self.probe.updates().into_iter().for_each(|it| self.push(&ToTool::Update(it)));
    }

    fn push(&self, message: &ToTool<&Line>) {
        self.outbox.borrow_mut().push(message);
    }
}
