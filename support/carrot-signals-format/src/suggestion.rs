//! A "did you mean" that costs nothing until it is read.

use std::{fmt, sync::Arc};

use crate::{Error, Kind, diagnostic::Suggester};

/// The names that a failed lookup could have meant. The closest is worked out when it is asked for.
#[derive(Clone)]
pub struct Suggestion {
    slip: Box<str>,
    names: Names,
}

impl Suggestion {
    /// A similar name that exists, if one does.
    pub fn get(&self) -> Option<&str> {
        Suggester::new(self.names.0.iter().map(|name| &**name)).closest(&self.slip)
    }
}

impl fmt::Debug for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// A copy of some names that many errors can share, and take to another thread.
#[derive(Clone, Debug)]
pub struct Names(Arc<[Box<str>]>);

impl Names {
    /// Copies them.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().map(Box::from).collect())
    }

    /// The error for a `name` that is not among them.
    pub fn not_found(&self, kind: Kind, name: &str) -> Error {
        Error::NotFound { kind, name: name.into(), suggestion: self.suggest(name) }
    }

    /// The one that `slip` was probably meant for.
    pub fn suggest(&self, slip: &str) -> Suggestion {
        Suggestion { slip: slip.into(), names: self.clone() }
    }
}
