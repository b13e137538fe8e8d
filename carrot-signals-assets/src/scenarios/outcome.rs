//! How scenarios went.

use std::{fmt, path::PathBuf};

use crate::{log::Line, printable, text::shown_path};

/// How each scenario went, in the order of the files. It displays as `carrot test` prints it.
#[derive(Clone, Debug)]
pub struct Outcomes(pub Vec<Outcome>);

/// How one scenario went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Its name.
    pub name: String,
    /// The first of its steps that failed.
    pub failure: Option<Failure>,
}

/// A step that failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// Its file.
    pub path: PathBuf,
    /// Its line, from 1.
    pub line: usize,
    /// What it asked for.
    pub expected: String,
    /// What happened instead.
    pub got: String,
    /// The last 200 lines of that run's log.
    pub log: Vec<Line>,
}

impl Outcomes {
    /// Whether no scenario failed.
    pub fn have_passed(&self) -> bool {
        self.0.iter().all(|outcome| outcome.failure.is_none())
    }
}

impl fmt::Display for Outcomes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Outcome { name, failure } in &self.0 {
            match failure {
                None => writeln!(f, "ok      {}", printable(name))?,
                Some(failure) => writeln!(f, "FAILED  {}\n{failure}", printable(name))?,
            }
        }
        let failed = self.0.iter().filter(|outcome| outcome.failure.is_some()).count();
        writeln!(f, "{} passed, {failed} failed.", self.0.len() - failed)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "  --> {}:{}", shown_path(&self.path), self.line)?;
        writeln!(f, "  expected: {}", printable(&self.expected))?;
        writeln!(f, "       got: {}", printable(&self.got))?;
        self.log
            .iter()
            .try_for_each(|line| writeln!(f, "{:>10}  {}", line.seconds(), line.indented()))
    }
}
