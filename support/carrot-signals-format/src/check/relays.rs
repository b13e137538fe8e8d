//! The graph of which signals dispatch which, within one dispatch. A `delay` starts a new one.

use foldhash::{HashMap, HashSet};

use super::{Checker, Site};
use crate::{
    Code, Diagnostic, Document, Kind, ListenerDef, Literal, ResponseDef, files::BuiltIn,
    text::shown,
};

/// A response that makes one signal dispatch another.
pub(super) struct Relay<'a> {
    file: &'a Document,
    pub listener: &'a ListenerDef,
    pub response: usize,
    pub to: usize,
    /// The name of that signal's payload, or nothing if it is not declared.
    pub payload: &'a str,
    pub sends: Sent<'a>,
    /// Whether wiring that a loop could set off disables its listener.
    pub is_braked: bool,
    /// Whether such wiring enables it, which also makes a spent `once` ready again.
    pub is_revived: bool,
}

/// The value that a relay sends.
#[derive(Clone, Copy)]
pub(super) enum Sent<'a> {
    /// The one that its listener heard.
    Same,
    Fixed(&'a Literal),
    /// A sum, or nothing.
    Other,
}

impl Relay<'_> {
    pub fn error(&self, code: Code, message: String) -> Diagnostic {
        let site = Site {
            response: Some(self.response),
            ..Site::new(self.file, Kind::Listener, &self.listener.name)
        };
        site.error(self.listener.responses[self.response].with_at, code, message)
    }
}

/// The relays that start at each signal. Signals go by number.
pub(super) struct Relays<'a>(pub Vec<Vec<Relay<'a>>>);

impl<'a> Relays<'a> {
    pub fn new(checker: &Checker<'a>) -> Self {
        let documents = checker.documents;
        let find = |kind: Kind, name: &str| {
            checker.declared(kind, name).map(|it| (it.file, it.index as usize))
        };
        let dispatched = |response| checker.dispatched(response);
        let relayed = |listener: &'a ListenerDef| {
            let is_reached = move |(_, it): &(usize, &ResponseDef)| {
                it.target_of(BuiltIn::Disable) != Some(&listener.name)
            };
            immediate(listener)
                .take_while(is_reached)
                .filter_map(|(at, it)| Some((at, dispatched(it)?)))
        };

        // Wiring that a loop sets off can end it by disabling one of its listeners. That comes too late
        // if it has already dispatched the listener's own signal.
        let chained: HashSet<_> =
            documents.listeners().flat_map(relayed).map(|(_, (it, _))| it).collect();
        let (mut braked, mut revived) = (HashSet::default(), HashSet::default());
        let switches = |it: &&ListenerDef| {
            it.responses.iter().any(|it| matches!(it.target(), Some((Kind::Listener, _))))
        };
        for listener in
            documents.listeners().filter(switches).filter(|it| chained.contains(&*it.signal))
        {
            let mut sent = HashSet::default();
            for (_, response) in immediate(listener) {
                let is_in_time = |name: &&str| {
                    let signal =
                        find(Kind::Listener, name).map(|(file, at)| &*file.listeners()[at].signal);
                    *name != &*listener.name && signal.is_none_or(|it| !sent.contains(it))
                };
                braked.extend(response.target_of(BuiltIn::Disable).filter(is_in_time));
                revived.extend(response.target_of(BuiltIn::Enable));
                sent.extend(dispatched(response).map(|(signal, _)| signal));
            }
        }

        let (mut numbers, mut relays) = (HashMap::default(), Vec::new());
        for file in documents.files() {
            for listener in file.listeners() {
                for (response, (signal, sends)) in relayed(listener) {
                    let [from, to] = [&*listener.signal, signal].map(|name| {
                        *numbers.entry(name).or_insert_with(|| {
                            relays.push(Vec::new());
                            relays.len() - 1
                        })
                    });
                    let declared = checker.declared_signal(signal).map(|it| &*it.payload);
                    let payload =
                        declared.or_else(|| checker.game.payload_of(signal)).unwrap_or("");
                    let [is_braked, is_revived] =
                        [&braked, &revived].map(|it| it.contains(&*listener.name));
                    relays[from].push(Relay {
                        file,
                        listener,
                        response,
                        to,
                        payload,
                        sends,
                        is_braked,
                        is_revived,
                    });
                }
            }
        }
        Self(relays)
    }
}

impl<'a> Checker<'a> {
    /// The signal that `response` dispatches, and with what.
    pub(super) fn dispatched(&self, response: &'a ResponseDef) -> Option<(&'a str, Sent<'a>)> {
        match response.target()? {
            (Kind::Signal, signal) => Some((signal, Sent::Same)),
            (Kind::Emitter, name) => {
                let declared = self.declared(Kind::Emitter, name)?;
                let emitter = &declared.file.emitters()[declared.index as usize];
                Some((&emitter.signal, emitter.value.as_ref().map_or(Sent::Other, Sent::Fixed)))
            }
            (Kind::Listener, _) => None,
        }
    }
}

/// The responses that have no delay, with their positions.
pub(super) fn immediate(listener: &ListenerDef) -> impl Iterator<Item = (usize, &ResponseDef)> {
    listener.responses.iter().enumerate().filter(|(_, it)| it.delay.is_none())
}

/// The first signals along `relays`.
pub(super) fn route(relays: &[&Relay]) -> String {
    const SHOWN: usize = 8;
    let names = relays.iter().take(SHOWN).map(|it| shown(&it.listener.signal));
    let more = (relays.len() > SHOWN).then(|| format!("{} more", relays.len() - SHOWN));
    Vec::from_iter(names.chain(more)).join(" -> ")
}
