//! Why a lookup, an edit or a save was refused. Mistakes in the files come as a `Report` instead.

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use crate::{
    Kind,
    text::{listed, printable, shown, shown_path},
};

/// Why a call was refused. The message names the cause.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// Nothing of this kind has this name.
    NotFound {
        /// What was looked for.
        kind: Kind,
        /// The name that was asked for.
        name: String,
        /// A similar name that exists.
        suggestion: Option<String>,
    },
    /// Something of this kind already has this name.
    NameTaken(Kind, String),
    /// A signal or an action has another payload than the one asked for.
    WrongPayload {
        /// The signal or action.
        name: String,
        /// The payload that it has.
        has: String,
        /// The payload that was asked for.
        wanted: String,
    },
    /// This Rust type was never passed to `register_payload`.
    UnregisteredPayload(&'static str),
    /// RON text is malformed, or is not of the type wanted.
    BadValue(String),
    /// The request cannot be met, for the reason given.
    Refused(String),
    /// Saving would overwrite what another program wrote to these files. Nothing was written.
    ChangedOnDisk(Vec<PathBuf>),
    /// A save stopped part of the way. [`finish_save`](crate::finish_save) completes it.
    InterruptedSave {
        /// The files that still have their old text.
        left: Vec<PathBuf>,
        /// What stopped it, if that has just happened.
        cause: Option<Box<Error>>,
    },
    /// This file or folder could not be read, written or watched.
    Io(PathBuf, io::Error),
}

impl Error {
    /// For `map_err`.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Io(path.to_owned(), error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |paths: &[PathBuf]| listed(paths.iter().map(|path| shown_path(path)));
        match self {
            Self::NotFound { kind, name, suggestion } => {
                write!(f, "there is no {kind} named {}", shown(name))?;
                suggestion.iter().try_for_each(|it| write!(f, "; did you mean {}?", shown(it)))
            }
            Self::NameTaken(kind, name) => write!(f, "the {kind} {} already exists", shown(name)),
            Self::WrongPayload { name, has, wanted } => {
                write!(f, "the payload of {} is {}, not {}", shown(name), shown(has), shown(wanted))
            }
            Self::UnregisteredPayload(type_name) => {
                write!(f, "`{type_name}` is not a payload type; call `register_payload` first")
            }
            Self::BadValue(reason) | Self::Refused(reason) => f.write_str(&printable(reason)),
            Self::ChangedOnDisk(paths) => write!(f, "another program changed {}", list(paths)),
            Self::InterruptedSave { left, cause } => {
                write!(f, "a save was interrupted before it replaced {}", list(left))?;
                cause.iter().try_for_each(|cause| write!(f, " ({cause})"))
            }
            Self::Io(path, error) => {
                write!(f, "{}: {}", shown_path(path), printable(&error.to_string()))
            }
        }
    }
}

impl std::error::Error for Error {}
