//! Calling a whole list, one level deeper.

use callback_core::{Fault, FaultKind, Key, Scope, unwind::Panic};

use crate::{
    List, Outcome, Rules, Signature, order,
    pass::{Context, Value, attempt},
    store::Place,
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
        if self.state.is_changed.get() {
            return self.dispatch_changed(value, context);
        }
        // Most lists are a few plain callbacks, so only that much is inlined.
        let (hold, mut position, mut member) = (self.hold(), 0, 0);
        let end = hold.store.labels.len();
        match attempt::<R>(|| hold.call_plain(&mut position, &mut member, end, value, context)) {
            Ok(Outcome::Passed) if position == end => false,
            ending => self.dispatch_rest(Place { position, member }, ending, value, context),
        }
    }

    #[cold]
    fn dispatch_rest(
        &self,
        mut next: Place,
        ending: Result<Outcome, Panic>,
        value: &Value<R>,
        context: &mut Context<R>,
    ) -> bool {
        let (hold, was_called) = (self.hold(), !matches!(ending, Ok(Outcome::Passed)));
        was_called && hold.step_past(&mut next, ending)
            || hold.walk(&mut next, order::END, value, context)
    }

    #[cold]
    fn dispatch_changed(&self, value: &Value<R>, context: &mut Context<R>) -> bool {
        self.pass().call_rest(value, context)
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

    /// Reports a dispatch that there is no room for. Returns false, since nothing consumed its value.
    #[cold]
    pub fn refuse(&self) -> bool {
        if self.depth.refuse() {
            self.raise(Fault::new(FaultKind::Runaway, R::Signature::type_name()));
        }
        false
    }
}
