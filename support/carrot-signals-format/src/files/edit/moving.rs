//! Copying an entry, and moving one within its file or to another.

use std::{ops::Range, path::Path};

use super::{rename::mentions, rewrite::find_entry, splice::Splice};
use crate::{
    Documents, Error, Kind,
    syntax::{Item, Shape, Span, Tree, unix_newlines},
};

/// An entry's text with the comments that belong to it.
#[derive(Default)]
struct Cutting {
    /// Whole lines, without the first one's indent, and up to the entry's own.
    above: String,
    entry: String,
    beside: String,
    /// What its lines were indented by, unless a string spans them and they must stay as they are.
    indent: Option<String>,
}

/// # Copying and moving
impl Documents {
    /// Adds a copy of an asset, named `new`, at the end of its file. Where the original refers to
    /// itself, so does the copy. It has no `was`.
    pub fn duplicate(&mut self, kind: Kind, name: &str, new: &str) -> Result<(), Error> {
        let new_text = self.free_name(kind, new)?;
        let (file, _) = self.find_written(kind, name)?;
        let (path, mut spans) = (file.path().to_owned(), mentions(file, kind, name));
        spans.sort_by_key(|span| std::cmp::Reverse(span.start));
        let mut cutting = Cutting::default();
        self.edit_entry(kind, name, |splice, _, entry| {
            let Range { start, end } = entry.value.range();
            let mut text = splice.tree.slice(entry.value).to_owned();
            for span in
                spans.iter().map(|it| it.range()).filter(|it| (start..end).contains(&it.start))
            {
                text.replace_range(
                    span.start - start..span.end - start,
                    &splice.escaped(&new_text),
                );
            }
            cutting.entry = splice.unescaped(&unix_newlines(&text));
            Ok(())
        })?;
        self.at_once(|files| {
            files.paste(&path, kind, new, &cutting)?;
            files.edit_entry(kind, new, |splice, _, entry| {
                splice.set_field(entry, "was", None);
                Ok(())
            })
        })
    }

    /// Moves an asset to the end of `file`, which is made if need be. The comments inside it, right
    /// above it and at the end of its line go with it.
    pub fn move_to(&mut self, kind: Kind, name: &str, file: impl AsRef<Path>) -> Result<(), Error> {
        if self.names(kind).filter(|it| *it == name).count() > 1 {
            return Err(Error::Ambiguous(kind, name.into()));
        }
        self.at_once(|files| {
            let mut cutting = Cutting::default();
            files.edit_entry(kind, name, |splice, list, entry| {
                cutting = cut_comments(splice, list, entry);
                Ok(())
            })?;
            files.remove(kind, name)?;
            files.paste(file.as_ref(), kind, name, &cutting)
        })
    }

    /// Exchanges the places of two listeners in their file, and so the order in which they respond.
    /// Their comments go with them.
    pub fn swap_listeners(&mut self, a: &str, b: &str) -> Result<(), Error> {
        let files = self.clone();
        let (file, other) = files.find_written(Kind::Listener, b)?;
        if self.file_of(Kind::Listener, a)?.path() != file.path() {
            return Err(Error::DifferentFiles(a.into(), b.into()));
        }
        self.edit_entry(Kind::Listener, a, |splice, list, entry| {
            let tree = splice.tree;
            let with_comments = |mut item: Item| {
                let above = splice.starts_line(&item).then(|| comments_above(tree, list, &item));
                item.value.start = above.flatten().map_or(item.value.start, |it| it.start);
                item
            };
            let [a, b] = [*entry, find_entry(tree, &other).1].map(with_comments);
            splice.swap(&a, &b);
            Ok(())
        })
    }

    /// Lets `add` find the place and the layout, and then fills that in.
    fn paste(
        &mut self,
        file: &Path,
        kind: Kind,
        name: &str,
        cutting: &Cutting,
    ) -> Result<(), Error> {
        self.add(file, kind, name, "")?;
        self.edit_entry(kind, name, |splice, _, entry| {
            let Cutting { above, entry: text, beside, indent: old_indent } = cutting;
            let start = entry.value.start as usize;
            let indent = splice.indent_at(start);
            let is_inline = !above.is_empty() && !splice.starts_line(entry);
            let gap = if is_inline { format!("\n{indent}") } else { String::new() };
            let mut text = format!("{above}{}", splice.escaped(text));
            if let Some(old) = old_indent {
                text = text.replace(&format!("\n{old}"), &format!("\n{indent}"));
            }
            splice.replace(entry.value, &(gap + &text));
            if !beside.is_empty() {
                let is_last_on_line = splice.comment_after(entry).is_some();
                let gap = if is_last_on_line { String::new() } else { format!("\n{indent}") };
                splice.insert(
                    entry.comma.unwrap_or(entry.value).end as usize,
                    format!("{beside}{gap}"),
                );
            }
            Ok(())
        })
    }
}

/// Takes the entry's comments out of the file, and returns them with its text.
fn cut_comments(splice: &mut Splice, list: &Item, entry: &Item) -> Cutting {
    let tree = splice.tree;
    let indent = splice.indent_at(entry.value.start as usize);
    let text = splice.unescaped(&unix_newlines(tree.slice(entry.value)));
    let mut cut = |span: Option<Span>| {
        span.iter().for_each(|span| splice.replace(*span, ""));
        span.map(|span| unix_newlines(tree.slice(span)).into_owned()).unwrap_or_default()
    };
    let reader = Splice::new(tree, false);
    Cutting {
        above: cut(reader.starts_line(entry).then(|| comments_above(tree, list, entry)).flatten()),
        entry: text,
        beside: cut(reader.comment_after(entry).filter(|it| !tree.slice(*it).trim().is_empty())),
        indent: (!has_long_string(tree, entry)).then(|| indent.into()),
    }
}

/// From the first of the comment lines that no blank line parts from `entry`, up to it.
fn comments_above(tree: &Tree, list: &Item, entry: &Item) -> Option<Span> {
    let previous = tree.inside(list).flatten().take_while(|it| it.value != entry.value).last();
    let gap_start = previous.map_or(list.body.start + 1, |it| it.comma.unwrap_or(it.value).end);
    let gap = tree.slice(Span { start: gap_start, end: entry.value.start });
    // The first line is the end of the previous one, and the last is the entry's indent.
    let mut lines = gap.split_once('\n')?.1.rsplit('\n');
    let indent = lines.next()?.len();
    let above: usize = lines.take_while(|it| !it.trim().is_empty()).map(|it| it.len() + 1).sum();
    let comments = gap[gap.len() - indent - above..].trim_start();
    let is_whole = Tree::new(comments).is_ok_and(|it| it.top_level().next().is_none());
    let end = entry.value.start as usize;
    is_whole.then(|| Span::new(end - comments.len(), end))
}

pub(super) fn has_long_string(tree: &Tree, item: &Item) -> bool {
    match item.shape {
        Shape::Round | Shape::Square | Shape::Curly => {
            tree.inside(item).any(|it| it.map_or(true, |it| has_long_string(tree, &it)))
        }
        _ => tree.slice(item.span()).contains(['\n', '\r']),
    }
}
