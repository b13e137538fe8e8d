//! Playing one scenario that has passed its check.

use std::{
    any::type_name, cell::RefCell, collections::VecDeque, path::Path, rc::Rc, time::Duration,
};

use callback_core::{Fault, unwind};

use super::{Failure, Outcome};
use crate::{
    AnySignal, DryRun, Error, Literal,
    files::scenarios::{NameAndValue, ScenarioDef, StepDef},
    live::Sender,
    log::Line,
    payload::are_alike,
};

/// A wait passes in frames, so that each `delay: 0` in a chain gets its turn.
const FRAME: Duration = Duration::from_millis(20);
/// A longer wait has longer frames.
const MOST_FRAMES: u32 = 100_000;
const LOG_LINES: usize = 200;

pub(super) fn play(scenario: &ScenarioDef, run: DryRun, folder: &Path) -> Outcome {
    let (library, log) = (run.library(), Rc::new(RefCell::new(VecDeque::<Line>::new())));
    let written = log.clone();
    let _observer = library.observe(move |line| {
        let mut log = written.borrow_mut();
        if log.len() == LOG_LINES {
            log.pop_front();
            log[0] = Line::note("earlier lines are left out".into());
        }
        log.push_back(line.clone());
    });
    run.record_calls();
    library.set_seed(scenario.seed);
    scenario.groups.iter().for_each(|group| library.set_group_enabled(&group.value, true));
    let failure = scenario.steps.iter().find_map(|step| {
        let stopped = |cause: String| Some(("the step to run to its end".into(), cause));
        let (expected, got) = match unwind::catch(|| take(&step.value, &run)) {
            Ok(outcome) => outcome.unwrap_or_else(|error| stopped(error.to_string())),
            Err(panic) => {
                let fault = Fault::panicked(type_name::<DryRun>(), panic);
                stopped(fault.message().unwrap_or("a panic").into())
            }
        }?;
        let (path, line) = (folder.join(&step.at.path), step.at.line);
        Some(Failure { path, line, expected, got, log: log.take().into() })
    });
    Outcome { name: scenario.name.to_string(), failure }
}

/// What was expected and what came instead, if the step is a check and fails.
fn take(step: &StepDef, run: &DryRun) -> Result<Option<(String, String)>, Error> {
    let library = run.library();
    let signal = |it: &NameAndValue| library.0.find_signal(&it.name.value).map(AnySignal::of);
    match step {
        StepDef::Send(send) => signal(send)?.dispatch_text(text(send).unwrap_or(""), &mut ())?,
        StepDef::Emit(name) => library.emitter(&name.value)?.0.dispatch(Sender::TOOL, &mut ()),
        StepDef::Wait(time) => {
            let frames = (time.div_duration_f64(FRAME) as u32).clamp(1, MOST_FRAMES);
            let end_of = |frame: u32| *time * frame / frames;
            (0..frames)
                .for_each(|frame| library.clock().advance(end_of(frame + 1) - end_of(frame)));
        }
        StepDef::Expect(expected) => {
            let calls = run.take_calls();
            let is_met = |(it, (action, value)): (&NameAndValue, &(Rc<str>, String))| {
                it.name.value == *action && accepts(it, value)
            };
            if expected.len() != calls.len() || !expected.iter().zip(&calls).all(is_met) {
                let expected = listed(expected.iter().map(|it| (&*it.name.value, text(it))));
                let got = listed(calls.iter().map(|(action, value)| (&**action, Some(&**value))));
                return Ok(Some((expected, got)));
            }
        }
        StepDef::Remembers(test) => {
            let value = signal(test)?.value_text().unwrap_or_default();
            let says = |value| format!("{} is {value}", test.name.value);
            return Ok(
                (!accepts(test, &value)).then(|| (says(text(test).unwrap_or("")), says(&value)))
            );
        }
    }
    Ok(None)
}

fn text(written: &NameAndValue) -> Option<&str> {
    written.value.as_ref().map(|it| it.value.text())
}

fn accepts(expected: &NameAndValue, ron: &str) -> bool {
    expected
        .value
        .as_ref()
        .is_none_or(|it| Literal::new(ron).is_ok_and(|got| are_alike(&it.value, &got)))
}

fn listed<'a>(calls: impl Iterator<Item = (&'a str, Option<&'a str>)>) -> String {
    let calls = Vec::from_iter(calls.map(|(action, value)| match value {
        None | Some("()") => action.to_owned(),
        Some(value) => format!("{action}({value})"),
    }));
    if calls.is_empty() { "no action".into() } else { calls.join(", ") }
}
