//! What a tool asks, and what it is told.

use std::{rc::Rc, time::Duration};

use serde::{Deserialize, Serialize};

use super::Place;
use crate::{Diagnostic, Kind};

/// Names one asset.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AssetId {
    /// Its kind.
    pub kind: Kind,
    /// Its name.
    pub name: Rc<str>,
    /// The signal of a listener or emitter made in code, whose name is only a label. Those that
    /// share both, as a crowd of enemies would, count as one asset.
    pub coded_on: Option<Rc<str>>,
}

impl AssetId {
    /// A signal, or a listener or emitter from the files.
    pub fn new(kind: Kind, name: impl Into<Rc<str>>) -> Self {
        Self { kind, name: name.into(), coded_on: None }
    }

    /// The asset that a problem is about.
    pub fn blamed_by(problem: &Diagnostic) -> Option<Self> {
        problem.subject.as_ref().map(|subject| Self::new(subject.kind, &*subject.name))
    }
}

/// Something that a tool wants of the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Report on this signal from now on, or on none.
    Watch(Option<Watch>),
    /// Dispatch a signal.
    Dispatch {
        /// Its name.
        signal: Rc<str>,
        /// The payload as RON, or blank for none.
        value: String,
    },
    /// Fire an emitter: the oldest, if several share the id.
    Emit(AssetId),
    /// Turn the switch of the listener that the files give this name.
    SetEnabled(Rc<str>, bool),
    /// Switch a group, until the game next does.
    SetGroupEnabled(Rc<str>, bool),
    /// Suspend the wiring, or let it run. A tool's suspension ends when that tool goes.
    SetPlaying(bool),
    /// Put values, switches, spent listeners, cooldowns and delays back as the files have them.
    Reset,
}

/// The signal that a tool is looking at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    /// Its name.
    pub signal: Rc<str>,
    /// RON that the tool may dispatch, for [`SignalStatus::refusal`] to judge.
    pub test_value: String,
}

/// A part of the game's state that has changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Update {
    /// Every asset that the files do not declare.
    Coded(Vec<CodedAsset>),
    /// The library's switches, and the watched signal.
    Status(Status),
    /// The listeners that are on the watched signal, or that their file puts there.
    Listeners(Vec<ListenerStatus>),
    /// Each signal that remembers, sorted by name, with its value as the log shows it.
    Values(Vec<(Rc<str>, String)>),
}

/// An asset that the game has and the files do not declare.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CodedAsset {
    /// Which it is.
    pub id: AssetId,
    /// A signal's payload, or the signal of a listener or emitter.
    pub target: Rc<str>,
    /// A signal's description.
    pub description: Option<Rc<str>>,
    /// Whether it is a signal that the game expects from the files.
    pub is_missing: bool,
}

/// How the library stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// Whether the wiring runs.
    pub is_playing: bool,
    /// Whether the last files that it was given had errors, so that it runs older ones.
    pub has_refused_files: bool,
    /// Each group, sorted by name, with whether it is on.
    pub groups: Vec<(Rc<str>, bool)>,
    /// The watched signal, if the game has it.
    pub signal: Option<SignalStatus>,
}

/// How a signal stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SignalStatus {
    /// Its name.
    pub name: Rc<str>,
    /// Its payload's name.
    pub payload: Rc<str>,
    /// How many connected listeners and code subscribers it has.
    pub listener_count: usize,
    /// Its code subscribers, sorted by place.
    pub subscribers: Vec<Subscribers>,
    /// Why [`Watch::test_value`] is not a value of its payload.
    pub refusal: Option<String>,
}

/// The handlers that one place in the code added to a signal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subscribers {
    /// The file and line.
    pub place: Place,
    /// How many there are.
    pub count: usize,
    /// How many of them are blocked.
    pub blocked: usize,
}

/// How the listeners with one id stand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListenerStatus {
    /// Which they are.
    pub id: AssetId,
    /// The signal that they listen to now.
    pub signal: Rc<str>,
    /// The group that must be on for them to respond.
    pub group: Option<Rc<str>>,
    /// The actions of the oldest, in order.
    pub actions: Vec<Rc<str>>,
    /// Whether any has its own switch on.
    pub is_enabled: bool,
    /// How many there are: one, unless they are made in code.
    pub count: usize,
    /// How many hear their signal.
    pub connected: usize,
    /// Whether the oldest has `once` and has responded.
    pub is_spent: bool,
    /// Whether the oldest is blocked by a guard, or suspended.
    pub is_blocked: bool,
    /// How much of the oldest's cooldown is left.
    pub cooldown_left: Duration,
    /// How many of the oldest's responses are waiting out a delay.
    pub pending_delays: usize,
}
