//! One line of the log.

use std::{
    borrow::Cow,
    fmt::{self, Display, Write},
    panic::Location,
    rc::Rc,
    time::Duration,
};

use serde::{Deserialize, Serialize};

use crate::printable;

const VALUE_BYTES: usize = 120;

/// One thing that happened. It displays as one line that is safe to write to a terminal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// How far the library's clock had been advanced, if the game has taken that.
    pub time: Option<Duration>,
    /// How many dispatches enclose it.
    pub depth: usize,
    /// The signal, the action, or the listener that stayed silent.
    pub name: Rc<str>,
    /// The value as a file would write it, or the reason for a silence, cut short at 120 bytes. A
    /// type that is not a stored payload is shown by its `Debug`.
    pub value: String,
    /// What happened to it.
    pub event: Event,
}

impl Line {
    /// A line that tells of the log itself, or of the game as a whole.
    pub fn note(text: String) -> Self {
        Self { time: None, depth: 0, name: Rc::default(), value: text, event: Event::Note }
    }

    /// The line that stands for `count` others.
    pub fn dropped(count: u64) -> Self {
        let lines = if count == 1 { "line was" } else { "lines were" };
        let text = format!("{count} {lines} dropped: the game wrote faster than they were read");
        Self { event: Event::Dropped(count), ..Self::note(text) }
    }

    /// The line, indented under the dispatches that enclose it.
    pub fn indented(&self) -> String {
        const DEEPEST_INDENT: usize = 16;
        format!("{:1$}{self}", "", 2 * self.depth.min(DEEPEST_INDENT))
    }

    /// Its time as in `1.50 s`, or nothing if it has none.
    pub fn seconds(&self) -> String {
        self.time.map(|time| format!("{:.2} s", time.as_secs_f64())).unwrap_or_default()
    }

    /// The name and the value, as in `damage(25)`, or else the words that the line starts with.
    pub fn subject(&self) -> String {
        match (&self.event, self.value.as_str()) {
            (Event::Note | Event::Dropped(_), text) => text.into(),
            (Event::Silent, reason) => format!("{} stayed silent: {reason}", self.name),
            (_, "()") => format!("{}()", self.name),
            (_, value) => format!("{}({value})", self.name),
        }
    }
}

/// Makes `text` the start of `value`.
pub(crate) fn write_clipped(text: &mut String, value: impl Display) {
    text.clear();
    if write!(Clipped(text), "{value}").is_err() {
        text.push('…');
    }
}

/// Fails once full, which stops the formatting of a huge payload early.
struct Clipped<'a>(&'a mut String);

impl Write for Clipped<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let end = text.floor_char_boundary(VALUE_BYTES.saturating_sub(self.0.len()));
        self.0.push_str(&text[..end]);
        if end == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(format!("{} {}", self.subject(), self.event).trim_end()))
    }
}

/// What a [`Line`] tells of. It displays as the words that follow the [subject](Line::subject).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// A signal was dispatched.
    Dispatch(Cause),
    /// A listener came to one of its responses.
    Action {
        /// The listener's name.
        listener: Rc<str>,
        /// The response's position among the listener's, unless it comes from a saved state.
        response: Option<usize>,
        /// False if the game has no action that fits, so that it is skipped.
        was_called: bool,
    },
    /// A listener came to a response with a delay. An `Action` follows when that is over.
    Delayed {
        /// The listener's name.
        listener: Rc<str>,
        /// How long it waits.
        delay: Duration,
    },
    /// A listener heard its signal, and did not respond.
    Silent,
    /// This many lines are missing here.
    Dropped(u64),
    /// Something else that the reader should know, such as a reload.
    Note,
}

/// What led to a dispatch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    /// The emitter that sent it.
    pub emitter: Option<Rc<str>>,
    /// The listener whose response led to it.
    pub listener: Option<Rc<str>>,
    /// The signal in whose dispatch it is nested.
    pub during: Option<Rc<str>>,
    /// Whether a tool asked for it.
    pub is_requested: bool,
    /// The game's call, unless that was to a bare `Signal`.
    pub place: Option<Place>,
}

/// A place in the game's code. It displays as `src/main.rs:12`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    /// The file, as the compiler was given it.
    pub file: Cow<'static, str>,
    /// The line, from 1.
    pub line: u32,
}

impl Place {
    pub(crate) fn of(location: &'static Location<'static>) -> Self {
        Self { file: location.file().into(), line: location.line() }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dispatch(cause) => Display::fmt(cause, f),
            Self::Action { listener, was_called: true, .. } => write!(f, "called by {listener}"),
            Self::Action { listener, .. } => {
                write!(f, "skipped by {listener}: the game has no such action now")
            }
            Self::Delayed { listener, delay } => {
                write!(f, "will be called by {listener} in {} s", delay.as_secs_f32())
            }
            Self::Silent | Self::Dropped(_) | Self::Note => Ok(()),
        }
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.place, &self.listener) {
            (Some(place), Some(listener)) => write!(f, "from {place}, for listener {listener}")?,
            (Some(place), None) => write!(f, "from {place}")?,
            (None, Some(listener)) => write!(f, "from listener {listener}")?,
            (None, None) if self.is_requested => f.write_str("from a tool")?,
            (None, None) => f.write_str("from code")?,
        }
        if let Some(emitter) = &self.emitter {
            write!(f, ", through emitter {emitter}")?;
        }
        self.during.iter().try_for_each(|signal| write!(f, ", during {signal}"))
    }
}
