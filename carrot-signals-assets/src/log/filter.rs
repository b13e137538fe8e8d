//! Choosing lines of the log.

use super::{Event, Line};

/// Words that a line must have, in any letter case, and words after a `-` that it must not.
///
/// A note, such as that of dropped lines, always passes: it may stand for lines that would have.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// Each with whether it is wanted.
    words: Vec<(String, bool)>,
}

impl Filter {
    /// Reads words such as `damage -tick`. With none, every line passes.
    pub fn new(words: &str) -> Self {
        let read = |word: &str| match word.strip_prefix('-').filter(|rest| !rest.is_empty()) {
            Some(unwanted) => (unwanted.to_lowercase(), false),
            None => (word.to_lowercase(), true),
        };
        Self { words: words.split_whitespace().map(read).collect() }
    }

    /// Whether `line` is to be shown.
    pub fn accepts(&self, line: &Line) -> bool {
        if self.words.is_empty() || matches!(line.event, Event::Note | Event::Dropped(_)) {
            return true;
        }
        let text = line.to_string().to_lowercase();
        self.words.iter().all(|(word, is_wanted)| text.contains(word) == *is_wanted)
    }
}
