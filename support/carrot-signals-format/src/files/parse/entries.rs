//! Reading each kind of entry from its fields.

use std::{borrow::Cow, rc::Rc};

use super::Parser;
use crate::{
    Code, Comparison, ConditionDef, Diagnostic, EmitterDef, Kind, ListenerDef, Literal,
    ResponseDef, SignalDef, Subject,
    files::BuiltIn,
    payload::{NO_PAYLOAD, canonical},
    syntax::{Item, Span},
    text::{listed, shown},
};

impl Parser<'_> {
    pub(super) fn signal(&mut self, entry: &Item, _: usize) -> Option<SignalDef> {
        let first_problem = self.out.problems.len();
        let [name, was, payload, description, initial] =
            self.fields(entry, ["name", "was", "payload", "description", "initial"], 1);
        let name = self.name(name);
        let was = self.names(was);
        let (payload, payload_at) = match payload {
            Some(_) => self.name(payload).unwrap_or_default(),
            None => (NO_PAYLOAD.into(), entry.value),
        };
        let description = description.and_then(|it| self.string(&it)).unwrap_or_default();
        let description = if description.is_empty() { self.share("") } else { description.into() };
        let (name, name_at) = self.blame(Kind::Signal, name, first_problem)?;
        let payload = self.share(canonical(&payload));
        let (initial_at, initial) = (place(initial, name_at), self.literal(initial));
        Some(SignalDef {
            name,
            was,
            payload,
            description,
            initial,
            name_at,
            payload_at,
            initial_at,
        })
    }

    pub(super) fn listener(&mut self, entry: &Item, _: usize) -> Option<ListenerDef> {
        let first_problem = self.out.problems.len();
        let names =
            ["name", "signal", "was", "enabled", "group", "when", "once", "cooldown", "responses"];
        let [name, signal, was, enabled, group, when, once, cooldown, responses] =
            self.fields(entry, names, 2);
        let [group_at, cooldown_at] = [group, cooldown].map(|it| place(it, entry.value));
        let name = self.name(name);
        let (signal, signal_at) = self.name(signal).unwrap_or_default();
        let was = self.names(was);
        let enabled = enabled.is_none_or(|it| self.boolean(&it));
        let group = self.name(group).map(|(group, _)| self.share(&group));
        let when = self.list(when, Self::condition);
        let once = once.is_some_and(|it| self.boolean(&it));
        let cooldown = self.seconds(cooldown).filter(|it| !it.is_zero());
        let responses = self.list(responses, Self::response);
        let (name, name_at) = self.blame(Kind::Listener, name, first_problem)?;
        let signal = signal.into();
        Some(ListenerDef {
            name,
            was,
            signal,
            enabled,
            group,
            when,
            once,
            cooldown,
            responses,
            name_at,
            signal_at,
            group_at,
            cooldown_at,
        })
    }

    /// A faulty condition is kept, so that positions count as they do in the text.
    fn condition(&mut self, entry: &Item, _: usize) -> Option<ConditionDef> {
        let first_problem = self.out.problems.len();
        let [a, b, c, d, e, f] = Comparison::ALL.map(Comparison::field);
        let [signal, tests @ ..] = self.fields(entry, ["signal", a, b, c, d, e, f], 0);
        let mut tests =
            Comparison::ALL.into_iter().zip(tests).filter_map(|(it, at)| Some((it, at?)));
        let test = tests.next();
        if let Some((_, second)) = tests.next() {
            let problem = Diagnostic::error(Code::WrongType, "a condition makes one comparison");
            self.push(problem.help("write two, as in `[(above: 0), (below: 20)]`"), second.span());
        } else if test.is_none() && self.out.problems.len() == first_problem {
            let problem = Diagnostic::error(Code::MissingField, "this condition compares nothing");
            let fields = listed(Comparison::ALL.map(|it| shown(it.field())));
            self.push(problem.help(format!("add one of {fields}")), entry.value);
        }
        let (comparison, value) = test.unzip();
        Some(ConditionDef {
            signal: signal.map(|_| self.name(signal).unwrap_or_default().0.into()),
            comparison: comparison.unwrap_or(Comparison::Is),
            value: self.literal(value).unwrap_or_else(|| Literal::written("", self.extensions)),
            signal_at: place(signal, entry.value),
            value_at: place(value, entry.value),
        })
    }

    /// A faulty response is kept, so that positions count as they do in the text.
    fn response(&mut self, entry: &Item, position: usize) -> Option<ResponseDef> {
        let first_problem = self.out.problems.len();
        let [action, with, delay] = self.fields(entry, ["action", "with", "delay"], 1);
        let (action, action_at) = self.name(action).unwrap_or_default();
        let (delay_at, delay) = (place(delay, action_at), self.seconds(delay));
        let mut with_at = place(with, action_at);
        let built_in = BuiltIn::named(&action).and_then(|built_in| {
            let target = with.map(|with| self.tree.without_some(with))?;
            with_at = target.value;
            Some((built_in, self.read_string(&target).ok()?.into()))
        });
        for problem in &mut self.out.problems[first_problem..] {
            problem.subject =
                Some(Subject { response: Some(position), ..Subject::new(Kind::Listener, "") });
        }
        let (action, with) = (self.share(&action), self.literal(with));
        Some(ResponseDef { action, with, delay, built_in, action_at, with_at, delay_at })
    }

    pub(super) fn emitter(&mut self, entry: &Item, _: usize) -> Option<EmitterDef> {
        let first_problem = self.out.problems.len();
        let [name, signal, value, add] = self.fields(entry, ["name", "signal", "value", "add"], 2);
        if let (Some(_), Some(add)) = (value, add) {
            let problem = Diagnostic::error(
                Code::WrongType,
                "an emitter has a `value` or an `add`, not both",
            );
            self.push(problem.help("remove one of them"), add.span());
        }
        let name = self.name(name);
        let (signal, signal_at) = self.name(signal).unwrap_or_default();
        let (name, name_at) = self.blame(Kind::Emitter, name, first_problem)?;
        let value_at = place(add.or(value), name_at);
        let (signal, value, add) = (signal.into(), self.literal(value), self.literal(add));
        Some(EmitterDef { name, signal, value, add, name_at, signal_at, value_at })
    }

    /// Lays the entry's problems at its door, now that its name is known.
    fn blame(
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

/// Where a field's value is, or `otherwise` if it was left out.
fn place(field: Option<Item>, otherwise: Span) -> Span {
    field.map_or(otherwise, |field| field.value)
}
