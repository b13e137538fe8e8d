//! Checking each signal, listener and emitter against what it names.

use super::{Checker, Knowledge, Site};
use crate::{
    Code, EmitterDef, Kind, ListenerDef, Literal, ResponseDef, Severity, SignalDef,
    files::BuiltIn,
    payload::{NO_PAYLOAD, example, is_number},
    syntax::Span,
    text::shown,
};

impl<'a> Checker<'a> {
    pub(super) fn entries(&mut self) {
        for file in self.documents.files() {
            let at = |kind, name| Site::new(file, kind, name);
            file.signals().iter().for_each(|it| self.signal(at(Kind::Signal, &it.name), it));
            file.listeners().iter().for_each(|it| self.listener(at(Kind::Listener, &it.name), it));
            file.emitters().iter().for_each(|it| self.emitter(at(Kind::Emitter, &it.name), it));
        }
    }

    fn signal(&mut self, site: Site<'a>, signal: &'a SignalDef) {
        let (payload, span, uses) = (&*signal.payload, signal.payload_at, self.game.uses);
        if payload.is_empty() {
            return;
        }
        if let Some(coded) = self.game.payload_of(site.name).filter(|it| *it != payload) {
            let verb = if self.game.signals.contains_key(site.name) { "makes" } else { "uses" };
            let message =
                format!("the game {verb} {} with the payload {}", shown(site.name), shown(coded));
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
        if uses.is_some_and(|it| it.made_late.contains(site.name)) {
            let message = format!(
                "the game makes {} after it loads, and cannot if a file has",
                shown(site.name)
            );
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
            None if uses.is_some_and(|it| it.remembered.contains(site.name)) => {
                self.needs_memory(site, signal.name_at, site.name, "the game");
            }
            None => {}
        }
    }

    fn listener(&mut self, site: Site<'a>, listener: &'a ListenerDef) {
        let payload = self.payload_of(site, &listener.signal, listener.signal_at);
        self.conditions(site, listener, payload);
        if listener.cooldown.is_some() {
            self.needs_clock(site, listener.cooldown_at, "cooldown");
        }
        for (position, response) in listener.responses.iter().enumerate() {
            let site = Site { response: Some(position), ..site };
            let passes_payload = match BuiltIn::named(&response.action) {
                Some(built_in) => self.built_in(site, built_in, response, payload),
                None => self.action(site, response, payload),
            };
            if response.delay.is_some() {
                self.needs_clock(site, response.delay_at, "delay");
                if let Some(payload) = payload.filter(|_| passes_payload) {
                    self.needs_storing(site, response.delay_at, payload, "delayed");
                }
            } else if response.target_of(BuiltIn::Disable) == Some(site.name)
                && position + 1 < listener.responses.len()
            {
                let message = "this disables its own listener, so the later responses never run";
                let problem = site.warning(response.action_at, Code::Unreachable, message);
                self.out.push(problem.help("make it the last response"));
            }
        }
    }

    /// Returns whether the response passes the payload on.
    fn built_in(
        &mut self,
        site: Site<'a>,
        built_in: BuiltIn,
        response: &'a ResponseDef,
        given: Option<&str>,
    ) -> bool {
        let (kind, span) = (built_in.target_kind(), response.with_at);
        match response.target() {
            None => {
                let message =
                    format!("`{}` needs the name of the {kind} to work on", built_in.name());
                let code =
                    if response.with.is_some() { Code::WrongType } else { Code::MissingField };
                self.out.push(
                    site.error(span, code, message).help(format!("write `with: \"my_{kind}\"`")),
                );
            }
            Some((Kind::Signal, name)) if !name.is_empty() => {
                match (self.payload_of(site, name, span), given) {
                    (Some(NO_PAYLOAD) | None, _) | (_, None) => {}
                    (Some(taken), Some(given)) if taken == given => return true,
                    (Some(taken), Some(given)) => {
                        let help = "to send a fixed value, use an emitter and `carrot.emit`";
                        self.out.push(
                            site.error(span, Code::WrongType, mismatch(name, taken, given))
                                .help(help),
                        );
                    }
                }
            }
            Some((_, name)) if self.declared(kind, name).is_some() => {}
            Some((_, name)) => self.dangling(site, kind, name, span),
        }
        false
    }

    /// Returns whether the response passes the payload on.
    fn action(&mut self, site: Site, response: &'a ResponseDef, given: Option<&str>) -> bool {
        let (action, game) = (&*response.action, self.game);
        let Some(taken) = game.actions.get(action) else {
            self.unknown_action(site, action, response.action_at);
            response.with.iter().for_each(|with| self.syntax(site, with, response.with_at));
            return false;
        };
        match (&response.with, given) {
            (Some(with), _) => _ = self.value(site, with, response.with_at, taken),
            (None, _) if **taken == *NO_PAYLOAD => {}
            (None, Some(given)) if **taken != *given => {
                let problem =
                    site.error(response.action_at, Code::WrongType, mismatch(action, taken, given));
                self.out.push(problem.help("give it a fixed value, using `with:`"));
            }
            (None, _) => return true,
        }
        false
    }

    fn unknown_action(&mut self, site: Site, action: &'a str, span: Span) {
        let severity = match self.game.knowledge {
            _ if action.is_empty() => return,
            Knowledge::Nothing if !action.starts_with("carrot.") => {
                self.unchecked.actions.insert(action);
                return;
            }
            Knowledge::Running if !action.starts_with("carrot.") => Severity::Warning,
            _ => Severity::Error,
        };
        let problem =
            site.error(span, Code::UnknownAction, format!("unknown action {}", shown(action)));
        let problem = problem.severity(severity).suggest_for(action, self.actions.closest(action));
        self.out.push(problem.help("the game adds actions with `register_action`"));
    }

    fn emitter(&mut self, site: Site<'a>, emitter: &'a EmitterDef) {
        let span = emitter.value_at;
        let value = emitter.add.as_ref().or(emitter.value.as_ref());
        match (self.payload_of(site, &emitter.signal, emitter.signal_at), value) {
            (Some(payload), _) if emitter.add.is_some() && !is_number(payload) => {
                let (signal, payload) = (shown(&emitter.signal), shown(payload));
                let message = format!(
                    "`add` needs an `int` or a `float`, but the payload of {signal} is {payload}"
                );
                self.out.push(site.error(span, Code::WrongType, message));
            }
            (Some(payload), Some(value)) => {
                if emitter.add.is_some() {
                    self.needs_memory(site, span, &emitter.signal, "`add`");
                }
                let is_sound = self.value(site, value, span, payload);
                let is_finite = |add: &Literal| add.parse().is_ok_and(f32::is_finite);
                if is_sound && payload == "float" && !emitter.add.as_ref().is_none_or(is_finite) {
                    let message = "`add` needs a finite number, or the value is lost for good";
                    self.out.push(site.error(span, Code::WrongType, message));
                }
            }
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

fn mismatch(receiver: &str, taken: &str, given: &str) -> String {
    format!(
        "{} takes {}, but the signal's payload is {}",
        shown(receiver),
        shown(taken),
        shown(given)
    )
}
