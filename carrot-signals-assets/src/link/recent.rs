//! Most lines are a recent one with another value. Both ends remember the same recent lines, so that
//! such a line is sent as a slot and a value, and read without allocating.

use std::{borrow::Cow, hash::BuildHasher};

use foldhash::fast::FixedState;

use super::protocol::ToTool;
use crate::probe::{Event, Line};

pub struct Recent(Vec<Option<Line>>);

impl Default for Recent {
    fn default() -> Self {
        Self(vec![None; usize::from(u8::MAX) + 1])
    }
}

impl Recent {
    /// The message for `line`, which must then be sent.
    #[inline]
    pub fn encode<'a>(&mut self, frame: u64, line: &'a Line) -> ToTool<'a> {
        let slot = slot_of(line);
        let is_alike = |old: &Line| {
            old.depth == line.depth && old.name == line.name && old.event == line.event
        };
        if self.0[usize::from(slot)].as_ref().is_some_and(is_alike) {
            return ToTool::LineAgain { frame, slot, value: &line.value };
        }
        self.remember(slot, line.clone());
        ToTool::Line { frame, slot, line: Cow::Borrowed(line) }
    }

    pub fn remember(&mut self, slot: u8, line: Line) -> &Line {
        self.0[usize::from(slot)].insert(line)
    }

    pub fn recall(&mut self, slot: u8, value: &str) -> Option<&Line> {
        let line = self.0[usize::from(slot)].as_mut()?;
        value.clone_into(&mut line.value);
        Some(line)
    }
}

/// By the addresses of its names, which the library shares between its lines.
fn slot_of(line: &Line) -> u8 {
    let origin = match &line.event {
        Event::Action { listener, .. } => listener.as_ptr().addr(),
        Event::Dispatch(cause) => cause.place.as_ref().map_or(0, |place| place.line as usize),
        _ => 0,
    };
    FixedState::default().hash_one((line.name.as_ptr().addr(), origin + line.depth)) as u8
}
