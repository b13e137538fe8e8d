//! What a tool asks, and what it is told.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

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
    /// Turn a listener's own switch.
    SetEnabled(AssetId, bool),
    /// Point a listener at the signal of this name.
    Retarget(AssetId, Rc<str>),
    /// Keep a group on while the tool is there, or stop doing so.
    HoldGroup(Rc<str>, bool),
    /// Start or stop the wiring.
    SetPlaying(bool),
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
    /// The groups that this tool keeps on.
    pub held_groups: Vec<Rc<str>>,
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
    pub place: String,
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
    /// How many would respond now.
    pub connected: usize,
}
