//! Tests of the wiring that designers write.
#![doc = ""]
#![doc = include_str!("../../TESTS.md")]

mod check;
mod outcome;
mod play;

use std::path::Path;

pub use outcome::{Failure, Outcome, Outcomes};

use crate::{Catalogue, Documents, DryRun, Report, files::scenarios::read_scenarios};

/// Plays each scenario under `folder` on a fresh [`DryRun`] of the signal files there.
///
/// # Errors
/// If the signal files or the scenarios have a mistake, or there are none. Nothing is then played.
pub fn run(folder: impl AsRef<Path>, catalogue: Option<&Catalogue>) -> Result<Outcomes, Report> {
    let (folder, documents) = (folder.as_ref(), Documents::read(&folder)?);
    let fresh_run = || {
        let run = DryRun::new(catalogue.cloned());
        run.load(&documents).map(|_| run)
    };
    let (run, scenarios) = (fresh_run()?, read_scenarios(folder)?);
    let problems = check::problems(&scenarios, &run);
    if !problems.is_empty() {
        return Err(Report::new(Some(folder), problems));
    }
    let play = |scenario| Ok(play::play(scenario, fresh_run()?, folder));
    scenarios.iter().map(play).collect::<Result<_, _>>().map(Outcomes)
}
