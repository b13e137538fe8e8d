//! Reading a `*.tests.ron` file.

use std::rc::Rc;

use super::{Parser, tree_of};
use crate::{
    Code, Diagnostic, Document,
    files::scenarios::{NameAndValue, ScenarioDef, StepDef, Written},
    syntax::{Item, Span},
    text::shown_path,
};

pub(in crate::files) fn scenarios(file: &Document) -> (Vec<ScenarioDef>, Vec<Diagnostic>) {
    let tree = match tree_of(file) {
        Ok(tree) => tree,
        Err(problems) => return (Vec::new(), problems),
    };
    let (mut parser, mut items) = (Parser::new(file, &tree), tree.top_level());
    let root = items.next().and_then(|root| parser.sound(root));
    let scenarios = parser.list(root, Parser::scenario);
    if let Some(extra) = items.next().and_then(|extra| parser.sound(extra)) {
        parser.expected("the file to end after its `]`", extra.span());
    }
    if scenarios.is_empty() && parser.out.problems.is_empty() {
        let message = format!("{} has no scenarios", shown_path(file.path()));
        parser.out.problems.push(Diagnostic::error(Code::MissingField, message));
    }
    (scenarios, parser.out.problems)
}

impl Parser<'_> {
    fn scenario(&mut self, entry: &Item) -> Option<ScenarioDef> {
        let problems = self.out.problems.len();
        let [name, steps, groups, seed] =
            self.fields(entry, ["name", "steps", "groups", "seed"], 2);
        let steps = self.list(steps, Self::step);
        let checks =
            |it: &Written<_>| matches!(it.value, StepDef::Expect(_) | StepDef::Remembers(_));
        if !steps.iter().any(checks) && self.out.problems.len() == problems {
            let problem = Diagnostic::error(Code::MissingField, "this scenario checks nothing");
            let help = "add a step such as `(expect: [(action: \"door.open\")])` or `(signal: \"keys\", is: 1)`";
            self.push(problem.help(help), name.map_or(entry.value, |name| name.value));
        }
        let at = groups.map_or(entry.value, |groups| groups.value);
        let groups = self.names(groups).into_iter().map(|name| self.written(name, at)).collect();
        let seed = seed.map_or(0, |seed| {
            self.tree.slice(seed.value).parse().unwrap_or_else(|_| {
                self.expected("a whole number from 0 up", seed.value);
                0
            })
        });
        Some(ScenarioDef { name: self.name(name)?.0.into(), groups, seed, steps })
    }

    fn step(&mut self, entry: &Item) -> Option<Written<StepDef>> {
        let problems = self.out.problems.len();
        let names = ["send", "with", "emit", "wait", "expect", "signal", "is"];
        let step = match self.fields(entry, names, 0) {
            [send @ Some(_), with, None, None, None, None, None] => {
                StepDef::Send(self.pair(send, with)?)
            }
            [None, None, emit @ Some(_), None, None, None, None] => {
                StepDef::Emit(self.written_name(emit)?)
            }
            [None, None, None, wait @ Some(_), None, None, None] => {
                StepDef::Wait(self.seconds(wait)?)
            }
            [None, None, None, None, calls @ Some(_), None, None] => {
                StepDef::Expect(self.list(calls, Self::call))
            }
            [None, None, None, None, None, signal @ Some(_), is @ Some(_)] => {
                StepDef::Remembers(self.pair(signal, is)?)
            }
            _ if self.out.problems.len() > problems => return None,
            _ => {
                let problem = Diagnostic::error(Code::WrongType, "a step does exactly one thing");
                let help = "it has `send` (and maybe `with`), `emit`, `wait`, `expect`, or `signal` and `is`";
                self.push(problem.help(help), entry.value);
                return None;
            }
        };
        Some(self.written(step, entry.value))
    }

    fn call(&mut self, entry: &Item) -> Option<NameAndValue> {
        let [action, with] = self.fields(entry, ["action", "with"], 1);
        self.pair(action, with)
    }

    fn pair(&mut self, name: Option<Item>, value: Option<Item>) -> Option<NameAndValue> {
        let value = value.and_then(|it| Some(self.written(self.literal(value)?, it.value)));
        Some(NameAndValue { name: self.written_name(name)?, value })
    }

    fn written_name(&mut self, name: Option<Item>) -> Option<Written<Rc<str>>> {
        self.name(name).map(|(name, at)| self.written(name.into(), at))
    }

    fn written<T>(&self, value: T, span: Span) -> Written<T> {
        Written { value, at: self.file.locate(span) }
    }
}
