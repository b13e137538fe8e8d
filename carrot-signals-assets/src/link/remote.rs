//! A tool's end of the link.

use std::{
    fmt,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use super::{
    LinkError, Peer,
    address::Address,
    channel::Channel,
    protocol::{ToGame, ToTool},
};
use crate::{
    Catalogue,
    probe::{Line, Request, Update, Watch},
};

const RETRY_INTERVAL: Duration = Duration::from_millis(100);
/// So that a poll returns even if the game writes faster than the tool reads.
const MESSAGES_PER_POLL: usize = 100_000;
/// Several of the game's pulses.
const LONGEST_SILENCE: Duration = Duration::from_secs(2);
/// How long a remote that is dropped waits for its goodbye to be written.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// Something that a [`Remote`] has learnt.
#[derive(Debug)]
pub enum News<'a> {
    /// A game has been found. Updates follow that tell all of its state.
    Attached,
    /// The game has stopped answering, has gone, or cannot be found.
    Problem(&'a LinkError),
    /// A game that had stopped answering is back.
    Resumed,
    /// A line of the log, and how many times the game had polled by then.
    Line(u64, &'a Line),
    /// A change in the game's state.
    Update(Update),
    /// What the game now offers to its files, without the shapes of its types.
    Catalogue(&'a Catalogue),
    /// How the oldest request that had no answer went.
    Answer(Result<(), String>),
}

/// Follows whichever game has [linked](crate::SignalLibrary::link) a folder, across its restarts.
///
/// ```no_run
/// use carrot_signals_assets::link::{News, Remote};
///
/// let mut remote = Remote::new("assets/signals")?;
/// loop {
///     remote.poll(|news| {
///         if let News::Line(_, line) = news {
///             println!("{line}");
///         }
///     });
///     remote.wait();
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Remote {
    address: Address,
    channel: Option<Channel>,
    /// Whether the game has spoken on `channel`.
    is_attached: bool,
    problem: Option<LinkError>,
    /// When the game was found or last spoke, if there is one.
    last_heard: Option<Instant>,
    next_try: Instant,
    watch: Option<Watch>,
}

impl Remote {
    /// A remote that starts to look for the game when it is polled.
    ///
    /// # Errors
    /// If the folder is missing.
    pub fn new(folder: impl AsRef<Path>) -> Result<Self, LinkError> {
        Address::of(folder.as_ref()).map(Self::at)
    }

    pub(super) fn at(address: Address) -> Self {
        Self {
            address,
            channel: None,
            is_attached: false,
            problem: None,
            last_heard: None,
            next_try: Instant::now(),
            watch: None,
        }
    }

    /// Whether it has a game, even one that has stopped answering for now.
    pub fn is_attached(&self) -> bool {
        self.is_attached
    }

    /// Why no game is answering, once that is known.
    pub fn problem(&self) -> Option<&LinkError> {
        self.problem.as_ref()
    }

    /// Looks for the game if need be, and passes on what has happened since the last call.
    pub fn poll(&mut self, mut hear: impl FnMut(News<'_>)) {
        let problem = match self.listen(&mut hear) {
            Ok(()) if self.last_heard.is_none_or(|it| it.elapsed() < LONGEST_SILENCE) => return,
            Ok(()) => LinkError::Stalled(Peer::Game),
            Err(problem) => {
                (self.channel, self.is_attached, self.last_heard) = (None, false, None);
                self.next_try = Instant::now() + RETRY_INTERVAL;
                problem
            }
        };
        if self.problem.as_ref().is_none_or(|known| known.to_string() != problem.to_string()) {
            hear(News::Problem(self.problem.insert(problem)));
        }
    }

    /// Sleeps until there may be news, for a tool that has no frames.
    pub fn wait(&mut self) {
        match &mut self.channel {
            Some(channel) => channel.wait_for_message(RETRY_INTERVAL),
            None => thread::sleep(self.next_try.saturating_duration_since(Instant::now())),
        }
    }

    /// [`Request::Watch`], for this game and for those that follow it.
    pub fn watch(&mut self, watch: Option<Watch>) {
        self.watch = watch;
        if let Some(channel) = &self.channel {
            let send = |watch| channel.send(&ToGame::Request(Request::Watch(watch)));
            // A test value that is too large is refused when it is dispatched.
            _ = send(self.watch.clone()).or_else(|_| send(None));
        }
    }

    /// Asks the game, whose [answer](News::Answer) follows its next poll.
    ///
    /// # Errors
    /// If no game is answering, or the request is over 1 MiB.
    pub fn request(&mut self, request: Request) -> Result<(), LinkError> {
        match (&self.channel, &self.problem) {
            (Some(channel), None) if self.is_attached => channel.send(&ToGame::Request(request)),
            _ if self.last_heard.is_some() => Err(LinkError::Stalled(Peer::Game)),
            _ => Err(LinkError::NoGame(self.address.folder.clone())),
        }
    }

    fn listen(&mut self, hear: &mut impl FnMut(News<'_>)) -> Result<(), LinkError> {
        if self.channel.is_none() && Instant::now() >= self.next_try {
            self.next_try = Instant::now() + RETRY_INTERVAL;
            self.last_heard.get_or_insert_with(Instant::now);
            let opened = match self.address.connect() {
                // A pipe lets one tool in at each poll, so this is only silence.
                Err(LinkError::Stalled(_)) => return Ok(()),
                stream => Channel::open(stream?, Peer::Game),
            };
            self.channel = Some(opened.map_err(|error| self.address.failure(error))?);
            let watch = self.watch.take();
            self.watch(watch);
        }
        let Some(channel) = &mut self.channel else { return Ok(()) };
        for _ in 0..MESSAGES_PER_POLL {
            let Some(message) = channel.next::<ToTool>()? else { break };
            if let ToTool::Goodbye(reason) = message {
                return Err(reason.map_or(LinkError::Closed(Peer::Game), LinkError::SentAway));
            }
            match (self.is_attached, self.problem.take()) {
                (false, _) => hear(News::Attached),
                (true, Some(_)) => hear(News::Resumed),
                (true, None) => {}
            }
            (self.is_attached, self.last_heard) = (true, Some(Instant::now()));
            match message {
                ToTool::Pulse | ToTool::Goodbye(_) => {}
                ToTool::Line(frame, line) => hear(News::Line(frame, &line)),
                ToTool::Update(update) => hear(News::Update(update)),
                ToTool::Answer(answer) => hear(News::Answer(answer)),
                ToTool::Catalogue(text) => {
                    let catalogue =
                        Catalogue::from_ron(&text).or(Err(LinkError::Garbled(Peer::Game)));
                    hear(News::Catalogue(&catalogue?));
                }
            }
        }
        Ok(())
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        if let Some(channel) = self.channel.take() {
            channel.close(&ToGame::Goodbye, LAST_WORDS);
        }
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remote")
            .field("folder", &self.address.folder)
            .field("is_attached", &self.is_attached)
            .finish_non_exhaustive()
    }
}
