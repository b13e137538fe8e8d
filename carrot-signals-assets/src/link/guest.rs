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
    recent::Recent,
};
use crate::{
    Context, SignalLibrary,
    probe::{Line, Probe, Request},
};

/// How much of the log may wait for a tool, in bytes. Most lines take about ten.
pub const LOG_LIMIT: usize = 4 << 20;
/// So that a flood of them is spread over many frames.
const REQUESTS_PER_POLL: usize = 64;
const SURVEY_INTERVAL: Duration = Duration::from_millis(100);
/// Also how often the catalogue, which is slow to make, is looked at.
const PULSE_INTERVAL: Duration = Duration::from_millis(500);

pub struct Guest<C: Context + ?Sized + 'static> {
    channel: Channel,
    library: SignalLibrary<C>,
    probe: Probe<C>,
    outbox: Rc<RefCell<Outbox>>,
    _observer: Subscription,
    next_survey: Instant,
    next_pulse: Instant,
    /// The library's revision, and the catalogue that the tool has of it.
    catalogue: (Option<u64>, String),
}

#[derive(Default)]
struct Outbox {
    packet: Vec<u8>,
    recent: Recent,
    frame: u64,
    dropped: u64,
}

impl Outbox {
    fn log(&mut self, line: &Line) {
        if self.packet.len() < LOG_LIMIT {
            self.push_line(line);
        } else {
            self.dropped += 1;
        }
    }

    fn push_line(&mut self, line: &Line) {
        let message = self.recent.encode(self.frame, line);
        if !self.push(&message) {
            self.recent = Recent::default();
        }
    }

    /// Returns whether there was room.
    fn push(&mut self, message: &ToTool<'_>) -> bool {
        // Half, so that a closing channel has room for two packets in one.
        let has_fitted = protocol::append(&mut self.packet, message, TO_TOOL_LIMIT / 2).is_ok();
        self.dropped += u64::from(!has_fitted);
        has_fitted
    }

    fn count_dropped(&mut self) {
        if self.dropped > 0 {
            let line = Line::dropped(mem::take(&mut self.dropped));
            self.push_line(&line);
        }
    }
}

impl<C: Context + ?Sized> Guest<C> {
    pub fn new(channel: Channel, library: &SignalLibrary<C>, frame: u64, now: Instant) -> Self {
        let outbox = Rc::new(RefCell::new(Outbox { frame, ..Outbox::default() }));
        let log = outbox.clone();
        Self {
            channel,
            library: library.clone(),
            probe: Probe::new(library),
            outbox,
            _observer: library.observe_lines(move |line| log.borrow_mut().log(line)),
            next_survey: now,
            next_pulse: now,
            catalogue: (None, String::new()),
        }
    }

    pub fn log(&self, line: &Line) {
        self.outbox.borrow_mut().log(line);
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
        self.channel.fetch()?;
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
            self.next_survey = now;
        }
        if self.channel.is_ready() {
            self.report(now);
        }
        Ok(())
    }

    /// Stops serving. The channel has yet to write the last messages.
    pub fn dismiss(self, reason: Option<String>) -> Channel {
        let mut outbox = self.outbox.borrow_mut();
        outbox.count_dropped();
        self.channel.close(&outbox.packet, &ToTool::Goodbye(reason));
        self.channel
    }

    fn report(&mut self, now: Instant) {
        self.outbox.borrow_mut().count_dropped();
        if now >= self.next_pulse {
            self.next_pulse = now + PULSE_INTERVAL;
            self.push(&ToTool::Pulse);
            self.report_catalogue();
        }
        if now >= self.next_survey {
            self.next_survey = now + SURVEY_INTERVAL;
            self.probe.updates().into_iter().for_each(|it| self.push(&ToTool::Update(it)));
        }
        let packet = &mut self.outbox.borrow_mut().packet;
        if !packet.is_empty() {
            self.channel.send_packet(packet);
        }
    }

    fn report_catalogue(&mut self) {
        let revision = Some(self.library.revision());
        if mem::replace(&mut self.catalogue.0, revision) != revision {
            let text = self.library.catalogue().to_ron();
            if text != self.catalogue.1 {
                self.catalogue.1.clone_from(&text);
                self.push(&ToTool::Catalogue(text));
            }
        }
    }

    fn push(&self, message: &ToTool<'_>) {
        self.outbox.borrow_mut().push(message);
    }
}
