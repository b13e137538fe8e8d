//! Calling a whole list, one level deeper.

use callback_core::{Fault, FaultKind, Key, Scope, unwind::Panic};

use crate::{
    List, Outcome, Rules, Signature,
    pass::{Context, Value, attempt, call_plain},
};

/// One dispatch's share of the depth.
struct Level<'a, R: Rules>(&'a List<R>);

impl<R: Rules> Drop for Level<'_, R> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.0.depth.leave() {
            Scope::end(self.0.rules.hook());
        }
    }
}

impl<R: Rules> List<R> {
    /// Whether a dispatch that began now would go ahead.
    #[inline]
    pub fn has_room(&self) -> bool {
        self.depth.has_room()
    }

    /// Calls the callbacks that are there now, in order. Returns whether one consumed the value.
    #[inline]
    pub fn dispatch(&self, value: &Value<R>, context: &mut Context<R>) -> bool {
        if !self.depth.enter() {
            return self.refuse();
        }
        let _level = Level(self);
        if self.is_changed.get() {
            return self.dispatch_changed(value, context);
        }
        // Most lists are a few plain callbacks, so only that much is inlined.
        let (hold, mut next) = (self.hold(), 0);
        let slots = &hold.store.slots[..];
        match attempt::<R>(|| call_plain(slots, &mut next, value, context)) {
            Ok(Outcome::Passed) if next == slots.len() => false,
            ending => self.dispatch_rest(next, ending, value, context),
        }
    }

    #[cold]
    fn dispatch_changed(&self, value: &Value<R>, context: &mut Context<R>) -> bool {
        self.pass().call_rest(value, context)
    }

    #[inline(never)]
    fn dispatch_rest(
        &self,
        next: usize,
        ending: Result<Outcome, Panic>,
        value: &Value<R>,
        context: &mut Context<R>,
    ) -> bool {
        let mut pass = self.pass_from(next);
        let was_called = !matches!(ending, Ok(Outcome::Passed));
        was_called && pass.step_past(ending) || pass.call_rest(value, context)
    }

    /// Dispatches this list and `other` as one, by priority. On a tie, this list's go first.
    pub fn dispatch_along(&self, other: &Self, value: &Value<R>, context: &mut Context<R>) -> bool {
        if !self.depth.enter() {
            return self.refuse();
        }
        let _level = Level(self);
        let (mut first, mut second) = (self.pass(), other.pass());
        while let Some(Key { priority, .. }) = second.next_rank() {
            let end = Key { priority, serial: u64::MAX };
            if first.call_before(end, value, context) || second.call_before(end, value, context) {
                return true;
            }
        }
        first.call_rest(value, context)
    }

    #[cold]
    fn refuse(&self) -> bool {
        if self.depth.refuse() {
            self.raise(Fault::new(FaultKind::Runaway, R::Signature::type_name()));
        }
        false
    }
}
