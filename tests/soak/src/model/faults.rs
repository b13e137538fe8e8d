//! Where a fault goes: to its object's hook, to an enclosing call's, or out of the outermost call.

use super::{Model, Outcome};
use crate::op::{Id, Object};
use crate::trace::{Cue, Ending, HOOK, Trouble, Unwound};

#[derive(Default)]
pub struct Faults {
    /// The objects that have one.
    pub hooks: Vec<Object>,
    /// For each call under way, the faults that no hook has had yet, and the panics of hooks.
    calls: Vec<Vec<Trouble>>,
    is_in_hook: bool,
}

impl Model {
    /// Runs `body` as a call on `object`, whose hook then gets what nothing inside it took.
    pub(super) fn within<T>(
        &mut self,
        object: Option<Object>,
        body: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        self.faults.calls.push(Vec::new());
        let outcome = body(self);
        let mut left = self.faults.calls.pop().expect("pushed above");
        if let Some(object) = object.filter(|it| self.faults.hooks.contains(it)) {
            for trouble in Vec::from_iter(left.extract_if(.., |it| *it != Trouble::Panic(HOOK))) {
                left.extend(self.run_hook(object, trouble));
            }
        }
        match (self.faults.calls.last_mut(), left.first()) {
            (Some(enclosing), _) => enclosing.extend(left),
            (None, Some(Trouble::Panic(id))) => return outcome.and(Err(Unwound(Some(*id)))),
            (None, Some(_)) => return outcome.and(Err(Unwound(None))),
            (None, None) => {}
        }
        outcome
    }

    /// Returns the hook's own panic.
    fn run_hook(&mut self, object: Object, trouble: Trouble) -> Option<Trouble> {
        self.faults.calls.push(Vec::new());
        self.faults.is_in_hook = true;
        let ending = self.run(HOOK, Cue::Fault(object, trouble));
        self.faults.is_in_hook = false;
        self.faults.calls.pop();
        ending.panics.then_some(Trouble::Panic(HOOK))
    }

    /// The driver's hooks cause faults only on their own objects, and those go to stderr.
    pub(super) fn raise(&mut self, object: Option<Object>, trouble: Trouble) -> Outcome {
        self.within(object, |model| {
            let Faults { calls, is_in_hook, .. } = &mut model.faults;
            calls.last_mut().expect("in a call").extend((!*is_in_hook).then_some(trouble));
            Ok(())
        })
    }

    pub(super) fn raise_panic(&mut self, object: Object, id: Id, ending: Ending) -> Outcome {
        if ending.panics { self.raise(Some(object), Trouble::Panic(id)) } else { Ok(()) }
    }
}

/// For user code whose panic goes straight to its caller.
pub fn unwind(id: Id, ending: Ending) -> Outcome {
    if ending.panics { Err(Unwound(Some(id))) } else { Ok(()) }
}
