//! Writing to the terminal, or to whatever stands in for it.

use std::{
    fmt::Display,
    io::{ErrorKind, Write},
};

use anyhow::{Context, Result};

/// Colour is dropped where it would not show. A reader that has had enough, as `head` does, is no error.
pub fn print(text: impl Display) -> Result<()> {
    let mut out = anstream::stdout();
    match out.write_all(text.to_string().as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write the output"),
    }
}

pub fn complain(text: impl Display) {
    _ = anstream::stderr().write_all(text.to_string().as_bytes());
}

pub fn counted(count: usize, noun: impl Display) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
