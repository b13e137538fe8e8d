//! Changing a few bytes of a file in the manner of the text around them.

use std::ops::Range;

use crate::{
    quote,
    syntax::{Item, Span, Tree, unquote},
};

const BLANKS: [char; 2] = [' ', '\t'];
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// How to write a list that has no items yet. One that has keeps its own layout.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Inline,
    /// One item to a line.
    Lines,
}

/// Changes to the text of `tree`, which must not overlap.
pub(super) struct Splice<'a> {
    pub tree: &'a Tree<'a>,
    is_template: bool,
    changes: Vec<(Range<usize>, String)>,
}

impl<'a> Splice<'a> {
    pub fn new(tree: &'a Tree<'a>, is_template: bool) -> Self {
        Self { tree, is_template, changes: Vec::new() }
    }

    /// In order, and with the line ends of the text.
    pub fn changes(&mut self) -> impl Iterator<Item = (Span, String)> {
        let line_end = line_end(self.tree.text);
        self.changes.sort_by_key(|(range, _)| range.start);
        self.changes.iter().map(move |(range, text)| {
            (Span::new(range.start, range.end), text.replace("\r\n", "\n").replace('\n', line_end))
        })
    }

    pub fn finish(mut self) -> String {
        let (old, mut new, mut copied) = (self.tree.text, String::new(), 0);
        for (span, text) in self.changes() {
            new.extend([&old[copied..span.range().start], &text]);
            copied = span.range().end;
        }
        new + &old[copied..]
    }

    /// One RON value as it must be written in an entry here: a template doubles its braces.
    pub fn escaped(&self, ron: &str) -> String {
        self.with_strings(ron, |text| text.replace('{', "{{").replace('}', "}}"))
    }

    /// The reverse of [`escaped`](Self::escaped).
    pub fn unescaped(&self, ron: &str) -> String {
        self.with_strings(ron, |text| text.replace("{{", "{").replace("}}", "}"))
    }

    fn with_strings(&self, ron: &str, change: fn(&str) -> String) -> String {
        let Some(tree) = self.is_template.then(|| Tree::new(ron).ok()).flatten() else {
            return ron.into();
        };
        let mut splice = Splice::new(&tree, false);
        for span in tree.top_level().flatten().flat_map(|it| Vec::from_iter(tree.strings(&it))) {
            if let Some(text) = unquote(tree.slice(span)).ok().filter(|it| it.contains(['{', '}']))
            {
                splice.replace(span, &quote(&change(&text)));
            }
        }
        splice.finish()
    }

    pub fn replace(&mut self, span: Span, text: &str) {
        self.changes.push((span.range(), text.into()));
    }

    pub fn insert(&mut self, at: usize, text: String) {
        self.changes.push((at..at, text));
    }

    /// Gives `entry` this field, or takes it away.
    pub fn set_field(&mut self, entry: &Item, name: &str, value: Option<&str>) {
        match (self.tree.field(entry, name), value.map(|it| self.escaped(it)).as_deref()) {
            (Some(field), Some(value)) => self.replace(field.value, value),
            (Some(field), None) => self.remove(entry, &field),
            (None, Some(value)) => self.add_field(entry, name, value, Layout::Inline),
            (None, None) => {}
        }
    }

    /// Adds `text` to the list in the field `name` of `entry`, making that if need be.
    pub fn push(&mut self, entry: &Item, name: &str, text: &str, layout: Layout) {
        let text = &self.escaped(text);
        match self.tree.field(entry, name).map(|field| self.tree.without_some(field)) {
            Some(list) if list.is_list() => self.append(&list, text, layout),
            Some(none) => self.replace(none.value, &format!("[{text}]")),
            None if layout == Layout::Inline => {
                self.add_field(entry, name, &format!("[{text}]"), layout);
            }
            None => {
                let outer = || self.indent_at(entry.body.start as usize).into();
                let indent = self.indent_within(entry, layout).unwrap_or_else(outer);
                let list = format!("[\n{}{text},\n{indent}]", deeper(&indent));
                self.add_field(entry, name, &list, layout);
            }
        }
    }

    /// A listener's responses or cases stay last, and a condition's signal first, as one would say them.
    fn add_field(&mut self, entry: &Item, name: &str, value: &str, layout: Layout) {
        let is_response = self.tree.field(entry, "action").is_some();
        let next = match (name, self.tree.field(entry, "name")) {
            ("signal", None) if !is_response => self.tree.inside(entry).flatten().next(),
            _ => self.tree.field(entry, "responses").or_else(|| self.tree.field(entry, "cases")),
        };
        let Some(next) = next else {
            return self.append(entry, &format!("{name}: {value}"), layout);
        };
        let start = next.span().start as usize;
        let gap = match self.starts_line(&next) {
            true => format!("\n{}", self.indent_at(start)),
            false => " ".into(),
        };
        self.insert(start, format!("{name}: {value},{gap}"));
    }

