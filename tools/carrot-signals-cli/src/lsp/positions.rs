//! Between byte offsets and the protocol's lines and UTF-16 columns.

use std::ops::Range;

use anyhow::{Context, Result};
use line_index::{LineIndex, TextSize, WideEncoding::Utf16, WideLineCol};
use serde::Deserialize;
use serde_json::{Value, json};

pub struct Positions<'a> {
    text: &'a str,
    lines: LineIndex,
}

impl<'a> Positions<'a> {
    pub fn new(text: &'a str) -> Self {
        // The index ends lines only at `\n`. The protocol also does at a lone `\r`.
        Self { text, lines: LineIndex::new(&text.replace("\r\n", " \n").replace('\r', "\n")) }
    }

    pub fn range(&self, bytes: Range<usize>) -> Value {
        let [start, end] = [bytes.start, bytes.end].map(|offset| {
            let at =
                self.lines.line_col(TextSize::new(self.text.floor_char_boundary(offset) as u32));
            let column = self.lines.to_wide(Utf16, at).map_or(at.col, |wide| wide.col);
            json!({"line": at.line, "character": column})
        });
        json!({"start": start, "end": end})
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: &Value) -> Result<usize> {
        let number = |field| u32::deserialize(&position[field]).context("a bad position");
        let wide = WideLineCol { line: number("line")?, col: number("character")? };
        let Some(line) = self.lines.line(wide.line) else { return Ok(self.text.len()) };
        let column = self.lines.to_utf8(Utf16, wide).map_or(usize::MAX, |it| it.col as usize);
        let written = self.text[line].trim_end_matches(['\r', '\n']);
        Ok(usize::from(line.start()) + written.floor_char_boundary(column))
    }
}
