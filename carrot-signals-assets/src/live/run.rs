//! What one of the library's handlers does: the responses of its listeners, laid end to end.

use std::{any::Any, cell::RefCell, rc::Rc, slice::Iter};

use callback_core::Context;

use super::{action::Action, listener::Listener, plan::Plan};
use crate::payload::Value;

/// Copied on write, since a response may reload the files.
pub(super) struct Run<C: Context + ?Sized>(RefCell<Rc<Vec<Entry<C>>>>);

/// One response. A listener with none has an entry too, since it can still be spent.
struct Entry<C: Context + ?Sized> {
    listener: Rc<Listener<C>>,
    /// Set if the response only calls this action, so that a dispatch can try that first.
    action: Option<Rc<Action<C>>>,
    /// What that action receives in place of the payload.
    fixed: Option<Rc<dyn Any>>,
    plan: Rc<Plan<C>>,
    position: usize,
}

impl<C: Context + ?Sized> Run<C> {
    /// Appends the responses of `listener`.
    pub fn push(&self, listener: &Rc<Listener<C>>) {
        let (plan, mut entries) = (listener.plan(), self.0.borrow_mut());
        let entry = |position| {
            let (action, fixed) = plan.plain_call(position).unzip();
            let (listener, plan) = (listener.clone(), plan.clone());
            Entry { listener, action, fixed: fixed.flatten(), plan, position }
        };
        let (entries, count) = (Rc::make_mut(&mut entries), plan.steps.len().max(1));
        if entries.is_empty() {
            entries.reserve_exact(count);
        }
        entries.extend((0..count).map(entry));
    }

    /// Returns what it had, for the caller to drop when no cell is borrowed.
    pub fn take(&self) -> Self {
        Self(self.0.take().into())
    }

    /// How many of its listeners are connected in `turn`.
    pub fn count(&self, turn: u64) -> usize {
        self.0
            .borrow()
            .iter()
            .filter(|it| it.position == 0 && it.listener.turn.get() == turn)
            .count()
    }

    /// Only the listeners that are connected in `turn` respond.
    #[inline(always)]
    pub fn hear(&self, turn: u64, payload: &impl Value, context: &mut C::Of<'_>) {
        let entries = self.0.borrow().clone();
        let mut rest = entries.iter();
        while let Some(entry) = rest.next() {
            if !entry.call_directly(turn, payload, context) {
                rest = entry.respond(rest, turn, payload, context);
            }
        }
    }
}

impl<C: Context + ?Sized> Entry<C> {
    /// False if there is more to it than one call, which has then not been made.
    #[inline(always)]
    fn call_directly(&self, turn: u64, payload: &dyn Any, context: &mut C::Of<'_>) -> bool {
        let Self { listener, action: Some(action), fixed, .. } = self else { return false };
        listener.turn.get() == turn
            && !listener.is_blocked.get()
            && action.call_directly(fixed.as_deref().unwrap_or(payload), context)
    }

    /// Returns the entries to go on with, which leave out its listener's if that is not responding.
    #[inline(never)]
    fn respond<'a>(
        &self,
        rest: Iter<'a, Self>,
        turn: u64,
        payload: &dyn Value,
        context: &mut C::Of<'_>,
    ) -> Iter<'a, Self> {
        let Self { listener, plan, position, .. } = self;
        if listener.turn.get() != turn || *position == 0 && !plan.admit(listener, payload) {
            return rest.as_slice()[plan.steps.len().saturating_sub(position + 1)..].iter();
        }
        if let Some(step) = plan.steps.get(*position) {
            match &step.delay {
                None => step.run(listener, payload, context),
                Some(delay) => delay.start(listener, step, payload),
            }
        }
        rest
    }
}

impl<C: Context + ?Sized> Clone for Entry<C> {
    fn clone(&self) -> Self {
        let Self { listener, action, fixed, plan, position } = self;
        let (listener, plan, position) = (listener.clone(), plan.clone(), *position);
        Self { listener, action: action.clone(), fixed: fixed.clone(), plan, position }
    }
}

impl<C: Context + ?Sized> Default for Run<C> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}
