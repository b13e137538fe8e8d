//! Turning traces into lines.

use std::{
    cell::{Cell, RefCell},
    fmt::{self, Write},
    rc::Rc,
};

use callback_core::Context;
use carrot_signals::Subscription;

use super::{Cause, Event, Line, Place};
use crate::{SignalLibrary, Trace};

const VALUE_BYTES: usize = 120;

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

impl<C: Context + ?Sized> SignalLibrary<C> {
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
            Trace::Dispatch { id, parent, signal, value, emitter, listener, location, .. } => {
                self.unwind_to(parent);
                let is_requested = is_requested(id);
                let cause = Cause {
                    emitter: emitter.cloned(),
                    listener: listener.cloned(),
                    during: self.stack.last().map(|(_, signal)| signal.clone()),
                    is_requested,
                    place: location.filter(|_| !is_requested).map(Place::of),
                };
                let line = self.line(signal, format_args!("{value:?}"), Event::Dispatch(cause));
                self.stack.push((id, signal.clone()));
                line
            }
            Trace::Action { dispatch, listener, action, value, called, .. } => {
                self.unwind_to(dispatch);
                let event = Event::Action { listener: listener.clone(), was_called: called };
                self.line(action, format_args!("{value:?}"), event)
            }
            Trace::Delayed { dispatch, listener, action, delay } => {
                self.unwind_to(dispatch);
                let event = Event::Delayed { listener: listener.clone(), delay };
                self.line(action, format_args!(""), event)
            }
            Trace::Silent { dispatch, listener, reason } => {
                self.unwind_to(dispatch);
                self.line(listener, format_args!("{reason}"), Event::Silent)
            }
        };
        observer(&line);
        self.text = line.value;
    }

    fn unwind_to(&mut self, dispatch: Option<u64>) {
        let position = self.stack.iter().rposition(|(id, _)| Some(*id) == dispatch);
        self.stack.truncate(position.map_or(0, |position| position + 1));
    }

    fn line(&mut self, name: &Rc<str>, value: fmt::Arguments<'_>, event: Event) -> Line {
        let mut text = std::mem::take(&mut self.text);
        text.clear();
        write_clipped(&mut text, value);
        Line { depth: self.stack.len(), name: name.clone(), value: text, event }
    }
}

pub(super) fn write_clipped(text: &mut String, value: fmt::Arguments<'_>) {
    if Clipped(text).write_fmt(value).is_err() {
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
