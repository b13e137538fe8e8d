//! What one of the library's handlers does: the responses of its listeners, laid end to end.
//!
//! A response that only calls an action is bound to its function, with the types checked ahead.
//! Anything else, and any doubt about such a binding, takes the long way through the plan.

use std::{
    any::Any,
    cell::RefCell,
    rc::{Rc, Weak},
};

use callback_core::Context;

use super::{
    function::{BoundCall, Function},
    listener::Listener,
    plan::Plan,
};
use crate::{Payload, payload::Value};

/// A [`TypedRun`] of any payload.
pub(super) trait Run<C: Context + ?Sized>: Any {
    /// Appends the responses of `listener`.
    fn push(&self, listener: &Rc<Listener<C>>);

    /// Returns what it had, for the caller to drop when no cell is borrowed.
    fn take(&self) -> Rc<dyn Any>;

    fn is_empty(&self) -> bool;

    /// How many of its listeners are connected in `turn`.
    fn count(&self, turn: u64) -> usize;
}

/// Copied on write, since a response may reload the files.
pub(super) struct TypedRun<T, C: Context + ?Sized>(RefCell<Rc<Vec<Entry<T, C>>>>);

struct Entry<T, C: Context + ?Sized> {
    part: Part<C>,
    /// The function that gets the payload, if there is one.
    passing: Weak<Function<T, C>>,
    /// The call with a fixed value, if there is one.
    fixed: Option<BoundCall<C>>,
}

/// One of a listener's responses, or the test that comes before them.
struct Part<C: Context + ?Sized> {
    listener: Rc<Listener<C>>,
    plan: Rc<Plan<C>>,
    /// Its number among the listener's parts.
    index: usize,
    /// The [version](super::action::Action::version) of its action that it is bound to.
    version: u64,
}

impl<T: Payload, C: Context + ?Sized> TypedRun<T, C> {
    /// Only the listeners that are connected in `turn` respond.
    #[inline(always)]
    pub fn hear(&self, turn: u64, payload: &T, context: &mut C::Of<'_>) {
        let entries = self.0.borrow().clone();
        let mut rest = &entries[..];
        while let [entry, after @ ..] = rest {
            rest = after;
            let listener = &entry.part.listener;
            if listener.turn.get() == turn && !listener.is_blocked.get() {
                if Function::call_directly(&entry.passing, payload, context)
                    || entry.fixed.as_ref().is_some_and(|call| call(context))
                {
                    continue;
                }
                if entry.part.is_outdated() {
                    self.bind_again(&entries);
                }
            }
            rest = &rest[entry.part.run(turn, payload, context)..];
        }
    }

    /// For the next dispatch. `in_use` is what this one goes by, which it may have replaced already.
    #[cold]
    fn bind_again(&self, in_use: &Rc<Vec<Entry<T, C>>>) {
        if Rc::ptr_eq(in_use, &self.0.borrow()) {
            self.0.replace(Rc::new(in_use.to_vec()));
        }
    }
}

impl<T: Payload, C: Context + ?Sized> Run<C> for TypedRun<T, C> {
    fn push(&self, listener: &Rc<Listener<C>>) {
        let (plan, mut entries) = (listener.plan(), self.0.borrow_mut());
        let entries = Rc::make_mut(&mut entries);
        if entries.is_empty() {
            entries.reserve_exact(plan.part_count());
        }
        entries.extend((0..plan.part_count()).map(|index| Entry::bind(listener, &plan, index)));
    }

    fn take(&self) -> Rc<dyn Any> {
        self.0.take()
    }

    fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    fn count(&self, turn: u64) -> usize {
        let is_counted = |part: &Part<C>| part.index == 0 && part.listener.turn.get() == turn;
        self.0.borrow().iter().filter(|entry| is_counted(&entry.part)).count()
    }
}

impl<T, C: Context + ?Sized> Default for TypedRun<T, C> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Payload, C: Context + ?Sized> Entry<T, C> {
    fn bind(listener: &Rc<Listener<C>>, plan: &Rc<Plan<C>>, index: usize) -> Self {
        let call = plan.step_of(index).and_then(|step| step.plain_call());
        let version = call.map_or(0, |call| call.action.version());
        let (passing, fixed) = call.map(|call| call.bind()).unwrap_or_default();
        let passing = passing.and_then(|function| function.downcast().ok());
        Self {
            part: Part { listener: listener.clone(), plan: plan.clone(), index, version },
            passing: passing.as_ref().map(Rc::downgrade).unwrap_or_default(),
            fixed,
        }
    }
}

/// The copy is bound to the action as that is now.
impl<T: Payload, C: Context + ?Sized> Clone for Entry<T, C> {
    fn clone(&self) -> Self {
        Self::bind(&self.part.listener, &self.part.plan, self.part.index)
    }
}

impl<C: Context + ?Sized> Part<C> {
    #[inline(never)]
    fn is_outdated(&self) -> bool {
        let call = self.plan.step_of(self.index).and_then(|step| step.plain_call());
        call.is_some_and(|call| call.action.version() != self.version)
    }

    /// Returns how many parts to skip: the rest of its listener's, if that is not responding.
    #[inline(never)]
    fn run(&self, turn: u64, payload: &dyn Value, context: &mut C::Of<'_>) -> usize {
        let Self { listener, plan, index, .. } = self;
        if listener.turn.get() != turn || *index == 0 && !plan.admit(listener, payload) {
            return plan.part_count() - index - 1;
        }
        if let Some(step) = plan.step_of(*index) {
            match &step.delay {
                None => step.run(listener, payload, context),
                Some(delay) => delay.start(listener, step, payload),
            }
        }
        0
    }
}
