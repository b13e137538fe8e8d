//! Problems in the files, as data.

mod locate;
mod report;
mod suggest;

pub(crate) use locate::Lines;
pub use locate::Location;
pub use report::Report;
pub(crate) use suggest::Suggester;
use unicode_normalization::UnicodeNormalization;

use crate::{Kind, quote, text::shown};

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Something that could not be checked.
    Note,
    /// The files load, but may not do what was meant.
    Warning,
    /// The files do not load.
    Error,
}

/// What kind of problem a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Code {
    /// A file or folder cannot be read.
    Unreadable,
    /// The folder has no signal files.
    NoFiles,
    /// A file is neither UTF-8 nor UTF-16 with a byte-order mark.
    Encoding,
    /// A file is too large or nests too deeply.
    Limit,
    /// The text is not RON.
    Syntax,
    /// The file is of a newer format.
    NewerVersion,
    /// The format has no such field.
    UnknownField,
    /// A required field is absent.
    MissingField,
    /// A name or a field is given twice.
    Duplicate,
    /// A signal, listener or emitter is named that does not exist.
    Dangling,
    /// A value, or a signal's payload, is not of the type needed.
    WrongType,
    /// Listeners and emitters trigger each other without end.
    Loop,
    /// A response comes after its listener has disabled itself, or a case after one that always holds.
    Unreachable,
    /// The game has no such action.
    UnknownAction,
    /// The game has no such payload type.
    UnknownPayload,
    /// The game holds or asks for something that the files lack.
    Missing,
    /// The files give another payload to a signal that the game uses.
    Retyped,
    /// A file has the markers of a merge conflict.
    MergeConflict,
    /// A file or a link is passed over, though it looks meant to be read.
    Ignored,
    /// A chain of relays nests too deeply.
    TooDeep,
    /// A listener's conditions can never all hold.
    NeverHolds,
    /// The value is needed of a signal that has no `initial`.
    NotRemembered,
    /// The game's type cannot be delayed, remembered or compared.
    NotStorable,
    /// The files need time, and the game has not taken the clock.
    NoClock,
    /// Two names are different, though they look the same.
    LookAlike,
    /// An asset or a group can never do anything.
    DeadWiring,
    /// A listener tests a remembered value that an earlier listener of its signal tests and changes.
    Interference,
    /// A placeholder in a template cannot be filled.
    Placeholder,
    /// Only the game can check this.
    Unchecked,
}

/// The asset that a [`Diagnostic`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject {
    /// Its kind.
    pub kind: Kind,
    /// Its name.
    pub name: String,
    /// Which of a listener's responses, counted from 0 through all its cases.
    pub response: Option<usize>,
}

impl Subject {
    /// The asset as a whole.
    pub fn new(kind: Kind, name: &str) -> Self {
        Self { kind, name: name.into(), response: None }
    }
}

/// One problem. Its texts hold no control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What kind of problem it is.
    pub code: Code,
    /// What is wrong.
    pub message: String,
    /// How to mend it, often a "did you mean".
    pub help: Option<String>,
    /// The name, field or word that was probably meant, if the help offers one.
    pub suggestion: Option<String>,
    /// The text to write at `location` to take up a "did you mean", where that is safe.
    pub fix: Option<String>,
    /// Where it is, if it is in a file's text.
    pub location: Option<Location>,
    /// A second place with its caption, such as the first use of a duplicate name.
    pub related: Option<(&'static str, Location)>,
    /// For an asset that a template makes, the row if `location` is in the entry, or else the entry.
    pub template: Option<(&'static str, Location)>,
    /// The asset at fault.
    pub subject: Option<Subject>,
}

impl Diagnostic {
    /// An error with no place. The texts of a problem must be [`printable`](crate::printable).
    pub fn error(code: Code, message: impl Into<String>) -> Self {
        let (severity, message) = (Severity::Error, message.into());
        Self {
            severity,
            code,
            message,
            help: None,
            suggestion: None,
            fix: None,
            location: None,
            related: None,
            template: None,
            subject: None,
        }
    }

    /// Sets how much it matters.
    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Sets where it is.
    pub fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    /// Adds a second place.
    pub fn related(self, caption: &'static str, location: Location) -> Self {
        Self { related: Some((caption, location)), ..self }
    }

    /// Sets the asset at fault.
    pub fn about(self, subject: Subject) -> Self {
        Self { subject: Some(subject), ..self }
    }

    /// Says how to mend it. An earlier suggestion stays, since that is the more specific.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: self.help.or_else(|| Some(help.into())), ..self }
    }

    pub(crate) fn suggest(self, name: Option<&str>) -> Self {
        let help = name.map(|name| format!("did you mean {}?", shown(name)));
        Self { help, suggestion: name.map(Into::into), fix: name.map(Into::into), ..self }
    }

    /// [`suggest`](Self::suggest), for a name in quotes, which may look just like the `slip`.
    pub(crate) fn suggest_for(self, slip: &str, name: Option<&str>) -> Self {
        let Some(twin) = name.filter(|name| name.nfkc().eq(slip.nfkc())) else {
            // In a template the slip may be put together from a row, and braces have a meaning.
            let written =
                self.location.as_ref().and_then(|at| at.excerpt.get(at.highlight.clone()));
            let is_plain =
                |name: &&str| written == Some(&quote(slip)) && !name.contains(['{', '}']);
            return Self { fix: name.filter(is_plain).map(quote), ..self.suggest(name) };
        };
        let (slip, twin) =
            (shown(&slip.escape_default().to_string()), shown(&twin.escape_default().to_string()));
        self.help(format!("the two differ only in Unicode form, {slip} here and {twin} there; copy one over the other"))
    }
}
