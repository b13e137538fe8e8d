//! A script as a callback of the loop.

use alloc::{boxed::Box, rc::Rc, sync::Arc, vec::Vec};
use core::{
    any::{Any, TypeId},
    cell::RefCell,
    pin::Pin,
    task,
};

use callback_core::Context;
use callback_list::{About, Callback, Item, Outcome};
use hashbrown::HashMap;

use super::{Loans, State, waker::Woken};
use crate::{
    MAX_CATCH_UP,
    callbacks::{Ticks, Turn},
    lists::LoopList,
    sleepers::{Alarm, Sleeper, Sleepers},
};

/// What the scripts of one phase share.
#[derive(Default)]
pub(crate) struct Scripts {
    pub(super) woken: Arc<Woken>,
    /// Empty between frames, and kept for its memory.
    keys: RefCell<Vec<callback_core::Key>>,
    /// The finished loans of each type, so that the next does not allocate.
    pub(super) spare_loans: RefCell<HashMap<TypeId, Vec<Rc<dyn Any>>>>,
}

impl Scripts {
    pub fn make_woken_due<C: Context + ?Sized>(&self, list: &LoopList<Sleepers<C>>) {
        if !self.woken.has_any() {
            return;
        }
        let keys = &mut *self.keys.borrow_mut();
        self.woken.take(keys);
        for key in keys.drain(..) {
            list.with(key, &mut |Sleeper { alarm, .. }| {
                if let Alarm::Script(script) = alarm
                    && script.waits.waker.is_listed()
                {
                    script.waits.is_woken.set(true);
                    list.rules.kind.copy_deadlines(key.slot, alarm);
                }
            });
        }
    }
}

pub(super) struct Task<C: Context + ?Sized> {
    pub body: RefCell<Pin<Box<dyn Future<Output = ()>>>>,
    pub state: Rc<State<Loans<C>>>,
}

impl<C: Context + ?Sized> Task<C> {
    fn resume(&self, context: &mut C::Of<'_>) -> Outcome {
        let State { waits, loans, .. } = &*self.state;
        let _turn = waits.begin_turn();
        let mut deadlines_passed = 0;
        loop {
            waits.is_woken.set(false);
            waits.end_passed();
            let mut waker = task::Context::from_waker(waits.waker.for_poll());
            if self.body.borrow_mut().as_mut().poll(&mut waker).is_ready() {
                return Outcome::Finished;
            }
            if waits.is_running() && !loans.grant(context) {
                if !waits.go_to_next_deadline() {
                    return Outcome::Passed;
                }
                deadlines_passed += 1;
                if deadlines_passed == MAX_CATCH_UP {
                    waits.go_to_end();
                }
            }
            // What it did has paused or cancelled it. It goes on from here if it runs again.
            if !waits.is_running() {
                waits.is_woken.set(true);
                return Outcome::Passed;
            }
        }
    }
}

impl<C: Context + ?Sized> Callback<Ticks<C>> for Task<C> {
    fn call(&self, _: &Turn<C>, context: &mut C::Of<'_>) -> Outcome {
        // A future that has panicked cannot be polled again.
        let is_leaving = &self.state.waits.common.is_leaving;
        is_leaving.set(true);
        let outcome = self.resume(context);
        is_leaving.set(false);
        outcome
    }
}

impl<C: Context + ?Sized> Item for Task<C> {
    fn about(&self) -> About<'_> {
        About { type_name: Some(self.state.type_name), ..About::default() }
    }
}
