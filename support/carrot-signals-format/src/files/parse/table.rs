//! Templates: reading an entry once for each row of `for_each`.

use std::borrow::Cow;

use foldhash::HashMap;

use super::Parser;
use crate::{
    Code, Diagnostic, MAX_FILE_BYTES, Row,
    diagnostic::Suggester,
    quote,
    syntax::{Item, Shape, Span, unquote},
    text::shown,
};

#[derive(Default)]
pub(super) struct Table<'a> {
    rows: Vec<Cells<'a>>,
    /// The strings with braces in the entry being read, in order.
    patterns: Vec<(Span, Vec<Piece>)>,
    /// The size of what has been made from rows, as if it were written out.
    bytes: usize,
}

struct Cells<'a> {
    at: Span,
    by_column: HashMap<&'a str, Cell<'a>>,
}

struct Cell<'a> {
    item: Item,
    /// A string without its quotes, and anything else as it is written.
    text: Cow<'a, str>,
    /// Its position in the file's `cells`.
    number: usize,
}

enum Piece {
    Text(String),
    Column(String),
}

impl<'a> Parser<'a> {
    pub(super) fn table(&mut self, for_each: Option<Item>) {
        self.out.is_template = for_each.is_some();
        self.table.rows = self.list(for_each, |parser, row| Some(parser.cells(row)));
    }

    fn cells(&mut self, row: &Item) -> Cells<'a> {
        let (tree, mut by_column) = (self.tree, HashMap::default());
        for item in tree.inside(row) {
            let Some(item) = self.sound(item) else { continue };
            let Some(key) = item.key.filter(|it| !tree.slice(*it).starts_with('"')) else {
                self.expected("`column: value`", item.span());
                continue;
            };
            let text = match item.shape {
                Shape::String => self.string(&item).unwrap_or_default(),
                _ => tree.slice(item.value).into(),
            };
            let cell = Cell { item: item.value_only(), text, number: self.out.cells.len() };
            self.out.cells.push((item.value, 0));
            if by_column.insert(tree.key(key), cell).is_some() {
                let message = format!("{} is given twice", shown(tree.key(key)));
                self.error(Code::Duplicate, message, key);
            }
        }
        Cells { at: row.value, by_column }
    }

    /// The assets of one of the file's lists.
    pub(super) fn assets<D>(
        &mut self,
        list: Option<Item>,
        read: fn(&mut Self, &Item) -> Option<D>,
    ) -> Vec<D> {
        if !self.out.is_template {
            return self.list(list, read);
        }
        let made = self.list(list, |parser, entry| {
            let made = parser.for_each_row(entry, read);
            parser.out.is_partial |= made.is_none();
            parser.row = None;
            parser.table.patterns.clear();
            made
        });
        made.into_iter().flatten().collect()
    }

    /// Stops at the first placeholder that cannot be filled.
    fn for_each_row<D>(
        &mut self,
        entry: &Item,
        read: fn(&mut Self, &Item) -> Option<D>,
    ) -> Option<Vec<D>> {
        self.find_patterns(entry)?;
        let name = self.tree.field(entry, "name").map(|it| it.value);
        let Some(entry_at) = name.filter(|name| self.table.columns().any(|it| name.contains(it.0)))
        else {
            let stray = self.table.columns().next().map(|(span, _)| span);
            let Some(span) = stray else { return Some(Vec::from_iter(read(self, entry))) };
            let message = "this entry has no placeholder in its name, so it has no row to read";
            let help = "put one in its name, or write `{{` for a brace";
            self.push(Diagnostic::error(Code::Placeholder, message).help(help), span);
            return None;
        };
        let mut made = Vec::new();
        for index in 0..self.table.rows.len() {
            self.row = Some(Row { index, at: self.table.rows[index].at, entry_at });
            self.take_cells(entry, index)?;
            made.extend(read(self, entry));
        }
        Some(made)
    }

    fn find_patterns(&mut self, entry: &Item) -> Option<()> {
        let tree = self.tree;
        for span in tree.strings(entry) {
            let text = unquote(tree.slice(span)).unwrap_or_default();
            match pieces(&text) {
                _ if !text.contains(['{', '}']) => {}
                Some(pieces) => self.table.patterns.push((span, pieces)),
                None => {
                    let problem = Diagnostic::error(Code::Placeholder, "this `{` is never closed");
                    self.push(problem.help("in a template, write `{{` for a brace"), span);
                    return None;
                }
            }
        }
        Some(())
    }

    /// Makes sure that the row has all that the entry asks for, and that there is room for it.
    fn take_cells(&mut self, entry: &Item, index: usize) -> Option<()> {
        if self.table.bytes > MAX_FILE_BYTES {
            return None;
        }
        let (row, mut bytes) = (&self.table.rows[index].by_column, entry.value.range().len());
        let missing = self.table.columns().find(|(_, column)| {
            let Some(cell) = row.get(column) else { return true };
            self.out.cells[cell.number].1 += 1;
            bytes += cell.item.value.range().len();
            false
        });
        if let Some((span, column)) = missing {
            let message = format!("the row has no column {}", shown(column));
            let meant = Suggester::new(row.keys().copied()).closest(column);
            let mut problem = Diagnostic::error(Code::Placeholder, message).suggest(meant);
            let (written, slip) = (self.tree.slice(span), format!("{{{column}}}"));
            problem.fix = meant.map(|meant| written.replace(&slip, &format!("{{{meant}}}")));
            self.push(problem.help("add it to the row, or write `{{` for a brace"), span);
            return None;
        }
        self.table.bytes += bytes;
        if self.table.bytes > MAX_FILE_BYTES {
            let message = "written out, this template would be larger than 16 MiB";
            let problem =
                Diagnostic::error(Code::Limit, message).help("split it into several files");
            self.push(problem, entry.value);
            return None;
        }
        Some(())
    }

    fn cell(&self, column: &str) -> &Cell<'a> {
        let row = self.row.expect("an entry with a placeholder is read with a row");
        &self.table.rows[row.index].by_column[column]
    }

    /// The row's value, if the item is a string that is one placeholder.
    pub(super) fn filled(&self, item: Item) -> Item {
        match self.table.within(item.value) {
            [(span, pieces)] if *span == item.value => self.whole(pieces).unwrap_or(item),
            _ => item,
        }
    }

    /// The text of a string with braces.
    pub(super) fn filled_text(&self, string: Span) -> Option<String> {
        self.table.within(string).first().map(|(_, pieces)| self.joined(pieces))
    }

    /// A value's RON, with every string in it filled.
    pub(super) fn filled_ron(&self, value: Span) -> Cow<'a, str> {
        let (mut ron, mut start) = (String::new(), value.start);
        for (span, pieces) in self.table.within(value) {
            ron += self.tree.slice(Span { start, end: span.start });
            match self.whole(pieces) {
                Some(cell) => ron += self.tree.slice(cell.value),
                None => ron += &quote(&self.joined(pieces)),
            }
            start = span.end;
        }
        Cow::from(ron) + self.tree.slice(Span { start, ..value })
    }

    fn whole(&self, pieces: &[Piece]) -> Option<Item> {
        if let [Piece::Column(column)] = pieces { Some(self.cell(column).item) } else { None }
    }

    fn joined(&self, pieces: &[Piece]) -> String {
        String::from_iter(pieces.iter().map(|piece| match piece {
            Piece::Text(text) => &**text,
            Piece::Column(column) => &*self.cell(column).text,
        }))
    }
}

