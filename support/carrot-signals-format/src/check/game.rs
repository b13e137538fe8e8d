//! What the checker knows of the game.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::{
    BUILT_IN_PAYLOADS, Catalogue, CatalogueEntry, Error, Literal, Uses, ValueShape,
    payload::canonical,
};

/// How deeply dispatches nest in a game that sets no other limit.
const DEFAULT_MAX_DEPTH: usize = 256;

/// How much the lists of a [`Game`] can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knowledge {
    /// Any action and any payload type may exist.
    Nothing,
    /// The lists of what it offers are complete, but it does not say what it needs.
    OldCatalogue,
    /// The lists are complete.
    Catalogue,
    /// More actions may yet be registered.
    Running,
}

/// What files are checked against.
#[derive(Debug)]
pub struct Game<'a> {
    /// Whether the lists below are complete.
    pub knowledge: Knowledge,
    /// The types that signals can carry.
    pub payloads: HashSet<Rc<str>>,
    /// Those of them that cannot be delayed, remembered or compared.
    pub unstorable: HashSet<Rc<str>>,
    /// The types whose values can be read, also those that only actions take.
    pub readers: HashMap<Rc<str>, Reader>,
    /// The type that each action takes.
    pub actions: HashMap<Rc<str>, Rc<str>>,
    /// The payload of each signal that is made in code.
    pub signals: HashMap<Rc<str>, Rc<str>>,
    /// Whether it has taken the clock, if that is known.
    pub has_clock: Option<bool>,
    /// How deeply dispatches may nest.
    pub max_depth: usize,
    /// All that its code asks of the files. A running game may yet ask for anything.
    pub uses: Option<&'a Uses>,
}

/// What can tell whether a value is of one type.
#[derive(Debug)]
pub enum Reader {
    /// The type itself.
    Rust {
        /// Reads a value and drops it.
        check: fn(&Literal) -> Result<(), Error>,
        /// Traces the type.
        shape: fn() -> ValueShape,
    },
    /// What a catalogue says of it.
    Shape(ValueShape),
}

impl Reader {
    /// Says why `value` is not of the type.
    pub fn check(&self, value: &Literal) -> Result<(), Error> {
        match self {
            Self::Rust { check, .. } => check(value),
            Self::Shape(shape) => shape.check(value),
        }
    }

    /// How the type is written.
    pub fn shape(&self) -> ValueShape {
        match self {
            Self::Rust { shape, .. } => shape(),
            Self::Shape(shape) => shape.clone(),
        }
    }
}

impl<'a> Game<'a> {
    /// A game that is not running, and is known only by its catalogue, if at all.
    pub fn absent(catalogue: Option<&'a Catalogue>) -> Self {
        let pair = |it: &CatalogueEntry| (it.name.as_str().into(), canonical(&it.payload).into());
        let own = catalogue.iter().flat_map(|it| &it.payloads).map(String::as_str);
        let described =
            catalogue.iter().flat_map(|it| &it.shapes).map(|(name, it)| (&**name, it.clone()));
        let built_in =
            BUILT_IN_PAYLOADS.into_iter().filter_map(|it| Some((it, ValueShape::built_in(it)?)));
        let uses = catalogue.and_then(|it| it.uses.as_ref());
        let is_unstorable =
            |name: &&str| uses.and(catalogue).is_some_and(|it| !it.storable.contains(*name));
        Self {
            knowledge: match catalogue {
                None => Knowledge::Nothing,
                Some(Catalogue { version: 1, .. }) => Knowledge::OldCatalogue,
                Some(_) => Knowledge::Catalogue,
            },
            payloads: own.clone().chain(BUILT_IN_PAYLOADS).map(Into::into).collect(),
            unstorable: own.filter(is_unstorable).map(Into::into).collect(),
            readers: described
                .chain(built_in)
                .map(|(name, it)| (name.into(), Reader::Shape(it)))
                .collect(),
            actions: catalogue.iter().flat_map(|it| &it.actions).map(pair).collect(),
            signals: catalogue.iter().flat_map(|it| &it.signals).map(pair).collect(),
            has_clock: uses.map(|it| it.clock),
            max_depth: catalogue.and_then(|it| it.max_depth).unwrap_or(DEFAULT_MAX_DEPTH),
            uses,
        }
    }

    /// The payload that the game's code has given a signal.
    pub fn payload_of(&self, signal: &str) -> Option<&str> {
        let used = || self.uses.and_then(|it| it.signals.get(signal).or(it.reserved.get(signal)));
        self.signals.get(signal).map(|it| &**it).or_else(|| used().map(|it| canonical(it)))
    }
}
