//! Splitting text into tokens and pairing its brackets, in one pass and without recursion.

use super::{
    Flaw, MAX_NESTING, Span,
    lexemes::{comment_len, is_wide_space, prefixed_len, quoted_len, word},
};
use crate::MAX_FILE_BYTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Round,
    Square,
    Curly,
    String,
    /// A number, a name, a character, or anything else without quotes.
    Word,
    Colon,
    Comma,
}

/// A bracket's token spans all that it encloses, and is followed by the tokens inside it.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub shape: Shape,
    pub span: Span,
    /// The index of the next token that is not inside this one.
    pub next: u32,
}

pub(crate) struct Tree<'a> {
    pub text: &'a str,
    pub(super) tokens: Vec<Token>,
}

impl<'a> Tree<'a> {
    /// Fails only where the rest of the text cannot be made sense of.
    pub fn new(text: &'a str) -> Result<Self, Flaw> {
        if text.len() > MAX_FILE_BYTES {
            return Err(Flaw::new(Span::default(), "the text is larger than 16 MiB"));
        }
        let mut tree = Self { text, tokens: Vec::with_capacity(text.len() / 4) };
        match tree.scan() {
            Ok(()) => Ok(tree),
            Err(flaw) if flaw.is_too_deep => Err(flaw),
            Err(flaw) => Err(Flaw { cause: tree.runaway_string().or(flaw.cause), ..flaw }),
        }
    }

    pub fn slice(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    /// Whatever stands outside strings and comments and is not punctuation.
    pub fn words(&self) -> impl Iterator<Item = Span> {
        self.tokens.iter().filter(|token| token.shape == Shape::Word).map(|token| token.span)
    }

    fn scan(&mut self) -> Result<(), Flaw> {
        let (text, mut at) = (self.text, 0);
        let mut open = Vec::new();
        while let Some(&byte) = text.as_bytes().get(at) {
            let start = at;
            let here = Span::new(start, start + 1);
            let unclosed = |what| Flaw::new(here, format!("this {what} is never closed"));
            at += 1;
            let shape = match byte {
                b' ' | b'\t'..=b'\r' => continue,
                0..=0x1f => {
                    let message = format!("stray control character U+{byte:04X}");
                    return Err(Flaw::new(here, message));
                }
                b',' => Shape::Comma,
                b':' => Shape::Colon,
                b'(' | b'[' | b'{' if open.len() == MAX_NESTING => {
                    let message = format!("brackets nest more than {MAX_NESTING} deep");
                    return Err(Flaw { is_too_deep: true, ..Flaw::new(here, message) });
                }
                b'(' | b'[' | b'{' => {
                    open.push(self.tokens.len());
                    bracket_shape(byte)
                }
                b')' | b']' | b'}' => {
                    self.close(open.pop(), here)?;
                    continue;
                }
                b'/' if matches!(text.as_bytes().get(at), Some(b'/' | b'*')) => {
                    at = start + comment_len(&text[start..]).ok_or_else(|| unclosed("comment"))?;
                    continue;
                }
                b'"' => {
                    at += quoted_len(&text[at..], b'"', true).ok_or_else(|| unclosed("string"))?;
                    Shape::String
                }
                _ => {
                    let word = word(&text[start..]);
                    at = start + word.len();
                    if word.starts_with(is_wide_space) {
                        continue;
                    }
                    match prefixed_len(word, &text[at..]).ok_or_else(|| unclosed("string"))? {
                        0 => Shape::Word,
                        len => {
                            at += len;
                            Shape::String
                        }
                    }
                }
            };
            let next = self.tokens.len() as u32 + 1;
            self.tokens.push(Token { shape, span: Span::new(start, at), next });
        }
        open.pop().map_or(Ok(()), |index| {
            let span = self.tokens[index].span;
            Err(Flaw::new(span, format!("this `{}` is never closed", self.slice(span))))
        })
    }

    fn close(&mut self, opener: Option<usize>, closer: Span) -> Result<(), Flaw> {
        let found = self.slice(closer);
        let Some(index) = opener else {
            return Err(Flaw::new(closer, format!("this `{found}` closes nothing")));
        };
        let next = self.tokens.len() as u32;
        let token = &mut self.tokens[index];
        let wanted = match token.shape {
            Shape::Round => ")",
            Shape::Square => "]",
            _ => "}",
        };
        if found != wanted {
            let flaw = Flaw::new(closer, format!("expected `{wanted}`, found `{found}`"));
            return Err(Flaw { cause: Some(("this is still open", token.span)), ..flaw });
        }
        (token.span.end, token.next) = (closer.end, next);
        Ok(())
    }

    /// One lost quote turns the rest of a file inside out, and shows first as a string over two lines.
    fn runaway_string(&self) -> Option<(&'static str, Span)> {
        let mut strings = self.tokens.iter().filter(|token| token.shape == Shape::String);
        let string = strings.find(|token| self.slice(token.span).contains('\n'))?;
        let hint = match self.slice(string.span).lines().next()?.contains('”') {
            true => "the curly quote on this line does not end the text; type a straight `\"`",
            false => "a `\"` may be missing on this line",
        };
        Some((hint, string.span))
    }
}

fn bracket_shape(opener: u8) -> Shape {
    match opener {
        b'(' => Shape::Round,
        b'[' => Shape::Square,
        _ => Shape::Curly,
    }
}
