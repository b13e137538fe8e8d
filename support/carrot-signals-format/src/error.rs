//! Why a lookup, an edit or a save was refused. Mistakes in the files come as a `Report` instead.

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use crate::{
    Diagnostic, Kind, Location, MAX_FILE_BYTES, Suggestion,
    files::SUFFIX,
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
        suggestion: Suggestion,
    },
    /// Something of this kind already has this name.
    NameTaken(Kind, String),
    /// More than one thing of this kind has this name, so it is not clear which is meant.
    Ambiguous(Kind, String),
    /// The game makes a signal of this name in code.
    MadeByGame(String),
    /// A name is empty.
    EmptyName,
    /// Assets of this kind do not have this field.
    NoSuchField(Kind, String),
    /// The listener has no response at this position.
    NoSuchResponse(usize),
    /// The listener has no condition at this position.
    NoSuchCondition(usize),
    /// The listener has no case at this position.
    NoSuchCase(usize),
    /// These two listeners are in different files, whose paths decide their order.
    DifferentFiles(String, String),
    /// A template decides this, for the reason given, so it has to be edited there as text.
    InTemplate(Box<Location>, String),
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
    /// This payload was not passed to `register_stored_payload`, so its values cannot be kept.
    NotStored(String),
    /// This signal has no `initial`, so it remembers nothing.
    NoInitial(String),
    /// RON text is malformed, or is not of the type wanted.
    BadValue(String),
    /// The name or the type given to `register_payload` is already part of this pair.
    PayloadTaken {
        /// The payload's name.
        name: String,
        /// Its Rust type.
        rust_name: &'static str,
    },
    /// The library of this signal has been dropped.
    LibraryGone(String),
    /// This signal belongs to another library.
    OtherLibrary(String),
    /// This file is not a catalogue that can be read, for the reason given.
    BadCatalogue(PathBuf, String),
    /// The catalogue is of this version, which only a newer release reads.
    NewerCatalogue(u32),
    /// No load would read a file at this path.
    NotASignalPath(PathBuf),
    /// Some disks would take the first path, which is new, for the second.
    SameFile(PathBuf, PathBuf),
    /// The edit would take this file past 16 MiB.
    FileTooLarge(PathBuf),
    /// The edit would give this file this problem.
    WouldBreak(PathBuf, Box<Diagnostic>),
    /// The files cannot be edited safely while they have this problem.
    MendFirst(Box<Diagnostic>),
    /// The files were not read from a folder, so there is nowhere to save them.
    NoFolder,
    /// Saving would overwrite what another program wrote to these files. Nothing was written.
    ChangedOnDisk(Vec<PathBuf>),
    /// This file or folder could not be read, written or watched.
    Io(PathBuf, io::Error),
}

impl Error {
    /// For `map_err`.
    #[doc(hidden)]
    pub fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Io(path.to_owned(), error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |paths: &[PathBuf]| listed(paths.iter().map(|path| shown_path(path)));
        match self {
            Self::NotFound { kind, name, suggestion } => {
                write!(f, "there is no {kind} named {}", shown(name))?;
                suggestion.get().map_or(Ok(()), |it| write!(f, "; did you mean {}?", shown(it)))
            }
            Self::NameTaken(kind, name) => write!(f, "the {kind} {} already exists", shown(name)),
            Self::Ambiguous(kind, name) => {
                write!(f, "more than one {kind} is named {}; remove one first", shown(name))
            }
            Self::MadeByGame(name) => write!(f, "the game makes a signal named {}", shown(name)),
            Self::EmptyName => f.write_str("a name cannot be empty"),
            Self::NoSuchField(kind, field) => {
                write!(f, "no {kind} has the field {}", printable(field))
            }
            Self::NoSuchResponse(position) => {
                write!(f, "the listener has no response at position {position}")
            }
            Self::NoSuchCondition(position) => {
                write!(f, "the listener has no condition at position {position}")
            }
            Self::NoSuchCase(position) => {
                write!(f, "the listener has no case at position {position}")
            }
            Self::DifferentFiles(a, b) => {
                let [a, b] = [a, b].map(|it| shown(it));
                write!(f, "{a} and {b} are in different files, and so in the order of their paths")
            }
            Self::InTemplate(place, reason) => {
                write!(f, "{place}: {reason}; change the template in a text editor")
            }
            Self::WrongPayload { name, has, wanted } => {
                write!(f, "the payload of {} is {}, not {}", shown(name), shown(has), shown(wanted))
            }
            Self::UnregisteredPayload(type_name) => {
                write!(f, "`{type_name}` is not a payload type; call `register_payload` first")
            }
            Self::NotStored(payload) => write!(
                f,
                "values of {} cannot be kept; register it with `register_stored_payload`",
                shown(payload)
            ),
            Self::NoInitial(signal) => {
                write!(f, "the signal {} has no `initial`, so it remembers nothing", shown(signal))
            }
            Self::BadValue(reason) => f.write_str(&printable(reason)),
            Self::PayloadTaken { name, rust_name } => {
                write!(f, "the payload {} is already `{rust_name}`", shown(name))
            }
            Self::LibraryGone(signal) => write!(f, "the library of {} is gone", shown(signal)),
            Self::OtherLibrary(signal) => write!(f, "{} belongs to another library", shown(signal)),
            Self::BadCatalogue(path, reason) => {
                write!(f, "{}: {}", shown_path(path), printable(reason))
            }
            Self::NewerCatalogue(version) => {
                write!(f, "catalogue version {version} needs a newer release of this tool")
            }
            Self::NotASignalPath(path) => write!(
                f,
                "{} must be inside the folder, not be hidden, and end in `{SUFFIX}`",
                shown_path(path)
            ),
            Self::SameFile(new, old) => write!(
                f,
                "{} is the same as {} on a disk that ignores letter case; use that, or another name",
                shown_path(new),
                shown_path(old)
            ),
            Self::FileTooLarge(path) => {
                write!(f, "{} would grow past {} MiB", shown_path(path), MAX_FILE_BYTES >> 20)
            }
            Self::WouldBreak(path, problem) => {
                write!(f, "this would break {}: {}", shown_path(path), problem.message)
            }
            Self::MendFirst(problem) => {
                f.write_str("mend this first: ")?;
                problem.location.iter().try_for_each(|place| write!(f, "{place}: "))?;
                f.write_str(&problem.message)?;
                problem.help.iter().try_for_each(|help| write!(f, " ({help})"))
            }
            Self::NoFolder => {
                f.write_str("these files were not read from a folder, so they cannot be saved")
            }
            Self::ChangedOnDisk(paths) => write!(f, "another program changed {}", list(paths)),
            Self::Io(path, error) => {
                write!(f, "{}: {}", shown_path(path), printable(&error.to_string()))
            }
        }
    }
}

impl std::error::Error for Error {}
