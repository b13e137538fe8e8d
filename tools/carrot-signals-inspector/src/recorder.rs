//! Keeps a bounded record of the game's log while the panels show.

use std::cell::{Ref, RefCell};
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::rc::Rc;

use carrot_signals::Subscription;
use carrot_signals_assets::probe::{Event, Filter, Line, Place};
use carrot_signals_assets::{Context, Kind, SignalLibrary};

use crate::index::{AssetId, Index};

const LOG_ENTRIES: usize = 1000;
/// Each signal also keeps its own, because a busy one flushes the log in a frame.
const HISTORY_ENTRIES: usize = 32;
/// More places than any game sends one signal from.
const SENDERS: usize = 256;
/// After this many lines without a frame, nobody is looking.
const UNSEEN_LINES: u32 = 100_000;
const HIGHLIGHT_SECONDS: f32 = 0.8;

#[derive(Default)]
pub(crate) struct Recorder {
    recording: Rc<RefCell<Recording>>,
}

impl Recorder {
    pub fn recording(&self) -> Ref<'_, Recording> {
        self.recording.borrow()
    }

    pub fn begin_frame<C: Context + ?Sized>(&self, library: &SignalLibrary<C>, frame: u64) {
        let mut recording = self.recording.borrow_mut();
        recording.frame = frame;
        recording.unseen = 0;
        if recording.observer.is_none() {
            let weak = Rc::downgrade(&self.recording);
            recording.observer = Some(library.observe(move |line| {
                let Some(recording) = weak.upgrade() else { return };
                let recording = &mut *recording.borrow_mut();
                recording.record(recording.frame, line);
                recording.unseen += 1;
                if recording.unseen >= UNSEEN_LINES {
                    recording.observer = None;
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
        let highlight = &mut self.recording.borrow_mut().highlight;
        let was_lit = !highlight.is_empty();
        highlight.retain(|_, highlight| {
            *highlight -= seconds / HIGHLIGHT_SECONDS;
            *highlight > 0.0
        });
        was_lit
    }

    pub fn set_filter(&self, words: &str) {
        let recording = &mut *self.recording.borrow_mut();
        let filter = Some(Filter::new(words)).filter(|it| *it != Filter::default());
        if filter.as_ref() != recording.filtered.as_ref().map(|(filter, _)| filter) {
            recording.filtered = filter.map(|filter| {
                let found = recording.log.iter().filter(|it| filter.accepts(&it.line));
                let found = found.cloned().collect();
                (filter, found)
            });
        }
    }

    pub fn set_paused(&self, is_paused: bool) {
        self.recording.borrow_mut().is_paused = is_paused;
    }

    pub fn clear(&self) {
        let mut recording = self.recording.borrow_mut();
        recording.log.clear();
        recording.filtered.iter_mut().for_each(|(_, log)| log.clear());
        recording.histories.clear();
    }

    pub fn forget_unloaded(&self, index: &Index) {
        let histories = &mut self.recording.borrow_mut().histories;
        if histories.len() > index.count(Kind::Signal) {
            histories.retain(|signal, _| index.payload_of(signal).is_some());
        }
    }
}

#[cfg(feature = "link")]
impl Recorder {
    pub fn record(&self, frame: u64, line: &Line) {
        self.recording.borrow_mut().record(frame, line);
    }

    /// Adds a line in the frame of the last.
    pub fn note(&self, text: String) {
        let frame = self.recording().log.back().map_or(0, |entry| entry.frame);
        self.record(frame, &Line::note(text));
    }

    /// Another run of the game counts its frames afresh, and may have other line numbers.
    pub fn begin_run(&self) {
        self.recording.borrow_mut().histories.clear();
        self.record(0, &Line::note("attached to the game".into()));
    }
}

/// Something in the wiring picture that can light up.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Fired {
    Asset(Kind, Rc<str>),
    /// Code, as the sender of this signal.
    Code(Rc<str>),
    Action {
        listener: Rc<str>,
        response: Option<usize>,
    },
}

impl Fired {
    pub fn of(id: &AssetId) -> Self {
        Self::Asset(id.kind, id.name.clone())
    }
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub frame: u64,
    pub line: Line,
    /// How many times in a row the log had this line. The frame and the time are the last one's.
    pub times: u64,
}

/// One signal's latest dispatches, and how many came from each place in the code.
#[derive(Default)]
pub(crate) struct History {
    pub entries: VecDeque<Entry>,
    pub senders: BTreeMap<Place, usize>,
}

#[derive(Default)]
pub(crate) struct Recording {
    pub log: VecDeque<Entry>,
    pub histories: HashMap<Rc<str>, History>,
    pub is_paused: bool,
    /// A log of its own, so that the lines which it hides do not flush the others.
    filtered: Option<(Filter, VecDeque<Entry>)>,
    highlight: HashMap<Fired, f32>,
    observer: Option<Subscription>,
    frame: u64,
    unseen: u32,
}

impl Recording {
    /// From 1 when it has just fired, down to 0.
    pub fn highlight(&self, fired: &Fired) -> f32 {
        self.highlight.get(fired).copied().unwrap_or(0.0)
    }

    pub fn shown_log(&self) -> &VecDeque<Entry> {
        self.filtered.as_ref().map_or(&self.log, |(_, log)| log)
    }

    fn record(&mut self, frame: u64, line: &Line) {
        self.light(line);
        if self.is_paused {
            return;
        }
        push_folded(&mut self.log, frame, line);
        if let Some((_, log)) = self.filtered.as_mut().filter(|(filter, _)| filter.accepts(line)) {
            push_folded(log, frame, line);
        }
        if let Event::Dispatch(cause) = &line.event {
            let history = self.histories.entry(line.name.clone()).or_default();
            push(&mut history.entries, HISTORY_ENTRIES, frame, line);
            if let Some(place) = cause.place.as_ref().filter(|_| history.senders.len() < SENDERS) {
                *history.senders.entry(place.clone()).or_default() += 1;
            }
        }
    }

    fn light(&mut self, line: &Line) {
        let name = line.name.clone();
        let fired = match &line.event {
            Event::Dispatch(cause) => [
                Fired::Asset(Kind::Signal, name.clone()),
                cause
                    .emitter
                    .clone()
                    .map_or(Fired::Code(name), |it| Fired::Asset(Kind::Emitter, it)),
            ],
            Event::Action { listener, response, .. } => [
                Fired::Asset(Kind::Listener, listener.clone()),
                Fired::Action { listener: listener.clone(), response: *response },
            ],
            _ => return,
        };
        self.highlight.extend(fired.map(|fired| (fired, 1.0)));
    }
}

fn push_folded(log: &mut VecDeque<Entry>, frame: u64, line: &Line) {
    let is_repeated = |Entry { line: last, .. }: &&mut Entry| {
        (last.depth, &last.name, &last.value, &last.event)
            == (line.depth, &line.name, &line.value, &line.event)
    };
    match log.back_mut().filter(is_repeated) {
        Some(last) => (last.frame, last.line.time, last.times) = (frame, line.time, last.times + 1),
        None => push(log, LOG_ENTRIES, frame, line),
    }
}

fn push(entries: &mut VecDeque<Entry>, limit: usize, frame: u64, line: &Line) {
    if entries.len() >= limit {
        entries.pop_front();
    }
    entries.push_back(Entry { frame, line: line.clone(), times: 1 });
}
