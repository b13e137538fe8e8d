//! Reading one file's entries, and going on after each mistake.

mod entries;
mod field_names;
mod fields;
mod listener;
mod scenarios;
mod table;

use std::rc::Rc;

pub use field_names::entry_fields;
use foldhash::HashSet;
use ron::extensions::Extensions;
pub(super) use scenarios::scenarios;
use table::Table;

use super::document::Contents;
use crate::{
    Code, Diagnostic, Document, FORMAT_VERSION, Row,
    syntax::{Flaw, Item, Shape, Span, Tree, conflict_markers, unix_newlines},
    text::{printable, shown_path},
};

/// Past this a file is hardly wiring at all, and its problems would take far more memory than it does.
const MOST_PROBLEMS: usize = 100_000;

pub(super) fn contents(file: &Document) -> Contents {
    tree_of(file).map_or_else(Contents::unread, |tree| Parser::new(file, &tree).read())
}

/// Fails with what keeps any of the file from being read.
fn tree_of(file: &Document) -> Result<Tree<'_>, Vec<Diagnostic>> {
    if let Some((code, reason)) = &file.source.failure {
        return Err(vec![file.failure(*code, reason)]);
    }
    // Both sides are in the text, so any other problem would only be a symptom.
    let conflict = |marker| {
        Diagnostic::error(
            Code::MergeConflict,
            "this marks a merge conflict that has not been resolved",
        )
        .at(file.locate(marker))
        .help(
            "keep the lines that you want, and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines",
        )
    };
    let problems =
        Vec::from_iter(conflict_markers(file.text()).into_iter().take(MOST_PROBLEMS).map(conflict));
    if !problems.is_empty() {
        return Err(problems);
    }
    Tree::new(file.text()).map_err(|flaw| vec![diagnose(file, flaw)])
}

fn diagnose(file: &Document, flaw: Flaw) -> Diagnostic {
    let code = if flaw.is_too_deep { Code::Limit } else { Code::Syntax };
    let related = flaw.cause.map(|(caption, span)| (caption, file.locate(span)));
    Diagnostic { related, ..Diagnostic::error(code, flaw.message).at(file.locate(flaw.span)) }
}

struct Parser<'a> {
    file: &'a Document,
    tree: &'a Tree<'a>,
    extensions: Extensions,
    /// One copy of each payload, action and group name.
    shared: HashSet<Rc<str>>,
    table: Table<'a>,
    /// The row that the entry in hand is being read with.
    row: Option<Row>,
    out: Contents,
}

impl<'a> Parser<'a> {
    fn new(file: &'a Document, tree: &'a Tree<'a>) -> Self {
        let (extensions, shared) = (Extensions::empty(), HashSet::default());
        Self {
            file,
            tree,
            extensions,
            shared,
            table: Table::default(),
            row: None,
            out: Contents::default(),
        }
    }

    fn read(mut self) -> Contents {
        self.file();
        if self.is_full() {
            let path = shown_path(self.file.path());
            let message = format!("{path} has too many problems to show them all");
            self.out.problems.push(Diagnostic::error(Code::Limit, message));
        }
        self.out
    }

    fn file(&mut self) {
        let mut items = self.tree.top_level();
        let Some(root) = items.next().and_then(|root| self.sound(root)) else { return };
        let head = unix_newlines(&self.tree.text[..root.span().start as usize]);
        match ron::Deserializer::from_str(&head) {
            Ok(attributes) => self.extensions = attributes.extensions(),
            Err(error) => {
                let message = format!("bad attribute: {}", printable(&error.code.to_string()));
                self.error(Code::Syntax, message, Span::new(0, root.span().start as usize));
            }
        }
        if root.key.is_some() || root.shape != Shape::Round {
            return self.expected("`(` around the whole file", root.span());
        }
        if self.is_newer(&root) {
            return;
        }
        let mut extras = items.map(|it| it.map_or_else(|flaw| flaw.span, |item| item.span()));
        if let Some(extra) = extras.find(|span| *span != root.value) {
            self.expected("the file to end after its `)`", extra);
        }
        let [_, for_each, signals, listeners, emitters] = self.fields(&root, field_names::FILE, 0);
        self.table(for_each);
        self.out.signals = self.assets(signals, Self::signal);
        self.out.listeners = self.assets(listeners, Self::listener);
        self.out.emitters = self.assets(emitters, Self::emitter);
    }

    /// A newer format may mean anything by the rest, so that goes unjudged.
    fn is_newer(&mut self, root: &Item) -> bool {
        let Some(field) = self.tree.field(root, "version") else { return false };
        let span = self.tree.without_some(field).value;
        match ron::from_str::<u64>(self.tree.slice(span)) {
            Ok(version) if version > FORMAT_VERSION.into() => {
                let message = format!(
                    "this file is of format version {version}, and this release reads up to {FORMAT_VERSION}"
                );
                let problem = Diagnostic::error(Code::NewerVersion, message);
                self.push(problem.help("update the game and its tools"), span);
                self.out.is_partial = true;
                return true;
            }
            Ok(1..) => {}
            _ => self.expected("a version such as `1`", span),
        }
        false
    }

    fn share(&mut self, text: &str) -> Rc<str> {
        self.shared.get(text).cloned().unwrap_or_else(|| {
            let text = Rc::<str>::from(text);
            self.shared.insert(text.clone());
            text
        })
    }

    fn sound(&mut self, item: Result<Item, Flaw>) -> Option<Item> {
        match item {
            Ok(item) => return Some(item),
            Err(_) if self.is_full() => {}
            Err(flaw) => self.out.problems.push(diagnose(self.file, flaw)),
        }
        None
    }

    fn expected(&mut self, what: &str, found: Span) {
        self.out.is_partial = true;
        let mut problem = Diagnostic::error(Code::Syntax, format!("expected {what}"));
        problem.help = match self.tree.slice(found).as_bytes() {
            [b'#' | b';', ..] | [b'-', b'-', ..] => Some("a comment starts with `//`".into()),
            [b'0'..=b'9', ..] if what.contains("field") => {
                Some("a decimal is written like `0.5`, and a vector like `(1, 2)`".into())
            }
            _ => None,
        };
        self.push(problem, found);
    }

    fn error(&mut self, code: Code, message: String, span: Span) {
        self.push(Diagnostic::error(code, message), span);
    }

    fn push(&mut self, problem: Diagnostic, span: Span) {
        if !self.is_full() {
            self.out.problems.push(self.file.place(problem, span, self.row.as_ref()));
        }
    }

    fn is_full(&self) -> bool {
        self.out.problems.len() >= MOST_PROBLEMS
    }
}
