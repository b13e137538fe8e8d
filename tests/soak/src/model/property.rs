//! The property, whose observers hear its values in order however they change it.

use std::collections::VecDeque;
use std::mem::replace;

use super::faults::unwind;
use super::{Model, Outcome};
use crate::op::{Home, Id, Kind};
use crate::trace::Cue;

#[derive(Default)]
pub struct Property {
    pub value: u64,
    /// How many changes there have been, and how many observers have begun to hear.
    changes: u64,
    pub told: u64,
    untold: VecDeque<u64>,
    is_telling: bool,
}

impl Model {
    pub(super) fn set_property(&mut self, value: u64) -> Outcome {
        if replace(&mut self.property.value, value) == value {
            return Ok(());
        }
        self.property.changes += 1;
        self.property.untold.push_back(value);
        self.then_tell(|_| Ok(()))
    }

    pub(super) fn observe(&mut self, id: Id) -> Outcome {
        let Property { value, changes, .. } = self.property;
        let outcome = self.then_tell(|model| {
            let ending = model.run(id, Cue::Value(value, None));
            match ending.panics {
                true => _ = model.run(id, Cue::Drop),
                false => model.add(id, Home::Property, Kind::Every).last_heard = Some(changes),
            }
            unwind(id, ending)
        });
        // A caller that is unwound never gets the guard.
        outcome.inspect_err(|_| self.remove(id))
    }

    /// Runs `first`, and then tells of the changes so far, unless an enclosing call is going to.
    fn then_tell(&mut self, first: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        if replace(&mut self.property.is_telling, true) {
            return first(self);
        }
        self.within(None, |model| {
            let outcome = first(model);
            while let Some(value) = model.property.untold.pop_front() {
                model.property.told += 1;
                model.dispatch(&[Home::Property], &mut Cue::Value(value, None))?;
            }
            model.property.is_telling = false;
            Ok(outcome)
        })?
    }
}
