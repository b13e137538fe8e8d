//! A value as it was written.

mod parts;
mod strict;

use std::{fmt, marker::PhantomData, rc::Rc};

pub use parts::Parts;
use ron::{Options, extensions::Extensions};
use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer, IgnoredAny, Visitor};
use strict::Strict;
pub(crate) use strict::{Identifier, Names};

use crate::{
    Error, MAX_NESTING,
    diagnostic::Suggester,
    syntax::{CURLY_QUOTES, Tree, unix_newlines},
    text::{listed, shown},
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
    /// If it is not a `T`, has a field that `T` lacks, or has a number too large for its float.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        self.parse_seed(PhantomData)
    }

    pub(crate) fn parse_seed<'de, S: DeserializeSeed<'de> + Copy>(
        &'de self,
        seed: S,
    ) -> Result<S::Value, Error> {
        read(&self.text, self.extensions, seed).or_else(|error| {
            match self.text.starts_with("Some") {
                true => read(&self.text, self.extensions, InSome(seed)).map_err(|_| explain(error)),
                false => Err(explain(error)),
            }
        })
    }

    /// The field or variant that `seed` does not know, and the one that was probably meant.
    pub(crate) fn slip<'de, S: DeserializeSeed<'de>>(
        &'de self,
        seed: S,
    ) -> Option<(String, &'static str)> {
        match read(&self.text, self.extensions, seed).err()? {
            ron::Error::NoSuchStructField { expected, found, .. }
            | ron::Error::NoSuchEnumVariant { expected, found, .. } => {
                Suggester::new(expected.iter().copied()).closest(&found).map(|meant| (found, meant))
            }
            _ => None,
        }
    }

    /// All that can be said of a value whose type is not known.
    pub(crate) fn check_syntax(&self) -> Result<(), Error> {
        self.parse::<IgnoredAny>().map(drop)
    }
}

pub(crate) fn read<'de, S: DeserializeSeed<'de>>(
    ron: &'de str,
    extensions: Extensions,
    seed: S,
) -> Result<S::Value, ron::Error> {
    // ron counts options and newtypes as levels too, with or without brackets.
    let options = Options::default()
        .with_default_extension(extensions | Extensions::IMPLICIT_SOME)
        .with_recursion_limit(4 * MAX_NESTING);
    options.from_str_seed(ron, Strict::new(seed, has_huge_number(ron))).map_err(|error| {
        plain_cause(ron, &error).map_or(error.code, |cause| ron::Error::Message(cause.into()))
    })
}

/// The slips that RON reports only by what it expected next.
fn plain_cause(ron: &str, error: &ron::error::SpannedError) -> Option<&'static str> {
    let line = ron.lines().nth(error.span.end.line.checked_sub(1)?)?;
    let (stop, _) = line.char_indices().nth(error.span.end.col.checked_sub(1)?)?;
    let (before, after) = line.split_at(stop);
    if after.starts_with(CURLY_QUOTES) {
        return Some("it has curly quotes; type straight ones, `\"`");
    }
    let is_fraction = after.starts_with('.') && before.ends_with(|it: char| it.is_ascii_digit());
    let word = before.rsplit(|it: char| !it.is_ascii_digit() && it != '.').next()?;
    (is_fraction && !word.contains('.')).then_some("it needs a whole number, with no decimal point")
}

fn has_huge_number(ron: &str) -> bool {
    const DIGITS_OF_F32_MAX: usize = 39;
    let is_huge = |word: &str| {
        let number = word.trim_end_matches("f32").trim_end_matches("f64").replace('_', "");
        !number.contains("inf") && number.parse().is_ok_and(f32::is_infinite)
    };
    let has_exponent = |pair: &[u8]| matches!(pair, [b'0'..=b'9' | b'.' | b'_', b'e' | b'E']);
    (ron.len() >= DIGITS_OF_F32_MAX || ron.as_bytes().windows(2).any(has_exponent))
        && Tree::new(ron).is_ok_and(|tree| tree.words().any(|word| is_huge(tree.slice(word))))
}

fn explain(error: ron::Error) -> Error {
    const SHOWN: usize = 12;
    let unknown = |what, found: &str, known: Names| {
        let advice = match Suggester::new(known.iter().copied()).closest(found) {
            Some(meant) => format!("did you mean {}?", shown(meant)),
            None => {
                let more = (known.len() > SHOWN).then(|| "…".into());
                let names = known.iter().take(SHOWN).map(|it| shown(it));
                format!("it has {}", listed(names.chain(more)))
            }
        };
        format!("it has no {what} {}; {advice}", shown(found))
    };
    Error::BadValue(match error {
        ron::Error::NoSuchStructField { expected, found, .. } => unknown("field", &found, expected),
        ron::Error::NoSuchEnumVariant { expected, found, .. } => {
            unknown("variant", &found, expected)
        }
        ron::Error::TrailingCharacters => "it has something extra at its end".into(),
        other => other.to_string(),
    })
}

/// Reads `Some(value)` as the value.
struct InSome<S>(S);

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for InSome<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        deserializer.deserialize_option(self)
    }
}

impl<'de, S: DeserializeSeed<'de>> Visitor<'de> for InSome<S> {
    type Value = S::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("`Some(..)`")
    }

    fn visit_some<D: Deserializer<'de>>(self, inside: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(inside)
    }
}

impl fmt::Debug for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
