//! Finding an entry's fields, and reading each type of field.

use std::{borrow::Cow, rc::Rc, time::Duration};

use super::Parser;
use crate::{
    Code, Diagnostic, Literal,
    diagnostic::Suggester,
    syntax::{Item, Shape, Span, unquote},
    text::{listed, printable, shown},
};

/// Each problem names its asset, so this bounds their size too.
const MAX_NAME_BYTES: usize = 1024;
/// About 30 years, which leaves a clock in 64 bits of nanoseconds room to add it.
const MOST_SECONDS: f64 = 1e9;

impl<'a> Parser<'a> {
    pub(super) fn list<D>(
        &mut self,
        list: Option<Item>,
        mut read: impl FnMut(&mut Self, &Item) -> Option<D>,
    ) -> Vec<D> {
        let Some(list) = list else { return Vec::new() };
        if !list.is_list() {
            self.expected("a list in `[` and `]`", list.value);
            return Vec::new();
        }
        let mut defs = Vec::with_capacity(self.tree.inside(&list).count());
        for entry in self.tree.inside(&list) {
            match self.sound(entry).map(|it| self.filled(it)) {
                Some(entry) if entry.key.is_none() && entry.shape == Shape::Round => {
                    defs.extend(read(self, &entry));
                }
                Some(other) => self.expected("an entry in `(` and `)`", other.span()),
                None => {}
            }
        }
        defs
    }

    /// The values of the fields called `names`, of which the first `required` must be there.
    pub(super) fn fields<const N: usize>(
        &mut self,
        entry: &Item,
        names: [&'static str; N],
        required: usize,
    ) -> [Option<Item>; N] {
        let mut values = [None; N];
        let mut keys = [None; N];
        let mut misspelt = Vec::new();
        for field in self.tree.inside(entry) {
            let Some(field) = self.sound(field) else { continue };
            let Some(key) = field.key else {
                self.expected("`field: value`", field.value);
                let written = self.tree.slice(field.value);
                misspelt.extend(names.iter().filter(|name| written.starts_with(**name)));
                continue;
            };
            let name = self.tree.key(key);
            let Some(index) = names.iter().position(|it| *it == name) else {
                misspelt.extend(self.unknown_field(key, &names));
                continue;
            };
            if let Some(first) = keys[index] {
                let problem =
                    Diagnostic::error(Code::Duplicate, format!("`{name}` is given twice"));
                self.push(problem.related("first given here", self.file.locate(first)), key);
                self.out.is_partial = true;
                continue;
            }
            keys[index] = Some(key);
            let field = self.filled(field);
            // A game's own value may well be an `Option`, or a variant called `None`.
            values[index] = match name {
                "with" | "value" | "initial" | "is" | "is_not" => Some(field),
                _ if self.tree.slice(field.value) == "None" => None,
                _ => Some(self.filled(self.tree.without_some(field))),
            };
        }
        for (name, value) in names.iter().zip(&values).take(required) {
            if value.is_none() && !misspelt.contains(name) {
                let message = format!("this entry needs the field `{name}`");
                self.error(Code::MissingField, message, entry.value);
            }
        }
        values
    }

    /// Returns the field that was probably meant.
    fn unknown_field(&mut self, key: Span, names: &[&'static str]) -> Option<&'static str> {
        let name = self.tree.slice(key);
        let meant = Suggester::new(names.iter().copied()).closest(name.trim_matches('"'));
        let problem =
            Diagnostic::error(Code::UnknownField, format!("unknown field {}", shown(name)));
        let known = format!("the fields here are {}", listed(names.iter().map(|it| shown(it))));
        self.push(problem.suggest(meant).help(known), key);
        self.out.is_partial |= names.contains(&"signals");
        meant
    }

    pub(super) fn name(&mut self, item: Option<Item>) -> Option<(Cow<'a, str>, Span)> {
        let item = item?;
        let name = self.string(&item)?;
        if name.is_empty() {
            self.error(Code::WrongType, "a name cannot be empty".into(), item.value);
            return None;
        }
        if name.len() > MAX_NAME_BYTES {
            let message = format!("a name cannot be longer than {MAX_NAME_BYTES} bytes");
            self.error(Code::Limit, message, item.value);
            return None;
        }
        Some((name, item.value))
    }

    pub(super) fn names(&mut self, list: Option<Item>) -> Vec<Rc<str>> {
        let Some(list) = list else { return Vec::new() };
        if !list.is_list() {
            let problem = Diagnostic::error(Code::WrongType, "expected a list of names");
            self.push(problem.help("one is written like `[\"old_name\"]`"), list.value);
            return Vec::new();
        }
        let tree = self.tree;
        let name = |item| {
            let item = self.sound(item)?;
            item.key.inspect(|key| self.expected("a name in double quotes", *key));
            Some(self.name(Some(self.filled(item)))?.0.into())
        };
        tree.inside(&list).filter_map(name).collect()
    }

    pub(super) fn string(&mut self, item: &Item) -> Option<Cow<'a, str>> {
        self.read_string(item).map_err(|problem| self.push(*problem, item.value)).ok()
    }

    pub(super) fn read_string(&self, item: &Item) -> Result<Cow<'a, str>, Box<Diagnostic>> {
        let written = self.tree.slice(item.value);
        if item.shape != Shape::String {
            let problem =
                Diagnostic::error(Code::WrongType, "expected text in straight double quotes");
            let quoted = format!("\"{}\"", written.trim_matches(['\'', '“', '”', '„', '‘', '’']));
            return Err(problem.suggest((item.shape == Shape::Word).then_some(&quoted)).into());
        }
        if let Some(text) = self.filled_text(item.value) {
            return Ok(text.into());
        }
        unquote(written).map_err(|error| {
            let problem = Diagnostic::error(Code::Syntax, printable(&error.to_string()));
            problem.help("write `\\\\` for a backslash").into()
        })
    }

    pub(super) fn description(&mut self, item: Option<Item>) -> Rc<str> {
        item.and_then(|it| self.string(&it)).map_or_else(|| self.share(""), Into::into)
    }

    pub(super) fn boolean(&mut self, item: &Item) -> bool {
        let written = self.tree.slice(item.value);
        written.parse().unwrap_or_else(|_| {
            let meant = Suggester::new(["true", "false"]).closest(written.trim_matches('"'));
            let problem = Diagnostic::error(Code::WrongType, "expected `true` or `false`");
            self.push(problem.suggest(meant), item.value);
            true
        })
    }

    pub(super) fn seconds(&mut self, item: Option<Item>) -> Option<Duration> {
        let span = item?.value;
        let message = match ron::from_str::<f64>(self.tree.slice(span)) {
            Ok(seconds) if seconds < 0.0 => "a time cannot be negative",
            Ok(seconds) if seconds <= MOST_SECONDS => {
                return Some(Duration::from_secs_f64(seconds.abs()));
            }
            Ok(seconds) if seconds.is_infinite() => "a time cannot be infinite",
            Ok(seconds) if seconds.is_finite() => "a time cannot be over a billion seconds",
            _ => "expected a number of seconds",
        };
        self.push(
            Diagnostic::error(Code::WrongType, message)
                .help("a time is written like `2` or `0.25`"),
            span,
        );
        None
    }

    pub(super) fn literal(&self, item: Option<Item>) -> Option<Literal> {
        item.map(|item| Literal::written(&self.filled_ron(item.value), self.extensions))
    }
}

/// Where a field's value is, or `otherwise` if it was left out.
pub(super) fn place(field: Option<Item>, otherwise: Span) -> Span {
    field.map_or(otherwise, |field| field.value)
}
