//! `carrot check`

use std::process::ExitCode;

use anyhow::Result;
use carrot_signals_assets::{Documents, Kind, Report, Severity};

use crate::{
    folder::Folder,
    json,
    output::{counted, print},
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    folder: Folder,
    /// How to print the problems
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For people
    Text,
    /// For editors and build servers
    Json,
}

pub fn run(Arguments { folder, format }: &Arguments) -> Result<ExitCode> {
    let outcome = folder.check();
    let has_passed = outcome.as_ref().is_ok_and(|(_, report)| !report.has_errors());
    print(match format {
        Format::Text => outcome.map(|(documents, report)| text(&documents, &report))?,
        Format::Json => json::render(&folder.dir, outcome.as_ref().map(|(_, report)| report)),
    })?;
    Ok(if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn text(documents: &Documents, report: &Report) -> String {
    let [signals, listeners, emitters] =
        Kind::ALL.map(|kind| counted(documents.names(kind).count(), kind));
    let files = counted(documents.files().len(), "file");
    let count = |severity| report.diagnostics().iter().filter(|it| it.severity == severity).count();
    let errors = counted(count(Severity::Error), "error");
    let warnings = counted(count(Severity::Warning), "warning");
    format!(
        "{}Checked {signals}, {listeners} and {emitters} in {files}: {errors}, {warnings}.\n",
        report.styled()
    )
}
