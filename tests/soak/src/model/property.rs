//! The property, whose observers hear only its current value however they change it.

use std::mem::replace;

use super::faults::unwind;
use super::{Model, Outcome};
use crate::op::{Home, Id, Kind};
use crate::trace::Cue;

#[derive(Default)]
pub struct Property {
    pub value: u64,
    /// The number of the latest change, and of the latest that observers have begun to hear.
    pub changes: u64,
    pub told: u64,
    is_telling: bool,
}

impl Model {
    pub(super) fn set_property(&mut self, value: u64) -> Outcome {
        if replace(&mut self.property.value, value) == value {
            return Ok(());
        }
        self.property.changes += 1;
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

    /// Runs `first`, and then tells of the value, if it is new, unless an enclosing call is going to.
    fn then_tell(&mut self, first: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        if replace(&mut self.property.is_telling, true) {
            return first(self);
        }
        self.within(None, |model| {
            let outcome = first(model);
            while model.property.told < model.property.changes {
                model.property.told = model.property.changes;
                model.dispatch(&[Home::Property], &mut Cue::Value(model.property.value, None))?;
            }
            model.property.is_telling = false;
            Ok(outcome)
        })?
    }
}
