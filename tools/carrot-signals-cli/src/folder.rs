//! The arguments that say what to read.

use std::{
    env,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Result;
use carrot_signals_assets::{Catalogue, Documents, Report};

use crate::output::print;

#[derive(Clone, clap::Args)]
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

    /// For a `dir` that is a file: its asset folder, and its path from there.
    pub fn around_file(&self) -> Result<(Self, PathBuf)> {
        let own = Path::new(".").join(&self.dir).with_file_name("").canonicalize()?;
        let root = asset_folder(&own);
        let file = own.strip_prefix(root)?.join(self.dir.file_name().unwrap_or_default());
        let dir = match root.strip_prefix(env::current_dir()?.canonicalize()?) {
            Ok(from_here) => Path::new(".").join(from_here).components().collect(),
            Err(_) => root.into(),
        };
        Ok((Self { dir, ..self.clone() }, file))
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

/// The asset folder of a file in `own`: the nearest around it that has a catalogue, or else `own`.
pub fn asset_folder(own: &Path) -> &Path {
    own.ancestors().find(|it| it.join(Catalogue::FILE_NAME).exists()).unwrap_or(own)
}
