//! `carrot rename`, and `carrot finish` for when it is interrupted.

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Context, Result, bail};
use carrot_signals_assets::{Documents, Error, Kind, finish_save, printable};
use clap::{ValueEnum, error::ErrorKind};

use crate::{
    folder::Folder,
    output::{counted, print},
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    folder: Folder,
    /// The present name
    old: String,
    /// The new name
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    new: String,
    /// What to rename, if assets of several kinds have the name
    #[arg(long, value_enum, ignore_case = true)]
    kind: Option<KindArgument>,
}

/// In the order of `Kind::ALL`.
#[derive(Clone, Copy, ValueEnum)]
enum KindArgument {
    Signal,
    Listener,
    Emitter,
}

#[derive(clap::Args)]
pub struct FinishArguments {
    /// The asset folder
    dir: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { folder: folder @ Folder { dir, .. }, old, new, .. } = arguments;
    let mut documents = Documents::read(dir)?;
    let kind = kind_of(&documents, arguments)?;
    if let Some(catalogue) = folder.catalogue()? {
        catalogue.check_rename(kind, new).context("nothing was renamed")?;
    }
    let references = match documents.rename(kind, old, new) {
        Err(error @ Error::NotFound { .. }) if documents.names(kind).any(|name| name == new) => {
            bail!("{error}\nnote: `{}` exists, so this rename may be done already", printable(new))
        }
        outcome => outcome.context("nothing was renamed")?,
    };
    let saved = match documents.save() {
        Err(error @ Error::InterruptedSave { .. }) => {
            bail!(
                "{error}\nhelp: `carrot finish {}` completes it",
                printable(&dir.to_string_lossy())
            )
        }
        outcome => outcome.context("nothing was renamed")?,
    };
    let (old, new, references) = (printable(old), printable(new), counted(references, "reference"));
    print(format_args!(
        "Renamed the {kind} `{old}` and {references} to `{new}` in:\n{}\
         Game code that asks for `{old}` must change too.\n",
        lines(&saved)
    ))?;
    Ok(ExitCode::SUCCESS)
}

fn kind_of(documents: &Documents, arguments: &Arguments) -> Result<Kind> {
    if let Some(kind) = arguments.kind {
        return Ok(Kind::ALL[kind as usize]);
    }
    let kinds_named = |name: &str| {
        Vec::from_iter(
            Kind::ALL.into_iter().filter(|kind| documents.names(*kind).any(|it| it == name)),
        )
    };
    match kinds_named(&arguments.old)[..] {
        [kind] => Ok(kind),
        [first, second, ..] => {
            let old = printable(&arguments.old);
            let message = format!(
                "`{old}` names more than one asset; add `--kind {first}` or `--kind {second}`\n"
            );
            Err(clap::Error::raw(ErrorKind::MissingRequiredArgument, message).into())
        }
        // The rename will fail, and this is the kind whose error says most.
        [] => {
            let has_similar = |kind: &Kind| {
                let refusal = documents.file_of(*kind, &arguments.old);
                matches!(refusal, Err(Error::NotFound { suggestion, .. }) if suggestion.get().is_some())
            };
            let renamed = kinds_named(&arguments.new).first().copied();
            Ok(renamed.or_else(|| Kind::ALL.into_iter().find(has_similar)).unwrap_or(Kind::Signal))
        }
    }
}

pub fn finish(arguments: &FinishArguments) -> Result<ExitCode> {
    match &finish_save(&arguments.dir)?[..] {
        [] => print("Nothing was left to finish.\n")?,
        files => print(format_args!("Finished saving:\n{}", lines(files)))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn lines(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| format!("  {}\n", printable(&path.to_string_lossy()))).collect()
}
