//! Finding the typos in scenarios, so that none of them passes or fails by one.

use std::rc::Rc;

use foldhash::HashSet;

use crate::{
    Code, Diagnostic, DryRun, Error, Kind, Literal, NO_PAYLOAD,
    check::Game,
    files::scenarios::{NameAndValue, ScenarioDef, StepDef, Written},
    payload::canonical,
    suggestion::Names,
    text::shown,
};

type Checked = Result<(), Box<Diagnostic>>;

pub(super) fn problems(scenarios: &[ScenarioDef], run: &DryRun) -> Vec<Diagnostic> {
    let (library, game) = (run.library(), Game::absent(run.catalogue.as_ref()));
    let declared = game.uses.iter().flat_map(|uses| &uses.groups).map(|it| it.as_str().into());
    let groups = library.groups().into_iter().map(|(name, _)| name).chain(declared).collect();
    let called = library.0.registered_actions().into_iter().map(|(name, _)| name);
    let actions = called.chain(game.actions.keys().cloned()).collect();
    let (checker, mut results) = (Checker { run, game }, Vec::new());
    for scenario in scenarios {
        results.extend(scenario.groups.iter().map(|group| is_among(group, "group", &groups)));
        for step in &scenario.steps {
            match &step.value {
                StepDef::Send(send) => results.push(checker.signal(send, false)),
                StepDef::Remembers(test) => results.push(checker.signal(test, true)),
                StepDef::Emit(name) => results.push(checker.emitter(name)),
                StepDef::Expect(calls) => {
                    results.extend(calls.iter().map(|it| checker.call(it, &actions)))
                }
                StepDef::Wait(_) => {}
            }
        }
    }
    results.into_iter().filter_map(|result| Some(*result.err()?)).collect()
}

struct Checker<'a> {
    run: &'a DryRun,
    game: Game<'a>,
}

impl Checker<'_> {
    fn signal(&self, NameAndValue { name, value }: &NameAndValue, must_remember: bool) -> Checked {
        let found = self.run.library().0.find_signal(&name.value);
        let signal = found.map_err(|error| problem(Code::Dangling, error, name))?;
        if must_remember && signal.memory().is_none() {
            return Err(problem(
                Code::NotRemembered,
                Error::NoInitial(name.value.to_string()),
                name,
            ));
        }
        match (value, &*signal.payload.name) {
            (None, NO_PAYLOAD) => Ok(()),
            (None, payload) => {
                let message = format!(
                    "{} carries {}, so this needs a `with`",
                    shown(&name.value),
                    shown(payload)
                );
                Err(problem(Code::MissingField, message, name))
            }
            (Some(value), payload) => self.value(value, Some(payload)),
        }
    }

    fn emitter(&self, name: &Written<Rc<str>>) -> Checked {
        let found = self.run.library().0.emitters.borrow().find(Kind::Emitter, &name.value);
        found.map(drop).map_err(|error| problem(Code::Dangling, error, name))
    }

    fn call(
        &self,
        NameAndValue { name, value }: &NameAndValue,
        actions: &HashSet<Rc<str>>,
    ) -> Checked {
        if name.value.starts_with("carrot.") {
            let message =
                "`expect` lists only the game's actions; check what a built-in one leads to";
            return Err(problem(Code::UnknownAction, message, name));
        }
        is_among(name, "action", actions)?;
        let takes = self.game.actions.get(&name.value).map(|payload| canonical(payload));
        value.iter().try_for_each(|value| self.value(value, takes))
    }

    fn value(&self, value: &Written<Literal>, payload: Option<&str>) -> Checked {
        let (checked, what) = match payload.and_then(|it| self.game.readers.get_key_value(it)) {
            Some((name, reader)) => {
                (reader.check(&value.value), format!(" of type {}", shown(name)))
            }
            None => (value.value.parse::<serde::de::IgnoredAny>().map(drop), String::new()),
        };
        checked.map_err(|error| {
            problem(Code::WrongType, format!("this is not a value{what}: {error}"), value)
        })
    }
}

fn is_among(name: &Written<Rc<str>>, kind: &str, known: &HashSet<Rc<str>>) -> Checked {
    if known.contains(&name.value) {
        return Ok(());
    }
    let mut unknown =
        problem(Code::Dangling, format!("there is no {kind} named {}", shown(&name.value)), name);
    let meant = Names::new(known.iter().map(|it| &**it)).suggest(&name.value);
    unknown.help = meant.get().map(|meant| format!("did you mean {}?", shown(meant)));
    Err(unknown)
}

fn problem<T>(code: Code, message: impl ToString, place: &Written<T>) -> Box<Diagnostic> {
    Diagnostic::error(code, message.to_string()).at(place.at.clone()).into()
}
