//! Writing a user's text so that it stays text.

use std::{borrow::Cow, path::Path};

/// `text` as a RON string, quotes included.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", printable(&text.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// `text` on one line, with escapes for the characters that would steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_steering) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match is_steering(character) {
            true => escaped.extend(character.escape_default()),
            false => escaped.push(character),
        }
    }
    escaped.into()
}

/// Control characters, line separators, and the marks that reorder the text around them.
pub(crate) fn is_steering(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A name as messages show it.
pub fn shown(name: &str) -> String {
    const LONGEST: usize = 200;
    let end = name.floor_char_boundary(LONGEST);
    format!("`{}{}`", printable(&name[..end]), if end < name.len() { "…" } else { "" })
}

/// A path as messages show it.
pub fn shown_path(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
