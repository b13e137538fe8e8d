//! `carrot check`

use std::process::ExitCode;

use anyhow::Result;
use carrot_signals_assets::{Kind, Severity};

use crate::{
    folder::Folder,
    output::{counted, print},
};

pub fn run(folder: &Folder) -> Result<ExitCode> {
    let (documents, report) = folder.check()?;
    let [signals, listeners, emitters] =
        Kind::ALL.map(|kind| counted(documents.names(kind).count(), kind));
    let files = counted(documents.files().len(), "file");
    let count = |severity| report.diagnostics().iter().filter(|it| it.severity == severity).count();
    let errors = counted(count(Severity::Error), "error");
    let warnings = counted(count(Severity::Warning), "warning");
    print(format_args!(
        "{}Checked {signals}, {listeners} and {emitters} in {files}: {errors}, {warnings}.\n",
        report.styled()
    ))?;
    Ok(if report.has_errors() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
