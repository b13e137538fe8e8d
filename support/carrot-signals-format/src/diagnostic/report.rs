//! All the problems of one check, and how they are shown.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Location, Severity};
use crate::text::shown_path;

/// Every problem that a check or a load found, in the order of the files.
///
/// It displays as a compiler's messages do, and as nothing at all when it is empty.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Report {
    root: PathBuf,
    diagnostics: Vec<Diagnostic>,
}

impl Report {
    /// Sorts `diagnostics` by place. Their paths start from `root`.
    pub fn new(root: Option<&Path>, mut diagnostics: Vec<Diagnostic>) -> Self {
        fn place(it: &Diagnostic) -> (bool, Option<(&Path, usize, usize)>) {
            let place = it.location.as_ref().map(|at| (&*at.path, at.line, at.column));
            (it.severity == Severity::Note, place)
        }
        diagnostics.sort_by(|a, b| place(a).cmp(&place(b)));
        Self { root: root.map(Path::to_owned).unwrap_or_default(), diagnostics }
    }

    /// Errors, warnings and notes.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The problems that keep the files from loading.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|it| it.severity == Severity::Error)
    }

    /// Whether anything keeps the files from loading.
    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    /// Whether there is nothing to say.
    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty()
    }

    /// The report with a terminal's colour codes.
    pub fn styled(&self) -> impl fmt::Display {
        fmt::from_fn(|f| self.render(&Renderer::styled(), f))
    }

    fn render(&self, renderer: &Renderer, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostics.iter().try_for_each(|diagnostic| {
            let level = match diagnostic.severity {
                Severity::Error => Level::ERROR,
                Severity::Warning => Level::WARNING,
                Severity::Note => Level::NOTE,
            };
            let mut main = Group::with_title(level.primary_title(&diagnostic.message));
            if let Some(location) = &diagnostic.location {
                main = self.show(main, location);
            }
            let help = diagnostic.help.iter().map(|help| Level::HELP.message(help));
            let mut groups = vec![main.elements(help)];
            groups.extend(diagnostic.template.iter().chain(&diagnostic.related).map(
                |(caption, location)| {
                    self.show(Group::with_title(Level::NOTE.secondary_title(*caption)), location)
                },
            ));
            writeln!(f, "{}\n", renderer.render(&groups))
        })
    }

    fn show<'a>(&self, group: Group<'a>, at: &'a Location) -> Group<'a> {
        let path = shown_path(&self.root.join(&at.path));
        let highlight = AnnotationKind::Primary.span(at.highlight.clone());
        let snippet = Snippet::source(&at.excerpt).line_start(at.line).annotation(highlight);
        // A snippet counts its own column, which is wrong for the middle of a very long line.
        if at
            .excerpt
            .get(..at.highlight.start)
            .is_some_and(|it| it.chars().count() + 1 == at.column)
        {
            return group.element(snippet.path(path));
        }
        group.element(Origin::path(path).line(at.line).char_column(at.column)).element(snippet)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.render(&Renderer::plain(), f)
    }
}

/// As for `Display`, since this is what `unwrap` and a `main` that returns it print.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} problem(s)\n{self}", self.diagnostics.len())
    }
}

impl std::error::Error for Report {}
