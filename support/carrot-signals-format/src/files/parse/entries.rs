//! Reading signals and emitters from their fields.

use std::{borrow::Cow, rc::Rc};

use super::{Parser, field_names, fields::place};
use crate::{
    Code, Diagnostic, EmitterDef, Kind, SignalDef, Subject,
    payload::{NO_PAYLOAD, canonical},
    syntax::{Item, Span},
};

impl Parser<'_> {
    pub(super) fn signal(&mut self, entry: &Item) -> Option<SignalDef> {
        let first_problem = self.out.problems.len();
        let [name, was, payload, description, initial] = self.fields(entry, field_names::SIGNAL, 1);
        let name = self.name(name);
        let was = self.names(was);
        let (payload, payload_at) = match payload {
            Some(_) => self.name(payload).unwrap_or_default(),
            None => (NO_PAYLOAD.into(), entry.value),
        };
        let description = self.description(description);
        let (name, name_at) = self.blame(Kind::Signal, name, first_problem)?;
        let payload = self.share(canonical(&payload));
        let (initial_at, initial) = (place(initial, name_at), self.literal(initial));
        Some(SignalDef {
            name,
            was,
            payload,
            description,
            initial,
            row: self.row,
            name_at,
            payload_at,
            initial_at,
        })
    }

    pub(super) fn emitter(&mut self, entry: &Item) -> Option<EmitterDef> {
        let first_problem = self.out.problems.len();
        let [name, signal, was, description, value, add] =
            self.fields(entry, field_names::EMITTER, 2);
        self.not_both("an emitter has a `value` or an `add`", value, add);
        let description = self.description(description);
        let name = self.name(name);
        let was = self.names(was);
        let (signal, signal_at) = self.name(signal).unwrap_or_default();
        let (name, name_at) = self.blame(Kind::Emitter, name, first_problem)?;
        let value_at = place(add.or(value), name_at);
        let (signal, value, add) = (signal.into(), self.literal(value), self.literal(add));
        Some(EmitterDef {
            name,
            was,
            signal,
            description,
            value,
            add,
            row: self.row,
            name_at,
            signal_at,
            value_at,
        })
    }

    pub(super) fn not_both(&mut self, rule: &str, first: Option<Item>, second: Option<Item>) {
        if let (Some(_), Some(second)) = (first, second) {
            let problem = Diagnostic::error(Code::WrongType, format!("{rule}, not both"));
            self.push(problem.help("remove one of them"), second.key.unwrap_or(second.value));
        }
    }

    /// Lays the entry's problems at its door, now that its name is known.
    pub(super) fn blame(
        &mut self,
        kind: Kind,
        name: Option<(Cow<str>, Span)>,
        first_problem: usize,
    ) -> Option<(Rc<str>, Span)> {
        for problem in &mut self.out.problems[first_problem..] {
            let response = problem.subject.take().and_then(|subject| subject.response);
            problem.subject =
                name.as_ref().map(|(name, _)| Subject { response, ..Subject::new(kind, name) });
        }
        self.out.is_partial |= name.is_none();
        name.map(|(name, span)| (name.into(), span))
    }
}
