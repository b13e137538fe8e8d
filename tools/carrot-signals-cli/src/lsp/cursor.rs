//! Where the cursor is among the brackets, in text that need not parse.

use std::ops::Range;

use carrot_signals_format::{Literal, split_tokens};

pub struct Cursor<'a> {
    /// The brackets that it is in, from the outermost.
    pub brackets: Vec<Bracket<'a>>,
    /// The word that it is in, or the inside of the string.
    pub typed: Range<usize>,
    pub quotes: Quotes,
    text: &'a str,
    line_end: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quotes {
    None,
    Open,
    Closed,
}

#[derive(Clone, Default)]
pub struct Bracket<'a> {
    pub closer: &'a str,
    /// The token before it, which may name a variant.
    pub after: &'a str,
    /// The field whose value the cursor is in.
    pub key: Option<&'a str>,
    /// How many commas come before the cursor.
    pub index: usize,
    /// Its fields on both sides of the cursor, each with the string that it holds.
    pub fields: Vec<(&'a str, Option<&'a str>)>,
}

impl Bracket<'_> {
    pub fn has(&self, field: &str) -> bool {
        self.fields.iter().any(|(key, _)| *key == field)
    }

    pub fn string(&self, field: &str) -> Option<String> {
        Literal::new(self.fields.iter().find(|(key, _)| *key == field)?.1?).ok()?.parse().ok()
    }
}

impl<'a> Cursor<'a> {
    /// `None` in a comment, and in a string of several lines.
    pub fn new(text: &'a str, offset: usize) -> Option<Self> {
        let line_end = text[offset..].find(['\n', '\r']).map_or(text.len(), |len| offset + len);
        let mut before = Vec::from_iter(split_tokens(&text[..offset]));
        let touched = before.pop_if(|(at, it)| *at + it.len() == offset && goes_on(it, 'a'));
        let (start, token) = touched.unwrap_or((offset, ""));
        if is_comment(token) || token.contains(['\n', '\r']) {
            return None;
        }
        let line = Vec::from_iter(split_tokens(&text[start..line_end]).map(|(_, token)| token));
        let (typed, quotes) = match (token.starts_with('"'), &line[..]) {
            // An unclosed string pairs with the next one, which leaves the line's last quote open.
            (true, [.., last]) if !is_comment(last) && goes_on(last, ' ') => {
                (start + 1..offset, Quotes::Open)
            }
            (true, [string, ..]) => (start + 1..start + string.len() - 1, Quotes::Closed),
            (_, [word, ..]) if !token.is_empty() => (start..start + word.len(), Quotes::None),
            _ => (offset..offset, Quotes::None),
        };

        let mut brackets = Vec::new();
        let mut before = before.into_iter().map(|(_, token)| token);
        read(&mut brackets, &mut before, 0);
        let rest = &text[typed.end + usize::from(quotes == Quotes::Closed)..];
        let mut after = split_tokens(rest).map(|(_, token)| token);
        for bracket in brackets.iter_mut().rev() {
            let mut inner = vec![bracket.clone()];
            let closer = read(&mut inner, &mut after, 1);
            bracket.fields = inner.swap_remove(0).fields;
            if closer != Some(bracket.closer) {
                break;
            }
        }
        Some(Self { brackets, typed, quotes, text, line_end })
    }

    /// The text without the rest of this line, and with the closing brackets that it then lacks.
    pub fn balanced_text(&self) -> String {
        let start = self.typed.start - usize::from(self.quotes != Quotes::None);
        let rest = &self.text[self.line_end..];
        let count = |of: &str| split_tokens(rest).filter(|(_, it)| of.contains(it)).count();
        let closed_later = count(") ] }").saturating_sub(count("( [ {"));
        let closers = self.brackets.iter().skip(closed_later).rev().map(|it| it.closer);
        format!("{}{},{rest}", &self.text[..start], String::from_iter(closers))
    }
}

/// Follows `tokens` up to a closing bracket that would leave fewer than `keep` open, and returns it.
fn read<'a>(
    open: &mut Vec<Bracket<'a>>,
    tokens: &mut impl Iterator<Item = &'a str>,
    keep: usize,
) -> Option<&'a str> {
    let mut last = "";
    for token in tokens.filter(|it| !is_comment(it)) {
        let opened = |closer| Bracket { closer, after: last, ..Bracket::default() };
        match (token, open.len(), open.last_mut()) {
            ("(", ..) => open.push(opened(")")),
            ("[", ..) => open.push(opened("]")),
            ("{", ..) => open.push(opened("}")),
            (")" | "]" | "}", depth, _) if depth == keep => return Some(token),
            (")" | "]" | "}", ..) => _ = open.pop(),
            (",", _, Some(bracket)) => (bracket.key, bracket.index) = (None, bracket.index + 1),
            (":", _, Some(bracket)) => {
                bracket.key = Some(last);
                bracket.fields.push((last, None));
            }
            (_, _, Some(bracket)) if last == ":" && token.ends_with('"') => {
                bracket.fields.last_mut()?.1 = Some(token);
            }
            _ => {}
        }
        last = token;
    }
    None
}

/// Whether `next` would become a part of `token`.
fn goes_on(token: &str, next: char) -> bool {
    split_tokens(&format!("{token}{next}")).next().is_some_and(|(_, it)| it.len() > token.len())
}

fn is_comment(token: &str) -> bool {
    token.starts_with("//") || token.starts_with("/*")
}
