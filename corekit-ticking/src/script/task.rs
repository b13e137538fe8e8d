//! A script as a callback of the loop.

use alloc::{boxed::Box, rc::Rc, sync::Arc, vec::Vec};
use core::{
    any::{Any, TypeId},
    cell::RefCell,
    pin::Pin,
    task,
};

use callback_core::Context;
use callback_list::{About, Callback, Outcome, Site, trace};
use hashbrown::HashMap;

use super::{Loans, State, waits::Woken};
use crate::{
    Phase,
    callbacks::{Ticks, Turn},
    engine::Engine,
    sleepers::{Alarm, Sleeper},
};

/// What the scripts of one loop share.
#[derive(Default)]
pub(crate) struct Scripts {
    pub(super) woken: Arc<Woken>,
    /// Empty between frames, and kept for its memory.
    keys: RefCell<Vec<callback_core::Key>>,
    /// A finished loan of each type, so that the next does not allocate.
    pub(super) spare_loans: RefCell<HashMap<TypeId, Option<Rc<dyn Any>>>>,
}

impl<C: Context + ?Sized> Engine<C> {
    /// Makes the scripts that have been woken due.
    #[inline]
    pub fn note_woken_scripts(&self) {
        if let Some(scripts) = self.scripts.get().filter(|scripts| scripts.woken.has_any()) {
            self.make_due(scripts);
        }
    }

    #[inline(never)]
    fn make_due(&self, scripts: &Scripts) {
        let (list, keys) = (self.sleepers(Phase::Update), &mut *scripts.keys.borrow_mut());
        scripts.woken.take(keys);
        list.for_each_data(keys, |position, Sleeper { alarm, .. }| {
            if let Alarm::Script(script) = alarm
                && script.waits.is_rung()
            {
                script.waits.is_woken.set(true);
                list.rules.copy(position, alarm);
            }
        });
        keys.clear();
    }
}

pub(super) struct Task<C: Context + ?Sized> {
    pub site: Site,
    pub type_name: &'static str,
    pub body: RefCell<Pin<Box<dyn Future<Output = ()>>>>,
    pub state: Rc<State<Loans<C>>>,
}

impl<C: Context + ?Sized> Task<C> {
    fn resume(&self, context: &mut C::Of<'_>) -> Outcome {
        let State { waits, loans } = &*self.state;
        let _turn = waits.begin_turn();
        let mut waker = task::Context::from_waker(&waits.waker);
        loop {
            waits.begin_poll();
            if self.body.borrow_mut().as_mut().poll(&mut waker).is_ready() {
                return Outcome::Finished;
            }
            if waits.is_running() && !loans.grant(context) {
                return Outcome::Passed;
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
        let _span = trace::service::<Ticks<C>>(self.site);
        // A future that has panicked cannot be polled again.
        let is_leaving = &self.state.waits.common.is_leaving;
        is_leaving.set(true);
        let outcome = self.resume(context);
        is_leaving.set(false);
        outcome
    }

    fn about(this: Option<&Self>) -> About<'_> {
        this.map(|this| About::named(this.type_name, Some(this.site))).unwrap_or_default()
    }
}
