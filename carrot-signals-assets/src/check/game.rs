//! What the checker knows of the game.

use std::rc::Rc;

use foldhash::HashMap;

use crate::{
    Catalogue, CatalogueEntry, Payload,
    payload::{PayloadSink, ValueType, canonical},
};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Knowledge {
    /// Any action and any payload type may exist.
    #[default]
    Nothing,
    /// The lists are complete, but the game's own values cannot be read.
    Catalogue,
    /// Every value can be read, and more actions may yet be registered.
    Running,
}

#[derive(Default)]
pub(crate) struct Game {
    pub knowledge: Knowledge,
    /// The types whose values can be read have a `ValueType`.
    pub payloads: HashMap<Rc<str>, Option<ValueType>>,
    /// The payload that each action takes.
    pub actions: HashMap<Rc<str>, (Rc<str>, Option<ValueType>)>,
    /// The payload of each signal that is made in code.
    pub signals: HashMap<Rc<str>, Rc<str>>,
}

impl Game {
    pub fn absent(catalogue: Option<&Catalogue>) -> Self {
        let mut game = Self::default();
        if let Some(catalogue) = catalogue {
            game.knowledge = Knowledge::Catalogue;
            game.payloads
                .extend(catalogue.payloads.iter().map(|name| (name.as_str().into(), None)));
        }
        game.add_built_ins();
        let pair = |it: &CatalogueEntry| (it.name.as_str().into(), canonical(&it.payload).into());
        game.signals.extend(catalogue.iter().flat_map(|it| &it.signals).map(pair));
        for (action, payload) in catalogue.iter().flat_map(|it| &it.actions).map(pair) {
            let value_type = game.value_type(&payload);
            game.actions.insert(action, (payload, value_type));
        }
        game
    }

    pub fn value_type(&self, payload: &str) -> Option<ValueType> {
        self.payloads.get(payload).copied().flatten()
    }
}

impl PayloadSink for Game {
    fn add<T: Payload>(&mut self, name: &str) {
        self.payloads.insert(name.into(), Some(ValueType::of::<T>()));
    }
}
