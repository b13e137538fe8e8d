//! Reading a listener, with its cases, conditions and responses.
//!
//! A faulty part is kept, so that positions count as they do in the text.

use super::{Parser, field_names, fields::place};
use crate::{
    BuiltIn, CaseDef, Code, Comparison, ConditionDef, Diagnostic, Kind, ListenerDef, Literal,
    ResponseDef, Subject,
    syntax::Item,
    text::{listed, shown},
};

impl Parser<'_> {
    pub(super) fn listener(&mut self, entry: &Item) -> Option<ListenerDef> {
        let first_problem = self.out.problems.len();
        let [name, signal, was, description, enabled, group, when, rest @ ..] =
            self.fields(entry, field_names::LISTENER, 2);
        let [once, cooldown, own_responses, cases, random] = rest;
        self.not_both("a listener has `responses` or `cases`", own_responses, cases);
        if let Some(random) = random.filter(|it| cases.is_none() && self.boolean(it)) {
            let problem =
                Diagnostic::error(Code::MissingField, "`random` needs `cases` to pick from");
            self.push(
                problem.help("write `cases: [(responses: […]), (responses: […])]`"),
                random.value,
            );
        }
        let name = self.name(name);
        let (signal, signal_at) = self.name(signal).unwrap_or_default();
        let mut responses = Vec::new();
        self.responses(own_responses, &mut responses);
        let listener = ListenerDef {
            name: self.share(""),
            was: self.names(was),
            signal: signal.into(),
            description: self.description(description),
            enabled: enabled.is_none_or(|it| self.boolean(&it)),
            group: self.name(group).map(|(group, _)| self.share(&group)),
            when: self.list(when, Self::condition),
            once: once.is_some_and(|it| self.boolean(&it)),
            cooldown: self.seconds(cooldown).filter(|it| !it.is_zero()),
            random: cases.and(random).is_some_and(|it| self.boolean(&it)),
            cases: self.list(cases, |parser, case| Some(parser.case(case, &mut responses))),
            responses,
            row: self.row,
            name_at: entry.value,
            signal_at,
            group_at: place(group, entry.value),
            cooldown_at: place(cooldown, entry.value),
        };
        let (name, name_at) = self.blame(Kind::Listener, name, first_problem)?;
        Some(ListenerDef { name, name_at, ..listener })
    }

    fn case(&mut self, entry: &Item, all: &mut Vec<ResponseDef>) -> CaseDef {
        let [when, responses] = self.fields(entry, field_names::CASE, 0);
        let (when, start) = (self.list(when, Self::condition), all.len());
        self.responses(responses, all);
        CaseDef { when, responses: start..all.len(), at: entry.value }
    }

    fn condition(&mut self, entry: &Item) -> Option<ConditionDef> {
        let first_problem = self.out.problems.len();
        let [signal, tests @ ..] = self.fields(entry, field_names::condition(), 0);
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
        if let (Some(signal), Some((Comparison::Chance, _))) = (signal, test) {
            let problem = Diagnostic::error(Code::WrongType, "a `chance` tests no signal");
            self.push(problem.help("write two conditions"), signal.value);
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

    fn responses(&mut self, list: Option<Item>, all: &mut Vec<ResponseDef>) {
        let mut positions = all.len()..;
        let responses =
            self.list(list, |parser, entry| Some(parser.response(entry, positions.next()?)));
        if all.is_empty() { *all = responses } else { all.extend(responses) }
    }

    fn response(&mut self, entry: &Item, position: usize) -> ResponseDef {
        let first_problem = self.out.problems.len();
        let [action, with, from, signal, delay] = self.fields(entry, field_names::RESPONSE, 1);
        self.not_both("a response has a `with` or a `from`", with, from);
        let (action, action_at) = self.name(action).unwrap_or_default();
        let built_in = BuiltIn::named(&action);
        let target = match (built_in.map(BuiltIn::target_field), signal) {
            (Some("signal"), _) => signal,
            (_, Some(signal)) if !action.is_empty() => {
                let message = format!("{} takes no `signal`", shown(&action));
                let help = "only `carrot.send`, `carrot.add` and `carrot.toggle` do";
                self.push(Diagnostic::error(Code::UnknownField, message).help(help), signal.value);
                None
            }
            _ => with.map(|with| self.filled(self.tree.without_some(with))),
        };
        if let Some(from) = from.filter(|_| built_in.is_some_and(|it| !it.takes_value())) {
            let message = format!("`{action}` takes no `from`");
            let problem = Diagnostic::error(Code::UnknownField, message);
            self.push(problem.help("to send a remembered value, use `carrot.send`"), from.value);
        }
        let response = ResponseDef {
            action: self.share(&action),
            with: self.literal(with),
            from: self.name(from).map(|(from, _)| from.into()),
            delay: self.seconds(delay),
            built_in: built_in.and_then(|it| Some((it, self.read_string(&target?).ok()?.into()))),
            action_at,
            with_at: place(with, action_at),
            from_at: place(from, action_at),
            target_at: place(target, action_at),
            delay_at: place(delay, action_at),
        };
        for problem in &mut self.out.problems[first_problem..] {
            problem.subject =
                Some(Subject { response: Some(position), ..Subject::new(Kind::Listener, "") });
        }
        response
    }
}
