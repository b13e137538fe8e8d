//! Watches the library while the panels show, and keeps a bounded record of what it saw.

use std::cell::{Ref, RefCell};
use std::collections::{HashMap, VecDeque};
use std::fmt::{self, Debug, Display, Write};
use std::rc::Rc;

use carrot_signals::Subscription;
use carrot_signals_assets::{Kind, SignalLibrary, Trace};

use crate::index::AssetId;

const LOG_ENTRIES: usize = 1000;
/// Each signal also keeps its own, because a busy one flushes the log in a frame.
const HISTORY_ENTRIES: usize = 32;
const VALUE_BYTES: usize = 120;
/// After this many traces without a frame, nobody is looking.
const UNSEEN_TRACES: u32 = 100_000;
const GLOW_SECONDS: f32 = 0.8;

#[derive(Default)]
pub(crate) struct Recorder {
    recording: Rc<RefCell<Recording>>,
}

impl Recorder {
    pub fn recording(&self) -> Ref<'_, Recording> {
        self.recording.borrow()
    }

    pub fn begin_frame<C>(&self, library: &SignalLibrary<C>, frame: u64) {
        let mut recording = self.recording.borrow_mut();
        recording.frame = frame;
        recording.unseen = 0;
        if recording.observer.is_none() {
            let weak = Rc::downgrade(&self.recording);
            recording.observer = Some(library.observe(move |trace| {
                let Some(recording) = weak.upgrade() else { return };
                // Busy only if a payload's `Debug` dispatches a signal.
                if let Ok(mut recording) = recording.try_borrow_mut() {
                    recording.record(trace);
                }
            }));
        }
    }

    /// Whatever fires from now on is first seen in the next frame.
    pub fn end_frame(&self) {
        self.recording.borrow_mut().frame += 1;
    }

    pub fn stop(&self) {
        self.recording.borrow_mut().observer = None;
    }

    /// Returns whether anything was lit.
    pub fn fade(&self, seconds: f32) -> bool {
        let glow = &mut self.recording.borrow_mut().glow;
        let was_lit = !glow.is_empty();
        glow.retain(|_, glow| {
            *glow -= seconds / GLOW_SECONDS;
            *glow > 0.0
        });
        was_lit
    }

    pub fn claim_next_dispatch(&self, is_ours: bool) {
        self.recording.borrow_mut().next_is_ours = is_ours;
    }

    pub fn set_paused(&self, is_paused: bool) {
        self.recording.borrow_mut().is_paused = is_paused;
    }

    pub fn clear(&self) {
        let mut recording = self.recording.borrow_mut();
        recording.log.clear();
        recording.histories.clear();
    }

    pub fn forget_unloaded<C>(&self, library: &SignalLibrary<C>, signal_count: usize) {
        let histories = &mut self.recording.borrow_mut().histories;
        if histories.len() > signal_count {
            histories.retain(|signal, _| library.any_signal(signal).is_some());
        }
    }
}

/// Something in the wiring picture that can light up.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Lamp {
    Asset(Kind, Rc<str>),
    /// Code, as the sender of this signal.
    Code(Rc<str>),
    Action {
        listener: Rc<str>,
        action: Rc<str>,
    },
}

impl Lamp {
    pub fn of(id: &AssetId) -> Self {
        Self::Asset(id.kind, id.name.clone())
    }
}

pub(crate) struct Entry {
    pub frame: u64,
    /// How many dispatches enclose it.
    pub depth: usize,
    /// The signal, or the action.
    pub name: Rc<str>,
    pub value: String,
    pub event: Event,
}

#[derive(Clone)]
pub(crate) enum Event {
    Dispatch(Cause),
    Action { listener: Rc<str>, was_called: bool },
}

#[derive(Clone)]
pub(crate) struct Cause {
    emitter: Option<Rc<str>>,
    listener: Option<Rc<str>>,
    during: Option<Rc<str>>,
    is_inspector: bool,
}