impl Table<'_> {
    /// Each placeholder of the entry being read, with the string that it is in.
    fn columns(&self) -> impl Iterator<Item = (Span, &str)> {
        self.patterns.iter().flat_map(|(span, pieces)| {
            pieces.iter().filter_map(|piece| match piece {
                Piece::Column(column) => Some((*span, &**column)),
                Piece::Text(_) => None,
            })
        })
    }

    fn within(&self, value: Span) -> &[(Span, Vec<Piece>)] {
        let before = |at| self.patterns.partition_point(|(span, _)| span.start < at);
        &self.patterns[before(value.start)..before(value.end)]
    }
}

/// `None` if a placeholder is never closed.
fn pieces(mut text: &str) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let (piece, rest) = match text.as_bytes() {
            [b'{', b'{', ..] | [b'}', b'}', ..] => (Piece::Text(text[..1].into()), &text[2..]),
            [b'{', ..] => text[1..].split_once('}').map(|it| (Piece::Column(it.0.into()), it.1))?,
            _ => {
                let end = text.bytes().skip(1).position(|it| it == b'{' || it == b'}');
                let (plain, rest) = text.split_at(end.map_or(text.len(), |end| end + 1));
                (Piece::Text(plain.into()), rest)
            }
        };
        pieces.push(piece);
        text = rest;
    }
    Some(pieces)
}
