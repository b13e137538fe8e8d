//! Where one word, string or comment ends.

/// The words, strings, comments and punctuation of RON text, each with its offset. The text may be
/// half typed: a string or a comment that is never closed takes the rest.
///
/// ```
/// let tokens = Vec::from_iter(carrot_signals_format::split_tokens("(name: \"a, b"));
/// assert_eq!(tokens, [(0, "("), (1, "name"), (5, ":"), (7, "\"a, b")]);
/// ```
pub fn split_tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let len = match rest.as_bytes() {
            [] => return None,
            [b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b':', ..] => Some(1),
            [b'/', b'/' | b'*', ..] => comment_len(rest),
            [b'"', ..] => quoted_len(&rest[1..], b'"', true).map(|len| len + 1),
            _ => {
                let word = word(rest);
                prefixed_len(word, &rest[word.len()..]).map(|len| word.len() + len)
            }
        };
        let at = text.len() - rest.len();
        let (token, after) = rest.split_at(len.unwrap_or(rest.len()));
        rest = after;
        Some((at, token))
    })
}

/// RON's white space beyond ASCII, and the spaces that come with pasted text or an input method.
pub(super) fn is_wide_space(character: char) -> bool {
    !character.is_ascii()
        && (character.is_whitespace() || matches!(character, '\u{200e}' | '\u{200f}'))
}

/// What word processors put in place of straight quotes.
pub(crate) const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

/// The word that `text` starts with, or one wide space. An apostrophe inside it opens nothing.
pub(super) fn word(text: &str) -> &str {
    let ends_word = |character| match character {
        ' ' | '\t'..='\r' | ',' | ':' | '"' | '/' => true,
        '(' | ')' | '[' | ']' | '{' | '}' => true,
        other => is_wide_space(other),
    };
    let first =
        character_len(text).or_else(|| curly_len(text)).unwrap_or(text.ceil_char_boundary(1));
    if text.starts_with(is_wide_space) {
        return &text[..first];
    }
    text[first..].find(ends_word).map_or(text, |len| &text[..first + len])
}

/// The length of the `'c'` or `b'c'` that `text` starts with, or of text that is quoted like one.
fn character_len(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('b').unwrap_or(text).strip_prefix('\'')?;
    let len = match rest.as_bytes() {
        [b'\'' | b'\n' | b'\r', b'\'', ..] => 2,
        _ => quoted_len(rest, b'\'', false)?,
    };
    Some(text.len() - rest.len() + len)
}

/// The length of the text in curly quotes that `text` starts with, so that it is one mistake.
fn curly_len(text: &str) -> Option<usize> {
    let inside = text.strip_prefix(['“', '”', '„'])?;
    let end = inside.find(['“', '”', '„', '"', '\n'])?;
    let rest = inside[end..].strip_prefix(['“', '”', '"'])?;
    Some(text.len() - rest.len())
}

/// How much of `rest` belongs to `word` because that is the prefix of a raw or byte string.
pub(super) fn prefixed_len(word: &str, rest: &str) -> Option<usize> {
    match (word.trim_end_matches('#'), rest.strip_prefix('"')) {
        ("r" | "br", Some(inside)) => {
            let closer = format!("\"{}", word.trim_start_matches(['b', 'r']));
            Some(1 + inside.find(&closer)? + closer.len())
        }
        ("b", Some(inside)) => Some(1 + quoted_len(inside, b'"', true)?),
        _ => Some(0),
    }
}

/// The length up to and including the closing quote.
pub(super) fn quoted_len(text: &str, quote: u8, spans_lines: bool) -> Option<usize> {
    let mut at = 0;
    loop {
        match *text.as_bytes().get(at)? {
            b'\\' => at += 2,
            b'\n' | b'\r' if !spans_lines => return None,
            byte if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

pub(super) fn comment_len(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find(['\n', '\r']).unwrap_or(text.len()));
    }
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (at, depth) = (at + 2, depth + 1),
            b"*/" => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    Some(at)
}
