//! The arguments that say what to read.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use carrot_signals_assets::{Catalogue, Documents, Report};

use crate::output::print;

#[derive(clap::Args)]
pub struct Folder {
    /// The asset folder
    pub dir: PathBuf,
    /// The game's actions and payload types [default: DIR/signals.catalogue.ron, if it exists]
    #[arg(long, value_name = "FILE")]
    catalogue: Option<PathBuf>,
}

impl Folder {
    pub fn catalogue(&self) -> Result<Option<Catalogue>> {
        Ok(match &self.catalogue {
            Some(file) => Some(Catalogue::open(file)?),
            None => Catalogue::in_folder(&self.dir)?,
        })
    }

    pub fn check(&self) -> Result<(Documents, Report)> {
        let documents = Documents::read(&self.dir)?;
        let report = documents.check(self.catalogue()?.as_ref());
        Ok((documents, report))
    }

    /// Shows as much as could be read, since a picture helps to find a mistake, and then any errors.
    pub fn show(&self, render: impl FnOnce(&Documents) -> Result<String>) -> Result<ExitCode> {
        let (documents, report) = self.check()?;
        print(render(&documents)?)?;
        if report.has_errors() { Err(report.into()) } else { Ok(ExitCode::SUCCESS) }
    }
}
