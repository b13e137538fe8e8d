//! Names that nothing declares.

use std::collections::BTreeMap;

use super::{Checker, Site};
use crate::{Code, Diagnostic, Kind, Severity, Subject, syntax::Span, text::shown};

impl<'a> Checker<'a> {
    /// Reports a use of `name`, which no file declares.
    pub(super) fn dangling(&mut self, site: Site, kind: Kind, name: &str, span: Span) {
        if self.unread_names.contains(name) {
            return;
        }
        let message = format!("there is no {kind} named {}", shown(name));
        let problem = site.error(span, Code::Dangling, message);
        let is_late = || self.game.uses.is_some_and(|it| it.made_late.contains(name));
        self.out.push(match kind {
            Kind::Signal if is_late() => {
                problem.help("the game makes it only after it loads, and must do so before")
            }
            Kind::Signal if self.exists(Kind::Emitter, name) && site.response.is_some() => {
                problem.help("that is an emitter: use `carrot.emit` to fire it")
            }
            Kind::Emitter if self.exists(Kind::Signal, name) => {
                problem.help("that is a signal: use `carrot.forward` to send it")
            }
            _ => {
                let in_code = || self.code_signals.closest(name).filter(|_| kind == Kind::Signal);
                let near = self.assets[kind as usize].closest(name).or_else(in_code);
                problem.suggest_for(name, near).help(format!("declare it under `{}`", kind.list()))
            }
        });
    }

    pub(super) fn missing_for_the_game(&mut self) {
        for ((kind, name), severity) in self.asked_for() {
            // Only a file can give a signal its `initial`.
            let is_read = self.game.uses.is_some_and(|it| it.remembered.contains(name));
            let is_there =
                self.declared(kind, name).is_some() || self.exists(kind, name) && !is_read;
            if is_there || self.unread_names.contains(name) {
                continue;
            }
            let message =
                format!("the game asks for the {kind} {}, which no file declares", shown(name));
            let help = format!(
                "declare it under `{}`, or change the game's code and export its catalogue again",
                kind.list()
            );
            let near = self.assets[kind as usize].closest(name);
            let near = near.and_then(|near| self.declared(kind, near));
            let related = near.map(|it| ("a similar name is here", it.site(kind).location()));
            let problem = Diagnostic { related, ..Diagnostic::error(Code::Missing, message) };
            self.out.push(problem.severity(severity).help(help).about(Subject::new(kind, name)));
        }
    }

    /// What the game's code looks up. It can start without a signal that it only reserves.
    pub(super) fn asked_for(&self) -> BTreeMap<(Kind, &'a str), Severity> {
        let Some(uses) = self.game.uses else { return BTreeMap::new() };
        let reserved = uses.reserved.keys().map(|it| ((Kind::Signal, &**it), Severity::Warning));
        let signals =
            uses.signals.keys().chain(&uses.remembered).filter(|it| !uses.made_late.contains(*it));
        let needed = signals
            .map(|it| (Kind::Signal, &**it))
            .chain(uses.listeners.iter().map(|it| (Kind::Listener, &**it)))
            .chain(uses.emitters.iter().map(|it| (Kind::Emitter, &**it)));
        reserved.chain(needed.map(|it| (it, Severity::Error))).collect()
    }

    fn exists(&self, kind: Kind, name: &str) -> bool {
        self.declared(kind, name).is_some()
            || kind == Kind::Signal && self.game.signals.contains_key(name)
    }
}
