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
pub(crate) use tokens::{Shape, Tree};

/// How deeply brackets may nest in a file.
pub const MAX_NESTING: usize = 64;

/// A range of bytes in a file's text. The limit on a file's size keeps it within 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// From `start` up to `end`.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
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
    let tree = Tree::new(text).unwrap_or_else(|_| Tree::salvage(text));
    let starts_line = |word: &Span| {
        matches!(text[..word.start as usize].bytes().next_back(), None | Some(b'\n' | b'\r'))
    };
    let mut last = None;
    let starts_conflict = |word: &Span| {
        let Some(marker) = MARKERS.iter().position(|it| tree.slice(*word).starts_with(it)) else {
            return false;
        };
        last.replace(marker).is_none_or(|last| last >= marker)
    };
    tree.words().filter(starts_line).filter(starts_conflict).collect()
}

/// A string that spans lines means the same however the file ends its lines.
pub(crate) fn unix_newlines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}
