//! Delayed events, as a vector in the order that they fall due.

use std::time::Duration;

use super::{Model, Outcome};
use crate::op::{Message, Object};

#[derive(Default)]
pub struct Delays {
    pub events: Vec<(Duration, Message)>,
    end: Duration,
    pub delivering: Option<Duration>,
}

impl Delays {
    pub fn add(&mut self, delay: Duration, message: Message) {
        self.events.push((self.delivering.unwrap_or(self.end) + delay, message));
        self.events.sort_by_key(|(due, _)| *due);
    }

    /// What a runaway left overdue is saved as due now.
    pub fn reload(&mut self) {
        self.events.iter_mut().for_each(|(due, _)| *due = self.end.max(*due));
    }
}

impl Model {
    /// A runaway stops an advance, and leaves the rest waiting.
    pub(super) fn advance_bus(&mut self, delta: Duration) -> Outcome {
        self.delays.end += delta;
        if self.delays.delivering.is_some() {
            return Ok(());
        }
        self.within(Some(Object::Bus), |model| {
            while let Some(&(due, message)) = model.delays.events.first()
                && due <= model.delays.end
            {
                model.delays.delivering = Some(due);
                if model.refuses(Some(Object::Bus))? {
                    break;
                }
                model.delays.events.remove(0);
                model.propose(message)?;
            }
            model.delays.delivering = None;
            Ok(())
        })
    }
}
