//! What `*.tests.ron` files say, as plain data.

use std::{ffi::OsStr, path::Path, rc::Rc, time::Duration};

use super::{Source, folder, parse};
use crate::{Code, Diagnostic, Document, Literal, Location, Report, text::shown_path};

pub(super) const SUFFIX: &str = ".tests.ron";

/// Something that is written in a scenario, and where.
#[derive(Clone, Debug)]
pub struct Written<T> {
    /// What is written.
    pub value: T,
    /// Where.
    pub at: Location,
}

/// One test of the wiring, as written.
#[derive(Clone, Debug)]
pub struct ScenarioDef {
    /// What it shows.
    pub name: Rc<str>,
    /// The groups that are on.
    pub groups: Vec<Written<Rc<str>>>,
    /// The seed for `chance` and `random`.
    pub seed: u64,
    /// At least one of them checks something.
    pub steps: Vec<Written<StepDef>>,
}

/// A name, and the value that goes with it if there is one.
#[derive(Clone, Debug)]
pub struct NameAndValue {
    /// A signal or an action.
    pub name: Written<Rc<str>>,
    /// Its `with` or its `is`.
    pub value: Option<Written<Literal>>,
}

/// One step of a scenario.
#[derive(Clone, Debug)]
pub enum StepDef {
    /// Dispatches a signal.
    Send(NameAndValue),
    /// Fires an emitter.
    Emit(Written<Rc<str>>),
    /// Lets time pass.
    Wait(Duration),
    /// Checks the game's actions since the last step of this kind.
    Expect(Vec<NameAndValue>),
    /// Checks the value that a signal remembers.
    Remembers(NameAndValue),
}

/// The scenarios of every `*.tests.ron` under `root`, with the files sorted by path.
///
/// # Errors
/// If any has a mistake, or there are none.
pub fn read_scenarios(root: &Path) -> Result<Vec<ScenarioDef>, Report> {
    let (mut scenarios, mut problems) = (Vec::new(), Vec::new());
    // Reading the signal files has reported what cannot be listed.
    for entry in folder::walk(root).flatten().filter(|it| !it.file_type().is_dir()) {
        let path = entry.path().strip_prefix(root).unwrap_or(entry.path());
        if folder::ends_with(path, SUFFIX) {
            let (found, more) =
                parse::scenarios(&Document::unparsed(path.into(), Source::read(entry.path())));
            scenarios.extend(found);
            problems.extend(more);
        } else if is_near_miss(entry.file_name()) {
            let message = format!(
                "{} is not played, since its name does not end in `{SUFFIX}`",
                shown_path(path)
            );
            let help = "rename it, or start its name with `~` to keep it as it is";
            problems.push(Diagnostic::error(Code::Ignored, message).help(help));
        }
    }
    if scenarios.is_empty() && problems.is_empty() {
        let problem =
            Diagnostic::error(Code::NoFiles, format!("{} has no scenarios", shown_path(root)));
        problems.push(problem.help(format!("they are in files whose names end in `{SUFFIX}`")));
    }
    if problems.is_empty() { Ok(scenarios) } else { Err(Report::new(Some(root), problems)) }
}

/// Such a file would otherwise pass by never being played.
fn is_near_miss(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    [".test.ron", "_tests.ron", ".tests.ron.txt", ".tests"].iter().any(|it| name.ends_with(it))
}
