//! A value as it was written.

use std::{fmt, rc::Rc};

use ron::{Options, extensions::Extensions};
use serde::de::DeserializeOwned;

use crate::{
    Error, MAX_NESTING,
    syntax::{Tree, unix_newlines},
};

/// The text of a `with:` or a `value:`. It stays text until its type is known, because RON cannot
/// tell an enum's variant from a struct without one.
#[derive(Clone, PartialEq, Eq)]
pub struct Literal {
    text: Rc<str>,
    /// Those that its file enables.
    extensions: Extensions,
}

impl Literal {
    /// Takes the one value in `ron`, without the spaces and comments around it.
    ///
    /// # Errors
    /// If there is not exactly one, or its brackets or quotes do not pair up.
    pub fn new(ron: &str) -> Result<Self, Error> {
        let tree = Tree::new(ron).map_err(|flaw| Error::BadValue(flaw.message))?;
        let mut items = tree.top_level();
        match (items.next(), items.next()) {
            (Some(Ok(item)), None)
                if item.key.is_none() && item.comma.is_none() && !tree.is_prose(&item) =>
            {
                Ok(Self::written(tree.slice(item.value), Extensions::empty()))
            }
            _ => Err(Error::BadValue("expected one value".into())),
        }
    }

    pub(crate) fn written(text: &str, extensions: Extensions) -> Self {
        Self { text: unix_newlines(text).into(), extensions }
    }

    /// The value as RON.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Reads the value as a `T`. A `Some(..)` is never needed, and is allowed around the whole.
    ///
    /// # Errors
    /// If it is not a `T`.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        // ron counts options and newtypes as levels too, with or without brackets.
        let options = Options::default()
            .with_default_extension(self.extensions | Extensions::IMPLICIT_SOME)
            .with_recursion_limit(4 * MAX_NESTING);
        options.from_str(&self.text).or_else(|error| {
            let wrapped = self.text.starts_with("Some").then(|| options.from_str(&self.text));
            let inner: Option<T> = wrapped.and_then(Result::ok).flatten();
            inner.ok_or_else(|| {
                Error::BadValue(match error.code {
                    ron::Error::TrailingCharacters => "It has something extra at its end".into(),
                    other => other.to_string(),
                })
            })
        })
    }
}

impl fmt::Debug for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
