//! One file.

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
};

use super::{Head, Source, parse};
use crate::{
    Code, Diagnostic, EmitterDef, Kind, ListenerDef, Location, Row, SignalDef, diagnostic::Lines,
    syntax::Span, text::shown_path,
};

/// One `*.signals.ron` file: its text, and as much as could be read from it.
#[derive(Debug)]
pub struct Document {
    path: PathBuf,
    pub(crate) source: Source,
    lines: OnceCell<Lines>,
    pub(crate) contents: Contents,
}

#[derive(Debug, Default)]
pub(crate) struct Contents {
    pub signals: Vec<SignalDef>,
    pub listeners: Vec<ListenerDef>,
    pub emitters: Vec<EmitterDef>,
    /// The errors that show without looking at another entry.
    pub problems: Vec<Diagnostic>,
    /// Whether the text may declare more than was read.
    pub is_partial: bool,
    /// Whether it has a `for_each`, so that braces in its strings have a meaning.
    pub is_template: bool,
    /// Each value in the rows, in order, with how many placeholders it has filled.
    pub cells: Vec<(Span, usize)>,
}

impl Contents {
    pub fn unread(problems: Vec<Diagnostic>) -> Self {
        Self { problems, is_partial: true, ..Self::default() }
    }
}

impl Document {
    pub(super) fn new(path: PathBuf, source: Source) -> Self {
        let mut file = Self::unparsed(path, source);
        file.contents = parse::contents(&file);
        file
    }

    pub(super) fn unparsed(path: PathBuf, source: Source) -> Self {
        Self { path, source, lines: OnceCell::new(), contents: Contents::default() }
    }

    pub(super) fn failure(&self, code: Code, reason: &str) -> Diagnostic {
        let problem = Diagnostic::error(code, format!("{} {reason}", shown_path(&self.path)));
        match self.text().char_indices().find(|(_, it)| matches!(it, '\0' | '\u{fffd}')) {
            Some((at, it)) => problem.at(self.locate(Span::new(at, at + it.len_utf8()))),
            None => problem,
        }
    }

    /// Its path from the asset folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its text, comments included.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Its signals, in order.
    pub fn signals(&self) -> &[SignalDef] {
        &self.contents.signals
    }

    /// Its listeners, in order.
    pub fn listeners(&self) -> &[ListenerDef] {
        &self.contents.listeners
    }

    /// Its emitters, in order.
    pub fn emitters(&self) -> &[EmitterDef] {
        &self.contents.emitters
    }

    pub(crate) fn heads(&self, kind: Kind) -> impl ExactSizeIterator<Item = Head<'_>> {
        let Contents { signals, listeners, emitters, .. } = &self.contents;
        let count = [signals.len(), listeners.len(), emitters.len()][kind as usize];
        (0..count).map(move |at| self.head(kind, at))
    }

    pub(crate) fn head(&self, kind: Kind, at: usize) -> Head<'_> {
        match kind {
            Kind::Signal => self.signals()[at].head(),
            Kind::Listener => self.listeners()[at].head(),
            Kind::Emitter => self.emitters()[at].head(),
        }
    }

    /// Whether a mistake in the text may hide assets that it declares.
    pub fn is_partial(&self) -> bool {
        self.contents.is_partial
    }

    /// Puts `problem` at `span`. For an asset from a row, it then points at both entry and row.
    pub(crate) fn place(&self, problem: Diagnostic, span: Span, row: Option<&Row>) -> Diagnostic {
        let template = row.map(|row| match row.at.contains(span) {
            true => ("this entry reads the row", self.locate(row.entry_at)),
            false => ("for this row", self.locate(row.at)),
        });
        Diagnostic { template, ..problem.at(self.locate(span)) }
    }

    /// The line and column of a part of its text.
    ///
    /// # Panics
    /// If `span` is not a part of it.
    pub fn locate(&self, span: Span) -> Location {
        self.lines.get_or_init(|| Lines::new(self.text())).locate(&self.path, self.text(), span)
    }
}