impl Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self {
            Self::Action { listener, was_called: true } => {
                return write!(f, "called by {listener}");
            }
            Self::Action { listener, .. } => return write!(f, "would be called by {listener}"),
            Self::Dispatch(cause) => cause,
        };
        match &cause.listener {
            Some(listener) => write!(f, "from listener {listener}")?,
            None if cause.is_inspector => f.write_str("from the inspector")?,
            None => f.write_str("from code")?,
        }
        if let Some(emitter) = &cause.emitter {
            write!(f, ", through emitter {emitter}")?;
        }
        cause.during.iter().try_for_each(|signal| write!(f, ", during {signal}"))
    }
}

#[derive(Default)]
pub(crate) struct Recording {
    pub log: VecDeque<Entry>,
    pub histories: HashMap<Rc<str>, VecDeque<Entry>>,
    pub is_paused: bool,
    glow: HashMap<Lamp, f32>,
    observer: Option<Subscription>,
    /// The latest dispatch and those that enclose it, outermost first.
    stack: Vec<(u64, Rc<str>)>,
    frame: u64,
    unseen: u32,
    next_is_ours: bool,
}

impl Recording {
    /// From 1 when it has just fired, down to 0.
    pub fn glow(&self, lamp: &Lamp) -> f32 {
        self.glow.get(lamp).copied().unwrap_or(0.0)
    }

    fn record(&mut self, trace: &Trace<'_>) {
        self.unseen += 1;
        if self.unseen >= UNSEEN_TRACES {
            self.observer = None;
        }
        match *trace {
            Trace::Dispatch { id, parent, signal, value, emitter, listener } => {
                self.unwind_to(parent);
                let cause = Cause {
                    emitter: emitter.cloned(),
                    listener: listener.cloned(),
                    during: self.stack.last().map(|(_, signal)| signal.clone()),
                    is_inspector: std::mem::take(&mut self.next_is_ours),
                };
                self.light(Lamp::Asset(Kind::Signal, signal.clone()));
                self.light(match emitter {
                    Some(emitter) => Lamp::Asset(Kind::Emitter, emitter.clone()),
                    None => Lamp::Code(signal.clone()),
                });
                self.write(signal, value, Event::Dispatch(cause));
                self.stack.push((id, signal.clone()));
            }
            Trace::Action { dispatch, listener, action, value, called } => {
                self.unwind_to(dispatch);
                self.light(Lamp::Asset(Kind::Listener, listener.clone()));
                self.light(Lamp::Action { listener: listener.clone(), action: action.clone() });
                let event = Event::Action { listener: listener.clone(), was_called: called };
                self.write(action, value, event);
            }
        }
    }

    fn unwind_to(&mut self, dispatch: Option<u64>) {
        let position = self.stack.iter().rposition(|(id, _)| Some(*id) == dispatch);
        self.stack.truncate(position.map_or(0, |position| position + 1));
    }

    fn light(&mut self, lamp: Lamp) {
        self.glow.insert(lamp, 1.0);
    }

    fn write(&mut self, name: &Rc<str>, value: &dyn Debug, event: Event) {
        if self.is_paused {
            return;
        }
        let mut text = make_room(&mut self.log, LOG_ENTRIES);
        if write!(Clipped(&mut text), "{value:?}").is_err() {
            text.push('…');
        }
        let (frame, depth) = (self.frame, self.stack.len());
        let entry = Entry { frame, depth, name: name.clone(), value: text, event };
        if let Event::Dispatch(_) = entry.event {
            let history = self.histories.entry(name.clone()).or_default();
            let value = make_room(history, HISTORY_ENTRIES) + &entry.value;
            let event = entry.event.clone();
            history.push_back(Entry { frame, depth: 0, name: name.clone(), value, event });
        }
        self.log.push_back(entry);
    }
}

/// Returns an empty string, that of the oldest entry if one had to go.
fn make_room(entries: &mut VecDeque<Entry>, limit: usize) -> String {
    let oldest = if entries.len() >= limit { entries.pop_front() } else { None };
    let mut text = oldest.map(|entry| entry.value).unwrap_or_default();
    text.clear();
    text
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
