//! From byte offsets to lines and columns, in constant time even in a file of one long line.

use std::{
    fmt,
    ops::Range,
    path::{Path, PathBuf},
};

use crate::{
    syntax::Span,
    text::{is_steering, shown_path},
};

const STRIDE: usize = 128;
/// The most that an excerpt shows before, within and after its highlight.
const EXCERPT_BYTES: usize = 160;

/// A place in a file. It displays as `path:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file, relative to the asset folder.
    pub path: PathBuf,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// The bytes of the file's text that are meant.
    pub span: Span,
    /// The source line, or the nearby part of a very long one.
    pub excerpt: String,
    /// The bytes of `excerpt` that are meant.
    pub highlight: Range<usize>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", shown_path(&self.path), self.line, self.column)
    }
}

/// The line and column at every `STRIDE`th byte.
#[derive(Debug)]
pub(crate) struct Lines(Vec<(usize, usize)>);

impl Lines {
    pub fn new(text: &str) -> Self {
        let mut positions = vec![(1, 1)];
        for stride in 0..text.len() / STRIDE {
            positions.push(advance(
                positions[stride],
                text,
                stride * STRIDE..(stride + 1) * STRIDE,
            ));
        }
        Self(positions)
    }

    pub fn locate(&self, path: &Path, text: &str, span: Span) -> Location {
        let Range { start, end } = span.range();
        let stride = start / STRIDE;
        let (line, column) = advance(self.0[stride], text, stride * STRIDE..start);

        let from = text.ceil_char_boundary(start.saturating_sub(EXCERPT_BYTES));
        let before = text[from..start].rsplit(['\n', '\r']).next().unwrap_or_default();
        let to = text.floor_char_boundary(end.min(start + EXCERPT_BYTES) + EXCERPT_BYTES);
        let rest = text[start..to].split(['\n', '\r']).next().unwrap_or_default();
        let (within, after) = rest.split_at(rest.len().min(end - start));

        let mut excerpt = String::new();
        let [start, end, _] = [before, within, after].map(|part| {
            excerpt.extend(
                part.chars().map(|it| if it != '\t' && is_steering(it) { '\u{fffd}' } else { it }),
            );
            excerpt.len()
        });
        Location { path: path.to_owned(), line, column, span, excerpt, highlight: start..end }
    }
}

fn advance(from: (usize, usize), text: &str, over: Range<usize>) -> (usize, usize) {
    let bytes = text.as_bytes();
    over.fold(from, |(line, column), at| match bytes[at] {
        b'\n' => (line + 1, 1),
        b'\r' if bytes.get(at + 1) != Some(&b'\n') => (line + 1, 1),
        _ => (line, column + usize::from(text.is_char_boundary(at))),
    })
}