    fn append(&mut self, parent: &Item, text: &str, layout: Layout) {
        let last = self.tree.inside(parent).flatten().last();
        let closer = parent.body.end as usize - 1;
        let Some(indent) = self.indent_within(parent, layout) else {
            return match last {
                Some(last) => self.insert(last.value.end as usize, format!(", {text}")),
                None => self.insert(closer, text.into()),
            };
        };
        let comma = match last {
            Some(last) if last.comma.is_none() => {
                self.insert(last.value.end as usize, ",".into());
                ""
            }
            _ => ",",
        };
        // After any comments, each of which so stays with the item that it is beside.
        let content_end = self.tree.text[..closer].trim_ascii_end().len();
        match self.tree.text[content_end..closer].find(LINE_ENDS) {
            Some(gap) => self.insert(content_end + gap, format!("\n{indent}{text}{comma}")),
            None if last.is_some() => self.insert(content_end, format!("\n{indent}{text}{comma}")),
            None => {
                let outer = self.indent_at(parent.body.start as usize);
                self.insert(closer, format!("\n{indent}{text}{comma}\n{outer}"));
            }
        }
    }

    /// The indent for a new item in `parent`, if that should have a line of its own.
    fn indent_within(&self, parent: &Item, layout: Layout) -> Option<String> {
        match self.tree.inside(parent).flatten().last() {
            Some(last) => {
                self.starts_line(&last).then(|| self.indent_at(last.span().start as usize).into())
            }
            None => (layout == Layout::Lines || self.tree.slice(parent.body).contains(LINE_ENDS))
                .then(|| deeper(self.indent_at(parent.body.start as usize))),
        }
    }

    /// Removes `item` with its comma, and its line if nothing else is on it. Comments beside it stay.
    pub fn remove(&mut self, parent: &Item, item: &Item) {
        let text = self.tree.text;
        let Range { start, mut end } = item.span().range();
        let previous = self.tree.inside(parent).flatten().take_while(|it| it.value != item.value);
        match (item.comma, previous.last().and_then(|previous| previous.comma)) {
            (Some(comma), _) if text[end..comma.start as usize].trim().is_empty() => {
                end = comma.end as usize;
            }
            // Without a comma of its own it is the last, and the list keeps its habit.
            (Some(comma), _) | (None, Some(comma)) => self.replace(comma, ""),
            (None, None) => {}
        }
        let before = text[..start].trim_end_matches(BLANKS);
        let after = text[end..].trim_start_matches(BLANKS);
        let range = if before.ends_with(LINE_ENDS) && after.starts_with(LINE_ENDS) {
            before.len()..text.len() - after.strip_prefix("\r\n").unwrap_or(&after[1..]).len()
        } else if !before.ends_with(LINE_ENDS) && after.starts_with([')', ']', '\n', '\r']) {
            before.len()..end
        } else {
            start..text.len() - after.len()
        };
        self.changes.push((range, String::new()));
    }

    /// Items that each have a line to themselves take the comments at the end of it with them.
    pub fn swap(&mut self, a: &Item, b: &Item) {
        if a.value == b.value {
            return;
        }
        let comments = self.comment_after(a).zip(self.comment_after(b));
        for (a, b) in [(a.value, b.value)].into_iter().chain(comments) {
            self.replace(a, self.tree.slice(b));
            self.replace(b, self.tree.slice(a));
        }
    }

    /// The rest of the item's line, if that is blank or a line comment.
    pub fn comment_after(&self, item: &Item) -> Option<Span> {
        let start = item.comma.unwrap_or(item.value).end as usize;
        let rest = self.tree.text[start..].split(LINE_ENDS).next()?;
        let is_comment = rest.trim().is_empty() || rest.trim_start().starts_with("//");
        is_comment.then(|| Span::new(start, start + rest.len()))
    }

    pub fn starts_line(&self, item: &Item) -> bool {
        self.line_before(item.span().start as usize).trim_matches(BLANKS).is_empty()
    }

    fn line_before(&self, at: usize) -> &'a str {
        self.tree.text[..at].rsplit(LINE_ENDS).next().unwrap_or_default()
    }

    pub fn indent_at(&self, at: usize) -> &'a str {
        let line = self.line_before(at);
        &line[..line.len() - line.trim_start_matches(BLANKS).len()]
    }
}

/// How `text` ends its lines.
pub(super) fn line_end(text: &str) -> &str {
    match text.find(LINE_ENDS).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) => &rest[..1],
        None => "\n",
    }
}

pub(super) fn deeper(indent: &str) -> String {
    let step = if indent.contains('\t') { "\t" } else { "    " };
    format!("{indent}{step}")
}
