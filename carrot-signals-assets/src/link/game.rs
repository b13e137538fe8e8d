//! The game's end of the link.

use std::{
    fmt,
    io::{self, Write},
    mem,
    path::Path,
    time::{Duration, Instant},
};

use callback_core::NoContext;

use super::{
    LinkError, Peer,
    address::Address,
    channel::Channel,
    protocol::ToTool,
    system::{self, Listener},
    tool::Tool,
};
use crate::{Context, Report, SignalLibrary, Watcher, log::Line};

pub(super) const MAX_TOOLS: usize = 8;
/// Looking for a new tool is a system call, which would be most of an idle poll.
const ACCEPT_INTERVAL: Duration = Duration::from_millis(100);
/// How long a link that is dropped waits for its last lines to be written to a tool.
const LAST_WORDS: Duration = Duration::from_millis(100);

/// Lets `carrot edit`, `carrot trace` and `carrot send` attach to a library, and reloads the library
/// when its folder changes. Made by [`SignalLibrary::link`].
#[must_use = "no tool can attach unless the link is polled"]
pub struct Link<C: Context + ?Sized + 'static = ()> {
    library: SignalLibrary<C>,
    watcher: Watcher<C>,
    address: Address,
    listener: Listener,
    next_accept: Instant,
    tools: Vec<Tool<C>>,
    frame: u64,
    last_problem: Option<LinkError>,
}

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// Opens a local socket through which this user's tools find the game by `folder`. It also does
    /// the work of [`watch`](Self::watch), so that the edits they save take effect.
    ///
    /// The [`link`](crate::link) module has an example.
    ///
    /// # Errors
    /// If the folder is missing, another running game has linked it, or the system refuses.
    pub fn link(&self, folder: impl AsRef<Path>) -> Result<Link<C>, LinkError> {
        Link::open(self, Address::of(folder.as_ref())?)
    }
}

impl<C: Context + ?Sized> Link<C> {
    pub(super) fn open(library: &SignalLibrary<C>, address: Address) -> Result<Self, LinkError> {
        Ok(Self {
            library: library.clone(),
            listener: address.listen()?,
            watcher: library.watch(&address.folder)?,
            address,
            next_accept: Instant::now(),
            tools: Vec::new(),
            frame: 0,
            last_problem: None,
        })
    }

    /// Serves the attached tools, and returns what [`Watcher::poll`] would. Call it once a frame.
    pub fn poll(&mut self) -> Option<Result<Report, Report>>
    where
        (): NoContext<C>,
    {
        self.poll_with(&mut <()>::nothing())
    }

    /// [`poll`](Self::poll), lending `context` to whatever a tool dispatches. If a handler panics
    /// in such a dispatch, the tool is told and the game carries on.
    pub fn poll_with(&mut self, context: &mut C::Of<'_>) -> Option<Result<Report, Report>> {
        self.frame += 1;
        let reloaded = self.watcher.poll();
        if let Some(outcome) = &reloaded {
            let line = Line::note(describe(outcome));
            self.tools.iter().for_each(|tool| tool.log(&line));
        }
        let now = Instant::now();
        if now >= self.next_accept {
            self.next_accept = now + ACCEPT_INTERVAL;
            self.accept();
        }
        self.serve(now, context);
        reloaded
    }

    /// How many tools are attached.
    pub fn tool_count(&self) -> usize {
        self.tools.len()
    }

    /// The last thing that went wrong with a tool. The first of a run of like problems goes to stderr.
    pub fn last_problem(&self) -> Option<&LinkError> {
        self.last_problem.as_ref()
    }

    fn accept(&mut self) {
        for _ in 0..MAX_TOOLS {
            let Ok(stream) = system::accept(&self.listener) else { return };
            match Channel::open(stream, Peer::Tool) {
                Ok(channel) if self.tools.len() < MAX_TOOLS => {
                    self.tools.push(Tool::new(channel, &self.library));
                }
                Ok(channel) => {
                    let goodbye: ToTool =
                        ToTool::Goodbye(Some(LinkError::TooManyTools.to_string()));
                    channel.close(&goodbye, Duration::ZERO);
                    self.complain(LinkError::TooManyTools);
                }
                Err(error) => self.complain(self.address.failure(error)),
            }
        }
    }

    fn serve(&mut self, now: Instant, context: &mut C::Of<'_>) {
        let mut position = 0;
        while let Some(tool) = self.tools.get_mut(position) {
            match tool.serve(self.frame, now, context) {
                Ok(()) => {
                    position += 1;
                    if tool.is_behind() {
                        self.complain(LinkError::Stalled(Peer::Tool));
                    }
                }
                Err(LinkError::Closed(_)) => drop(self.tools.remove(position)),
                // Such as a second game, looking to see whether this one is running.
                Err(LinkError::Lost(_)) if !tool.has_spoken() => drop(self.tools.remove(position)),
                Err(problem) => {
                    self.tools.remove(position).dismiss(Some(problem.to_string()), Duration::ZERO);
                    self.complain(problem);
                }
            }
        }
    }

    /// Once, however often a tool repeats itself.
    fn complain(&mut self, problem: LinkError) {
        if self.last_problem.as_ref().map(mem::discriminant) != Some(mem::discriminant(&problem)) {
            _ = writeln!(io::stderr(), "carrot link: {problem}");
        }
        self.last_problem = Some(problem);
    }
}

fn describe(reloaded: &Result<Report, Report>) -> String {
    match reloaded.as_ref().err().and_then(|report| report.errors().next()) {
        None => "the game reloaded its files".into(),
        Some(error) => {
            let place = error.location.as_ref().map(|at| format!("{at}: ")).unwrap_or_default();
            format!("the game kept its last good wiring: {place}{}", error.message)
        }
    }
}

impl<C: Context + ?Sized> Drop for Link<C> {
    fn drop(&mut self) {
        self.tools.drain(..).for_each(|tool| tool.dismiss(None, LAST_WORDS));
    }
}

impl<C: Context + ?Sized> fmt::Debug for Link<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Link")
            .field("folder", &self.address.folder)
            .field("tool_count", &self.tool_count())
            .finish_non_exhaustive()
    }
}
