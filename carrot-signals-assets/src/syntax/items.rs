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

impl Tree<'_> {
    /// What follows any `#![..]` attributes.
    pub fn top_level(&self) -> Items<'_> {
        let mut at = 0;
        while let [mark, attribute, ..] = &self.tokens[at..]
            && self.slice(mark.span) == "#!"
            && attribute.shape == Shape::Square
        {
            at = attribute.next as usize;
        }
        Items { text: self.text, tokens: &self.tokens, at, unseparated: None }
    }

    pub fn inside(&self, item: &Item) -> Items<'_> {
        let tokens = &self.tokens[..self.tokens[item.token].next as usize];
        Items { text: self.text, tokens, at: item.token + 1, unseparated: None }
    }

    pub fn field(&self, entry: &Item, name: &str) -> Option<Item> {
        self.inside(entry).flatten().find(|it| it.key.is_some_and(|key| self.slice(key) == name))
    }

    /// The item with its value taken out of any `Some(..)`.
    pub fn without_some(&self, item: Item) -> Item {
        if self.slice(Span { end: item.body.start, ..item.value }).trim_end() == "Some" {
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
            let word = word.strip_prefix("r#").unwrap_or(word);
            word.starts_with(|it: char| it.is_alphabetic() || it == '_')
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

    fn take_comma(&mut self) -> Option<Span> {
        self.is_at(0, Shape::Comma).then(|| self.take().span)
    }
}

impl Iterator for Items<'_> {
    type Item = Result<Item, Flaw>;

    fn next(&mut self) -> Option<Self::Item> {
        let first = *self.tokens.get(self.at)?;
        if let Some(previous) = self.unseparated.take() {
            return Some(Err(Flaw::new(previous, "expected `,` after this")));
        }
        let has_key =
            matches!(first.shape, Shape::Word | Shape::String) && self.is_at(1, Shape::Colon);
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
        let Token { shape, span: body, .. } = self.take();
        let (value, comma) = (Span { start, end: body.end }, self.take_comma());
        self.unseparated = comma.is_none().then_some(value);
        Some(Ok(Item { key, value, body, shape, comma, token }))
    }
}
