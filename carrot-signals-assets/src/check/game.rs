//! What the checker knows of the game.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::{
    BUILT_IN_PAYLOADS, Catalogue, CatalogueEntry, Error, Literal, Uses, ValueShape,
    payload::{ValueType, canonical},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Knowledge {
    /// Any action and any payload type may exist.
    Nothing,
    /// The lists of what it offers are complete, but it does not say what it needs.
    OldCatalogue,
    /// The lists are complete.
    Catalogue,
    /// More actions may yet be registered.
    Running,
}

pub(crate) struct Game<'a> {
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
    pub has_clock: Option<bool>,
    pub max_depth: usize,
    /// All that its code asks of the files. A running game may yet ask for anything.
    pub uses: Option<&'a Uses>,
}

pub(crate) enum Reader {
    Rust(ValueType),
    Shape(ValueShape),
}

impl Reader {
    pub fn check(&self, value: &Literal) -> Result<(), Error> {
        match self {
            Self::Rust(value_type) => (value_type.decode)(value).map(drop),
            Self::Shape(shape) => shape.check(value),
        }
    }

    pub fn shape(&self) -> ValueShape {
        match self {
            Self::Rust(value_type) => (value_type.shape)(),
            Self::Shape(shape) => shape.clone(),
        }
    }
}

impl<'a> Game<'a> {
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
            max_depth: catalogue
                .and_then(|it| it.max_depth)
                .unwrap_or(callback_core::DEFAULT_MAX_DEPTH as usize),
            uses,
        }
    }

    /// The payload that the game's code has given a signal.
    pub fn payload_of(&self, signal: &str) -> Option<&str> {
        let used = || self.uses.and_then(|it| it.signals.get(signal).or(it.reserved.get(signal)));
        self.signals.get(signal).map(|it| &**it).or_else(|| used().map(|it| canonical(it)))
    }
}
