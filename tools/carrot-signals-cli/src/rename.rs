//! `carrot rename`

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Context, Result, bail};
use carrot_signals_assets::{Documents, Error, Kind, printable};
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
    /// Rename it even if the catalogue says that the game's code asks for it
    #[arg(long)]
    force: bool,
}

/// In the order of `Kind::ALL`.
#[derive(Clone, Copy, ValueEnum)]
enum KindArgument {
    Signal,
    Listener,
    Emitter,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { folder: folder @ Folder { dir, .. }, old, new, .. } = arguments;
    let mut documents = Documents::read(dir)?;
    let kind = kind_of(&documents, arguments)?;
    let catalogue = folder.catalogue()?;
    let renamed = match documents.rename_with(kind, old, new, catalogue.as_ref()) {
        Err(error @ Error::NotFound { .. }) if documents.names(kind).any(|name| name == new) => {
            bail!("{error}\nnote: `{}` exists, so this rename may be done already", printable(new))
        }
        outcome => outcome.context("nothing was renamed")?,
    };
    let is_asked_for = catalogue.and_then(|it| it.asks_for(kind, old));
    if is_asked_for == Some(true) && !arguments.force {
        bail!(
            "nothing was renamed: the game's code asks for the {kind} `{}`\n\
             help: add `--force`, then change the code and export its catalogue again",
            printable(old)
        );
    }
    let edited = documents.modified_files();
    let outcome = documents.save_rename(kind, old, new);
    let saved = outcome.context(match documents.modified_files() == edited {
        true => "nothing was renamed",
        false => "only some files were renamed; run the command again to complete it",
    })?;
    let (old, new, references) =
        (printable(old), printable(new), counted(renamed.references, "reference"));
    let advice = match is_asked_for {
        Some(true) => format!(
            "The game's code asks for `{old}`: change it, and export its catalogue again.\n"
        ),
        Some(false) => String::new(),
        None => format!("Any game code that asks for `{old}` must change too.\n"),
    };
    print(format_args!(
        "Renamed the {kind} `{old}` and {references} to `{new}` in:\n{}{advice}",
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
        // Either a rename was cut off, or this one will fail and should say as much as it can.
        [] => {
            let has_similar = |kind: &Kind| {
                let refusal = documents.file_of(*kind, &arguments.old);
                matches!(refusal, Err(Error::NotFound { suggestion, .. }) if suggestion.get().is_some())
            };
            let mut references = documents.files().flat_map(|file| file.references());
            let left_over = references.find(|it| it.to.1 == arguments.old).map(|it| it.to.0);
            let renamed = left_over.or(kinds_named(&arguments.new).first().copied());
            Ok(renamed.or_else(|| Kind::ALL.into_iter().find(has_similar)).unwrap_or(Kind::Signal))
        }
    }
}

fn lines(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| format!("  {}\n", printable(&path.to_string_lossy()))).collect()
}
