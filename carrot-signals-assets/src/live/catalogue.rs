//! What the running game offers to its files.

use super::library::Core;
use crate::{
    BUILT_IN_PAYLOADS, Catalogue, CatalogueEntry, Origin, SignalLibrary,
    check::{Game, Knowledge},
};

impl<C> SignalLibrary<C> {
    /// What the game offers at present, for tools that run without it.
    pub fn catalogue(&self) -> Catalogue {
        if let Some(assumed) = &self.0.dry_run {
            return assumed.catalogue.clone().unwrap_or_default();
        }
        let Game { payloads, actions, signals, .. } = self.0.game();
        let entry = |name: &str, payload: &str| CatalogueEntry {
            name: name.into(),
            payload: payload.into(),
        };
        let own = payloads.keys().filter(|name| !BUILT_IN_PAYLOADS.contains(&&***name));
        let mut catalogue = Catalogue {
            payloads: own.map(|name| name.to_string()).collect(),
            actions: actions.iter().map(|(name, (payload, _))| entry(name, payload)).collect(),
            signals: signals.iter().map(|(name, payload)| entry(name, payload)).collect(),
            ..Catalogue::default()
        };
        catalogue.payloads.sort();
        catalogue.actions.sort();
        catalogue.signals.sort();
        catalogue
    }
}

impl<C> Core<C> {
    pub fn game(&self) -> Game {
        if let Some(assumed) = &self.dry_run {
            return Game::absent(assumed.catalogue.as_ref());
        }
        let payloads = self.payloads.borrow();
        let registered = self.registered_actions().into_iter();
        let signals = self.signals.borrow();
        let coded = signals.values().filter(|slot| slot.origin.get() == Origin::Code);
        Game {
            knowledge: Knowledge::Running,
            payloads: payloads.values().map(|it| (it.name.clone(), Some(it.value_type))).collect(),
            actions: registered.map(|(name, it)| (name, (self.name_of(it), Some(it)))).collect(),
            signals: coded.map(|slot| (slot.name.clone(), slot.payload.name.clone())).collect(),
        }
    }
}
