//! The graph of which signals dispatch which, within one dispatch. A `delay` starts a new one.

use foldhash::{HashMap, HashSet};

use super::{Checker, Site};
use crate::{BuiltIn, Code, Diagnostic, Document, Kind, ListenerDef, ResponseDef, text::shown};

/// A response that makes one signal dispatch another.
pub(super) struct Relay<'a> {
    file: &'a Document,
    pub listener: &'a ListenerDef,
    response: usize,
    pub to: usize,
    /// Whether a condition or a switch may keep it from running.
    pub may_not_run: bool,
    /// Whether it can run again in the same dispatch, which a cooldown or a `once` prevents.
    pub can_repeat: bool,
}

impl Relay<'_> {
    pub fn error(&self, code: Code, message: String) -> Diagnostic {
        let site = Site::new(self.file, self.listener.head());
        let site = Site { response: Some(self.response), ..site };
        site.error(self.listener.responses[self.response].target_at, code, message)
    }
}

/// The relays that start at each signal. Signals go by number.
pub(super) struct Relays<'a>(pub Vec<Vec<Relay<'a>>>);

impl<'a> Relays<'a> {
    pub fn new(checker: &Checker<'a>) -> Self {
        let responses = || checker.documents.listeners().flat_map(|it| &it.responses);
        let [enabled, disabled] = [BuiltIn::Enable, BuiltIn::Disable]
            .map(|switch| HashSet::from_iter(responses().filter_map(|it| it.target_of(switch))));
        let (mut numbers, mut relays) = (HashMap::default(), Vec::new());
        for (file, listener) in checker.documents.listeners_by_file() {
            let name = &*listener.name;
            let has_choice = listener.cases.len() > 1 || listener.conditions().next().is_some();
            for (response, def) in listener.responses.iter().enumerate() {
                let Some(signal) = checker.dispatched(def).filter(|_| def.delay.is_none()) else {
                    continue;
                };
                let [from, to] = [&*listener.signal, signal].map(|name| {
                    *numbers.entry(name).or_insert_with(|| {
                        relays.push(Vec::new());
                        relays.len() - 1
                    })
                });
                let is_switched = !listener.enabled || disabled.contains(name);
                let may_not_run = is_switched || has_choice;
                // `carrot.enable` makes a spent `once` ready again.
                let can_repeat =
                    listener.cooldown.is_none() && (!listener.once || enabled.contains(name));
                relays[from].push(Relay { file, listener, response, to, may_not_run, can_repeat });
            }
        }
        Self(relays)
    }
}

impl<'a> Checker<'a> {
    /// The signal that `response` dispatches.
    pub(super) fn dispatched(&self, response: &'a ResponseDef) -> Option<&'a str> {
        match response.target()? {
            (Kind::Signal, signal) => Some(signal),
            (Kind::Emitter, name) => {
                let declared = self.declared(Kind::Emitter, name)?;
                Some(&declared.file.emitters()[declared.index as usize].signal)
            }
            (Kind::Listener, _) => None,
        }
    }
}

/// The first signals along `relays`.
pub(super) fn route(relays: &[&Relay]) -> String {
    const SHOWN: usize = 8;
    let names = relays.iter().take(SHOWN).map(|it| shown(&it.listener.signal));
    let more = (relays.len() > SHOWN).then(|| format!("{} more", relays.len() - SHOWN));
    Vec::from_iter(names.chain(more)).join(" -> ")
}
