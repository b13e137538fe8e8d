//! `carrot check`

use std::{path::Path, process::ExitCode};

use anyhow::{Result, ensure};
use carrot_signals_assets::{Diagnostic, Documents, Kind, Report, Severity, printable};

use crate::{
    folder::Folder,
    json,
    output::{counted, print},
};

#[derive(clap::Args)]
#[command(mut_arg("dir", |it| it.help("The asset folder, or one file in it")))]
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
    let (folder, file) = match folder.dir.is_file() {
        true => folder.around_file().map(|(folder, file)| (folder, Some(file)))?,
        false => (folder.clone(), None),
    };
    let outcome = folder.check().and_then(|(documents, report)| match &file {
        Some(file) => one_file(&folder.dir, &documents, &report, file),
        None => Ok((whole_folder(&documents, &report), report)),
    });
    let has_passed = outcome.as_ref().is_ok_and(|(_, report)| !report.has_errors());
    print(match format {
        Format::Text => {
            outcome.map(|(summary, report)| format!("{}{summary}\n", report.styled()))?
        }
        Format::Json => json::render(&folder.dir, outcome.as_ref().map(|(_, report)| report)),
    })?;
    Ok(if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn whole_folder(documents: &Documents, report: &Report) -> String {
    let [signals, listeners, emitters] =
        Kind::ALL.map(|kind| counted(documents.names(kind).count(), kind));
    let files = counted(documents.files().len(), "file");
    format!("Checked {signals}, {listeners} and {emitters} in {files}: {}.", totals(report))
}

/// Leaves out the problems that lie wholly in other files.
fn one_file(
    dir: &Path,
    documents: &Documents,
    all: &Report,
    file: &Path,
) -> Result<(String, Report)> {
    let [shown_dir, shown_file] =
        [dir, file].map(|it| printable(&it.to_string_lossy()).into_owned());
    ensure!(
        documents.files().any(|it| it.path() == file),
        "{shown_file} is not a signal file: its name must end in `{}`, and not start with `.` or `~`",
        Documents::SUFFIX
    );
    let is_here = |it: &&Diagnostic| {
        it.location.as_ref().is_none_or(|at| at.path == file)
            || it.related.as_ref().is_some_and(|(_, at)| at.path == file)
    };
    let report =
        Report::new(Some(dir), all.diagnostics().iter().filter(is_here).cloned().collect());
    let mut summary =
        format!("Checked {shown_file} as part of the folder {shown_dir}: {}.", totals(&report));
    if let elsewhere @ 1.. = all.errors().count() - report.errors().count() {
        summary += &format!(" The other files have {}.", counted(elsewhere, "error"));
    }
    Ok((summary, report))
}

fn totals(report: &Report) -> String {
    let count = |severity| report.diagnostics().iter().filter(|it| it.severity == severity).count();
    let errors = counted(count(Severity::Error), "error");
    format!("{errors}, {}", counted(count(Severity::Warning), "warning"))
}
