//! The causal log: each trace as a line that outlives the dispatch.

use std::{
    cell::{Cell, RefCell},
    fmt::{self, Debug, Display, Write},
    rc::Rc,
};

use carrot_signals::Subscription;
use serde::{Deserialize, Serialize};

use crate::{SignalLibrary, Trace, printable};

const VALUE_BYTES: usize = 120;

/// One thing that happened. It displays as one line that is safe to write to a terminal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// How many dispatches enclose it.
    pub depth: usize,
    /// The signal, or the action.
    pub name: Rc<str>,
    /// The payload's `Debug` text, cut short at 120 bytes.
    pub value: String,
    /// What happened to it.
    pub event: Event,
}

impl Line {
    /// A line that tells of the log itself, or of the game as a whole.
    pub fn note(text: String) -> Self {
        Self { depth: 0, name: Rc::default(), value: text, event: Event::Note }
    }

    /// The line that stands for `count` others.
    pub fn dropped(count: u64) -> Self {
        let lines = if count == 1 { "line was" } else { "lines were" };
        let text = format!("{count} {lines} dropped: the game wrote faster than they were read");
        Self { event: Event::Dropped(count), ..Self::note(text) }
    }

    /// The name and the value, as in `damage(25)`, or the text of a note.
    pub fn subject(&self) -> String {
        match (&self.event, self.value.as_str()) {
            (Event::Note | Event::Dropped(_), text) => text.into(),
            (_, "()") => format!("{}()", self.name),
            (_, value) => format!("{}({value})", self.name),
        }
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
        /// False if the game has no action that fits, as in a dry run.
        was_called: bool,
    },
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
}

impl Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dispatch(cause) => Display::fmt(cause, f),
            Self::Action { listener, was_called: true } => write!(f, "called by {listener}"),
            Self::Action { listener, .. } => write!(f, "would be called by {listener}"),
            Self::Dropped(_) | Self::Note => Ok(()),
        }
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.listener {
            Some(listener) => write!(f, "from listener {listener}")?,
            None if self.is_requested => f.write_str("from a tool")?,
            None => f.write_str("from code")?,
        }
        if let Some(emitter) = &self.emitter {
            write!(f, ", through emitter {emitter}")?;
        }
        self.during.iter().try_for_each(|signal| write!(f, ", during {signal}"))
    }
}

/// Which dispatch a tool asked for. Per thread, since every tool's log must agree on it.
#[derive(Clone, Copy, PartialEq)]
enum Requested {
    None,
    Next,
    Id(u64),
}

thread_local!(static REQUESTED: Cell<Requested> = const { Cell::new(Requested::None) });

/// Marks the first dispatch in `body`, which must not unwind, as a tool's.
pub(super) fn as_requested<R>(body: impl FnOnce() -> R) -> R {
    REQUESTED.set(Requested::Next);
    let result = body();
    REQUESTED.set(Requested::None);
    result
}

fn is_requested(id: u64) -> bool {
    if REQUESTED.get() == Requested::Next {
        REQUESTED.set(Requested::Id(id));
    }
    REQUESTED.get() == Requested::Id(id)
}

impl<C> SignalLibrary<C> {
    /// [`observe`](Self::observe), with each trace as a line of a log.
    pub fn observe_lines(&self, observer: impl FnMut(&Line) + 'static) -> Subscription {
        let state = RefCell::new((Narrator::default(), observer));
        self.observe(move |trace| {
            // Busy only if the observer, or a payload's `Debug`, dispatches a signal.
            if let Ok((narrator, observer)) = state.try_borrow_mut().as_deref_mut() {
                narrator.tell(trace, observer);
            }
        })
    }
}

#[derive(Default)]
struct Narrator {
    /// The latest dispatch and those that enclose it, outermost first.
    stack: Vec<(u64, Rc<str>)>,
    /// Lent to each line in turn, so that none allocates.
    text: String,
}

impl Narrator {
    fn tell(&mut self, trace: &Trace<'_>, observer: &mut impl FnMut(&Line)) {
        let line = match *trace {
            Trace::Dispatch { id, parent, signal, value, emitter, listener, .. } => {
                self.unwind_to(parent);
                let cause = Cause {
                    emitter: emitter.cloned(),
                    listener: listener.cloned(),
                    during: self.stack.last().map(|(_, signal)| signal.clone()),
                    is_requested: is_requested(id),
                };
                let line = self.line(signal, value, Event::Dispatch(cause));
                self.stack.push((id, signal.clone()));
                line
            }
            Trace::Action { dispatch, listener, action, value, called, .. } => {
                self.unwind_to(dispatch);
                let event = Event::Action { listener: listener.clone(), was_called: called };
                self.line(action, value, event)
            }
            _ => return,
        };
        observer(&line);
        self.text = line.value;
    }

    fn unwind_to(&mut self, dispatch: Option<u64>) {
        let position = self.stack.iter().rposition(|(id, _)| Some(*id) == dispatch);
        self.stack.truncate(position.map_or(0, |position| position + 1));
    }

    fn line(&mut self, name: &Rc<str>, value: &dyn Debug, event: Event) -> Line {
        let mut text = std::mem::take(&mut self.text);
        text.clear();
        write_clipped(&mut text, value);
        Line { depth: self.stack.len(), name: name.clone(), value: text, event }
    }
}

fn write_clipped(text: &mut String, value: &dyn Debug) {
    if write!(Clipped(text), "{value:?}").is_err() {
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
