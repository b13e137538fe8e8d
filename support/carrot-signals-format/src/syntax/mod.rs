//! Where things are in RON text: brackets, commas and keys, but not what values mean.
//!
//! `ron` stops at its first error and keeps no positions, and both checking and editing need them
//! all. Escapes, numbers and every typed value are still read by `ron`.

mod items;
mod lexemes;
mod tokens;

use std::{borrow::Cow, ops::Range};

pub(crate) use items::Item;
pub(crate) use lexemes::CURLY_QUOTES;
pub use lexemes::split_tokens;
pub(crate) use tokens::{Shape, Tree};

/// How deeply brackets may nest in a file.
pub(crate) const MAX_NESTING: usize = 64;

/// A range of bytes in a file's text. The limit on a file's size keeps it within 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// From `start` up to `end`.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// As an index into the text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A syntax error.
#[derive(Debug)]
pub(crate) struct Flaw {
    pub span: Span,
    pub message: String,
    /// Another place that explains it.
    pub cause: Option<(&'static str, Span)>,
    pub is_too_deep: bool,
}

impl Flaw {
    fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), cause: None, is_too_deep: false }
    }
}

/// The first marker of each conflict that version control has left, outside strings and comments.
pub(crate) fn conflict_markers(text: &str) -> Vec<Span> {
    const MARKERS: [&str; 3] = ["<<<<<<<", "=======", ">>>>>>>"];
    // One byte is far quicker to rule out than seven.
    if !MARKERS.iter().any(|it| text.as_bytes().contains(&it.as_bytes()[0]) && text.contains(it)) {
        return Vec::new();
    }
    // Where the brackets or quotes are broken, nothing is known to be inside a string.
    let words = Tree::new(text).ok().map(|tree| Vec::from_iter(tree.words().map(|it| it.start)));
    let line_starts = [0].into_iter().chain(text.match_indices(['\n', '\r']).map(|it| it.0 + 1));
    let mut last = None;
    let starts_conflict = |start: usize| {
        let marker = MARKERS.iter().position(|it| text[start..].starts_with(it))?;
        let span = Span::new(start, start + MARKERS[marker].len());
        let is_word = words.as_ref().is_none_or(|it| it.binary_search(&span.start).is_ok());
        (is_word && last.replace(marker).is_none_or(|last| last >= marker)).then_some(span)
    };
    line_starts.filter_map(starts_conflict).collect()
}

/// The text of a string token.
pub(crate) fn unquote(written: &str) -> Result<Cow<'_, str>, ron::Error> {
    if written.starts_with('"') && !written.bytes().any(|byte| matches!(byte, b'\\' | b'\r')) {
        return Ok(written[1..written.len() - 1].into());
    }
    ron::from_str(&unix_newlines(written)).map(Cow::Owned).map_err(|error| error.code)
}

/// A string that spans lines means the same however the file ends its lines.
pub(crate) fn unix_newlines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}
