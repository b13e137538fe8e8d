//! Checking each signal, listener and emitter against what it names.

use super::{Checker, Knowledge, Site};
use crate::{
    Code, EmitterDef, Kind, ListenerDef, SignalDef,
    payload::{NO_PAYLOAD, example},
    syntax::Span,
    text::shown,
};

impl<'a> Checker<'a> {
    pub(super) fn entries(&mut self) {
        for file in self.documents.files() {
            file.signals().iter().for_each(|it| self.signal(Site::new(file, it.head()), it));
            file.listeners().iter().for_each(|it| self.listener(Site::new(file, it.head()), it));
            file.emitters().iter().for_each(|it| self.emitter(Site::new(file, it.head()), it));
        }
    }

    fn signal(&mut self, site: Site<'a>, signal: &'a SignalDef) {
        let (payload, span, uses) = (&*signal.payload, signal.payload_at, self.game.uses);
        let name = &*signal.name;
        if payload.is_empty() {
            return;
        }
        if let Some(coded) = self.game.payload_of(name).filter(|it| *it != payload) {
            let verb = if self.game.signals.contains_key(name) { "makes" } else { "uses" };
            let message =
                format!("the game {verb} {} with the payload {}", shown(name), shown(coded));
            let problem = site.error(span, Code::Retyped, message);
            return self.out.push(problem.help("change it back, or change the game's code too"));
        }
        if self.payloads.map.contains_key(payload) {
        } else if self.game.knowledge == Knowledge::Nothing {
            self.unchecked.payloads.insert(payload);
        } else {
            let problem = site.error(
                span,
                Code::UnknownPayload,
                format!("unknown payload type {}", shown(payload)),
            );
            let problem = problem.suggest_for(payload, self.payloads.closest(payload));
            return self.out.push(
                problem
                    .help("the game adds its own types with `register_payload`, before it loads"),
            );
        }
        if uses.is_some_and(|it| it.made_late.contains(name)) {
            let message =
                format!("the game makes {} after it loads, and cannot if a file has", shown(name));
            self.out.push(
                site.error(signal.name_at, Code::Duplicate, message).help("choose another name"),
            );
        }
        match &signal.initial {
            Some(_) if payload == NO_PAYLOAD => {
                let message = "a signal with no payload has no value to remember";
                let problem = site.error(signal.initial_at, Code::WrongType, message);
                self.out.push(problem.help("give it a `payload`, such as \"bool\" or \"int\""));
            }
            Some(initial) => {
                self.needs_storing(site, signal.initial_at, payload, "remembered");
                self.value(site, initial, signal.initial_at, payload);
            }
            None if uses.is_some_and(|it| it.remembered.contains(name)) => {
                self.needs_memory(site, signal.name_at, name, "the game");
            }
            None => {}
        }
    }

    fn listener(&mut self, site: Site<'a>, listener: &'a ListenerDef) {
        let payload = self.payload_of(site, &listener.signal, listener.signal_at);
        self.conditions(site, &listener.when, payload);
        if listener.cooldown.is_some() {
            self.needs_clock(site, listener.cooldown_at, "cooldown");
        }
        if listener.cases.is_empty() {
            self.responses(site, listener, 0..listener.responses.len(), payload);
        }
        for case in &listener.cases {
            self.conditions(site, &case.when, payload);
            self.responses(site, listener, case.responses.clone(), payload);
        }
    }

    fn emitter(&mut self, site: Site<'a>, emitter: &'a EmitterDef) {
        let span = emitter.value_at;
        let value = emitter.add.as_ref().or(emitter.value.as_ref());
        match (self.payload_of(site, &emitter.signal, emitter.signal_at), value) {
            (Some(payload), Some(amount)) if emitter.add.is_some() => {
                if self.can_add(site, span, &emitter.signal, payload, "`add`") {
                    self.amount(site, amount, span, payload);
                }
            }
            (Some(payload), Some(value)) => _ = self.value(site, value, span, payload),
            (None, Some(value)) => self.syntax(site, value, span),
            (Some(NO_PAYLOAD) | None, None) => {}
            (Some(payload), None) => {
                let message = format!("this emitter needs a `value` of type {}", shown(payload));
                let help = format!("add `value: {}`", example(payload).unwrap_or("…"));
                self.out.push(site.error(span, Code::MissingField, message).help(help));
            }
        }
    }

    /// `None` if the signal or its payload is at fault, which is reported elsewhere.
    pub(super) fn payload_of(
        &mut self,
        site: Site<'a>,
        signal: &'a str,
        span: Span,
    ) -> Option<&'a str> {
        let game = self.game;
        let Some(declared) = self.declared_signal(signal) else {
            let coded = game.signals.get(signal).map(|payload| &**payload);
            if coded.is_none() && !signal.is_empty() {
                self.dangling(site, Kind::Signal, signal, span);
            }
            return coded;
        };
        let payload = &*declared.payload;
        let may_exist = game.knowledge == Knowledge::Nothing || game.payloads.contains(payload);
        let suits_game = game.payload_of(signal).is_none_or(|coded| coded == payload);
        (!payload.is_empty() && may_exist && suits_game).then_some(payload)
    }
}
