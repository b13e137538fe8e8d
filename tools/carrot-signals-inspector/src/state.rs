//! What the panels remember between frames. None of it is ever saved.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use carrot_signals_assets::{Conflict, Documents, Error, Kind, Severity, Side};

use crate::index::{AssetId, Source};
use crate::panels::LogPane;
use crate::value::Value;

pub(crate) struct State {
    pub selection: Option<AssetId>,
    /// Set until the list has scrolled to a new selection.
    pub reveals_selection: bool,
    pub listed_kind: Kind,
    pub filter: ListFilter,
    /// Whether the search field has the focus.
    pub is_searching: bool,
    /// The field that is to take the focus when it is next drawn.
    pub focus: Option<Focus>,
    /// The signal whose picture leaves nothing out.
    pub expanded: Option<Rc<str>>,
    pub new_asset: Option<NewAsset>,
    pub typing: Option<Typing>,
    /// By signal and payload, so that a retyped signal starts afresh.
    pub test_values: HashMap<(Rc<str>, Rc<str>), Value>,
    pub picker_search: String,
    pub picker_shows_all: bool,
    pub log: LogPane,
    /// Whether shortcuts are ours: Ctrl+S may well mean something else to the game.
    pub has_keyboard: bool,
    pub notice: Option<(Severity, String)>,
    pub question: Option<Question>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            selection: None,
            reveals_selection: false,
            listed_kind: Kind::Signal,
            filter: ListFilter::default(),
            is_searching: false,
            focus: None,
            expanded: None,
            new_asset: None,
            typing: None,
            test_values: HashMap::new(),
            picker_search: String::new(),
            picker_shows_all: false,
            log: LogPane::default(),
            has_keyboard: false,
            notice: None,
            question: None,
        }
    }
}

impl State {
    pub fn select(&mut self, selection: Option<AssetId>) {
        self.abandon_typing();
        self.listed_kind = selection.as_ref().map_or(self.listed_kind, |id| id.kind);
        self.reveals_selection = true;
        self.log.is_expanded = false;
        self.selection = selection;
        self.new_asset = None;
    }

    /// Drops text that the files refused, and says so.
    pub fn abandon_typing(&mut self) {
        if let Some(Typing { refusal: Some(refusal), .. }) = self.typing.take() {
            self.fail(format!("Not applied: {refusal}"));
        }
    }

    /// The old name keeps its own, for an undo.
    pub fn copy_test_values(&mut self, from: &str, to: &Rc<str>) {
        let values = self.test_values.iter().filter(|((signal, _), _)| **signal == *from);
        let copies = values.map(|((_, payload), it)| ((to.clone(), payload.clone()), it.clone()));
        self.test_values.extend(copies.collect::<Vec<_>>());
    }

    pub fn is_asking_to_rename(&self) -> bool {
        matches!(self.question, Some(Question::Rename { .. }))
    }

    pub fn fail(&mut self, message: impl ToString) {
        self.notice = Some((Severity::Error, message.to_string()));
    }
}

/// Which assets the list shows.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct ListFilter {
    pub search: String,
    pub folded: HashSet<Source>,
}

impl ListFilter {
    /// A search shows all that it finds.
    pub fn is_folded(&self, source: &Source) -> bool {
        self.search.trim().is_empty() && self.folded.contains(source)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Focus {
    Search,
    Name,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum AfterSave {
    Stay,
    Quit,
}

/// The form for an asset that does not exist yet.
#[derive(Clone)]
pub(crate) struct NewAsset {
    pub kind: Kind,
    pub name: String,
    pub file: Rc<str>,
    /// A signal's payload, or the signal of a listener or emitter.
    pub target: Rc<str>,
    pub refusal: Option<String>,
}

pub(crate) type Commit = Rc<dyn Fn(&mut Documents, &mut AssetId, &Value) -> Result<(), Error>>;

/// Text on its way into the selected asset. It goes in as one edit when its field is left, since
/// half a name is no name, and each edit rewires the game.
pub(crate) struct Typing {
    pub field: egui::Id,
    pub value: Value,
    pub commit: Commit,
    pub has_focus: bool,
    pub refusal: Option<String>,
}

impl Typing {
    pub fn is_finished(&self) -> bool {
        !self.has_focus && self.refusal.is_none()
    }
}

/// Asked before anything that would lose someone's work.
pub(crate) enum Question {
    Quit,
    Reload,
    Conflict { conflict: Conflict, difference: Vec<(Option<Side>, String)>, then: AfterSave },
    Rename { id: AssetId, name: Rc<str> },
    Delete { id: AssetId, users: Vec<String> },
}
