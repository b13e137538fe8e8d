//! The comma-separated contents of one pair of brackets. A slip here spoils only its own item.

use super::{Flaw, Shape, Span, Tree, tokens::Token};

/// `key: value,` where the key and the comma are optional.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    pub key: Option<Span>,
    pub value: Span,
    /// The value without the name that may precede its round brackets.
    pub body: Span,
    pub shape: Shape,
    pub comma: Option<Span>,
    token: usize,
}

impl Item {
    pub fn is_list(&self) -> bool {
        self.shape == Shape::Square
    }

    pub fn value_only(self) -> Self {
        Self { key: None, comma: None, ..self }
    }

    /// Key and value together.
    pub fn span(&self) -> Span {
        Span { start: self.key.unwrap_or(self.value).start, end: self.value.end }
    }
}

pub(crate) struct Items<'t> {
    text: &'t str,
    /// Ends where the brackets do.
    tokens: &'t [Token],
    at: usize,
    /// The item before, if it lacked its comma.
    unseparated: Option<Span>,
}

impl<'a> Tree<'a> {
    /// What follows any `#![..]` attributes.
    pub fn top_level(&self) -> Items<'_> {
        let mut at = 0;
        loop {
            let word = |offset| self.tokens.get(at + offset).map(|it: &Token| self.slice(it.span));
            let marks = match (word(0), word(1)) {
                (Some("#!"), _) => 1,
                (Some("#"), Some("!")) => 2,
                _ => break,
            };
            match self.tokens.get(at + marks) {
                Some(attribute) if attribute.shape == Shape::Square => at = attribute.next as usize,
                _ => break,
            }
        }
        Items { text: self.text, tokens: &self.tokens, at, unseparated: None }
    }

    /// Whether the item's value is several words.
    pub fn is_prose(&self, item: &Item) -> bool {
        item.body != self.tokens[item.token].span
    }

    /// The name that a key spells.
    pub fn key(&self, key: Span) -> &'a str {
        let written = self.slice(key);
        written.strip_prefix("r#").unwrap_or(written)
    }

    pub fn inside(&self, item: &Item) -> Items<'_> {
        let tokens = &self.tokens[..self.tokens[item.token].next as usize];
        Items { text: self.text, tokens, at: item.token + 1, unseparated: None }
    }

    /// Every string in the item's value, however deep.
    pub fn strings(&self, item: &Item) -> impl Iterator<Item = Span> {
        let tokens = &self.tokens[item.token..self.tokens[item.token].next as usize];
        tokens.iter().filter(|token| token.shape == Shape::String).map(|token| token.span)
    }

    pub fn field(&self, entry: &Item, name: &str) -> Option<Item> {
        self.inside(entry).flatten().find(|it| it.key.is_some_and(|key| self.key(key) == name))
    }

    /// The item with its value taken out of any `Some(..)`.
    pub fn without_some(&self, item: Item) -> Item {
        if item.value != item.body && self.slice(self.tokens[item.token - 1].span) == "Some" {
            let mut inside = self.inside(&item);
            if let (Some(Ok(inner @ Item { key: None, .. })), None) = (inside.next(), inside.next())
            {
                return inner;
            }
        }
        item
    }
}

impl Items<'_> {
    fn is_at(&self, offset: usize, shape: Shape) -> bool {
        self.tokens.get(self.at + offset).is_some_and(|token| token.shape == shape)
    }

    fn is_at_identifier(&self) -> bool {
        let is_identifier = |word: &str| {
            let is_raw_part = |it: char| !it.is_ascii_punctuation() || "_.+-".contains(it);
            word.strip_prefix("r#").is_some_and(|it| !it.is_empty() && it.chars().all(is_raw_part))
                || word.starts_with(|it: char| it.is_alphabetic() || it == '_')
                    && !word.contains(|it: char| it.is_ascii_punctuation() && it != '_')
                    && !matches!(word, "None" | "true" | "false")
        };
        self.is_at(0, Shape::Word) && is_identifier(&self.text[self.tokens[self.at].span.range()])
    }

    fn take(&mut self) -> Token {
        let token = self.tokens[self.at];
        self.at = token.next as usize;
        token
    }

    fn is_at_key(&self) -> bool {
        (self.is_at(0, Shape::Word) || self.is_at(0, Shape::String)) && self.is_at(1, Shape::Colon)
    }

    /// Takes the words up to the next comma, key or bracket, so that prose counts as one slip.
    fn take_prose(&mut self) -> Option<Span> {
        let (start, mut end) = (self.tokens.get(self.at)?.span.start, None);
        while [Shape::Word, Shape::String, Shape::Colon].iter().any(|it| self.is_at(0, *it))
            && !self.is_at_key()
        {
            end = Some(self.take().span.end);
        }
        Some(Span { start, end: end? })
    }

    fn take_comma(&mut self) -> Option<Span> {
        self.is_at(0, Shape::Comma).then(|| self.take().span)
    }
}

impl Iterator for Items<'_> {
    type Item = Result<Item, Flaw>;

    fn next(&mut self) -> Option<Self::Item> {
        let first = *self.tokens.get(self.at)?;
        if let Some(previous) = self.unseparated.take() {
            let Some(prose) = self.take_prose() else {
                return Some(Err(Flaw::new(previous, "expected `,` after this")));
            };
            self.take_comma();
            return Some(Err(Flaw::new(prose, "expected `,` here, not this")));
        }
        let has_key = self.is_at_key();
        let key = has_key.then_some(first.span);
        self.at += 2 * usize::from(has_key);

        if self.at == self.tokens.len()
            || self.is_at(0, Shape::Comma)
            || self.is_at(0, Shape::Colon)
        {
            while self.is_at(0, Shape::Comma) || self.is_at(0, Shape::Colon) {
                self.at += 1;
            }
            let message =
                if has_key { "expected a value for this" } else { "expected a value here" };
            return Some(Err(Flaw::new(first.span, message)));
        }
        let start = self.tokens[self.at].span.start;
        self.at += usize::from(self.is_at_identifier() && self.is_at(1, Shape::Round));
        let token = self.at;
        let Token { shape, span: mut body, .. } = self.take();
        if shape == Shape::Word {
            body.end = self.take_prose().unwrap_or(body).end;
        }
        let (value, comma) = (Span { start, end: body.end }, self.take_comma());
        // A stray word is at fault itself, whatever follows it.
        let is_stray = shape == Shape::Word && !has_key;
        self.unseparated = (comma.is_none() && !is_stray).then_some(value);
        Some(Ok(Item { key, value, body, shape, comma, token }))
    }
}
