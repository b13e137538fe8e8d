//! The names that a folder and its game have, with the words that completion and hover show.

use std::collections::HashMap;

use carrot_signals_format::{
    BUILT_IN_ACTIONS, BUILT_IN_PAYLOADS, Catalogue, Documents, Kind, printable,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    Assets(Kind),
    Actions,
    Groups,
    Payloads,
}

#[derive(Default)]
pub struct Offer {
    pub name: String,
    pub detail: String,
    pub description: String,
}

impl Offer {
    pub fn new(name: &str, detail: &str, description: &str) -> Self {
        Self {
            name: name.into(),
            detail: printable(detail).into(),
            description: description.into(),
        }
    }
}

/// The payload of each signal, whether a file declares it or the game makes it.
pub fn payloads<'a>(files: &[&'a Documents], game: &'a Catalogue) -> HashMap<&'a str, &'a str> {
    let declared = files.iter().flat_map(|it| it.signals()).map(|it| (&*it.name, &*it.payload));
    game.signals.iter().map(|it| (&*it.name, &*it.payload)).chain(declared).collect()
}

/// A name may come twice, the better described first.
pub fn offers(names: Names, files: &[&Documents], game: &Catalogue) -> Vec<Offer> {
    let payloads = payloads(files, game);
    let listeners = files.iter().flat_map(|it| it.listeners());
    let of_signal = |name: &str, what: &str, signal: &str, description: &str| {
        let payload = payloads.get(signal).unwrap_or(&"unknown");
        Offer::new(name, &format!("{what} {signal}, payload {payload}"), description)
    };
    match names {
        Names::Assets(Kind::Signal) => {
            let declared = files.iter().flat_map(|it| it.signals()).map(|it| {
                Offer::new(&it.name, &format!("signal, payload {}", it.payload), &it.description)
            });
            let made = game.signals.iter().map(|it| {
                Offer::new(&it.name, &format!("signal, payload {}", it.payload), "Made by the game")
            });
            declared.chain(made).collect()
        }
        Names::Assets(Kind::Listener) => listeners
            .map(|it| of_signal(&it.name, "listener of", &it.signal, &it.description))
            .collect(),
        Names::Assets(Kind::Emitter) => (files.iter().flat_map(|it| it.emitters()))
            .map(|it| of_signal(&it.name, "emitter of", &it.signal, &it.description))
            .collect(),
        Names::Actions => {
            let own = game.actions.iter().map(|it| {
                let description = game.descriptions.get(&it.name).map_or("", |it| it);
                Offer::new(&it.name, &format!("action, payload {}", it.payload), description)
            });
            let built_in = BUILT_IN_ACTIONS
                .map(|(name, kind)| Offer::new(name, &format!("built-in action on {kind}s"), ""));
            // Without a catalogue, the files are all that tells of the game's actions.
            let used = listeners.flat_map(|it| &it.responses).filter(|_| game.actions.is_empty());
            own.chain(built_in).chain(used.map(|it| Offer::new(&it.action, "action", ""))).collect()
        }
        Names::Groups => {
            let known = game.uses.iter().flat_map(|it| &it.groups).map(|it| &**it);
            let groups = known.chain(listeners.filter_map(|it| it.group.as_deref()));
            groups.map(|it| Offer::new(it, "group", "")).collect()
        }
        Names::Payloads => {
            let all = BUILT_IN_PAYLOADS.into_iter().chain(game.payloads.iter().map(|it| &**it));
            all.map(|it| Offer::new(it, "payload type", "")).collect()
        }
    }
}
