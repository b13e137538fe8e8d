//! Running one frame.

use alloc::rc::Rc;
use core::{any::type_name, cell::OnceCell, panic::Location, time::Duration};

use callback_core::{Context, Fault, FaultHook, FaultKind, Scope, unwind::Finally};
use callback_list::{Hold, List, Place, Rules, trace::Cause};

use crate::{
    Phase, TickService, Time,
    alarm::{Instant, Measure},
    callbacks::{Ticks, Turn},
    engine::{Lists, Services},
    sleepers::Sleepers,
};

/// A list's callbacks as they stand now. What joins after that waits for the next run.
#[inline(always)]
fn hold<R: Rules>(list: &OnceCell<Rc<List<R>>>) -> Option<Hold<'_, R>> {
    Some(list.get()?.hold_in_order())
}

impl<C: Context + ?Sized> Turn<'_, C> {
    #[inline(always)]
    fn run_phase(
        &self,
        services: &Option<Hold<Services<C>>>,
        sleepers: &Option<Hold<Sleepers<C>>>,
        context: &mut C::Of<'_>,
    ) {
        let next = &mut Place::default();
        if let Some(sleepers) = sleepers {
            Sleepers::run(sleepers, services.as_ref(), next, self, context);
        }
        if let Some(services) = services {
            services.walk_to_end(next, self, context);
        }
    }

    #[inline(always)]
    fn ring(&self, timers: &Option<Hold<Sleepers<C>>>, context: &mut C::Of<'_>) {
        if let Some(timers) = timers {
            Sleepers::ring(timers, self, context);
        }
    }
}

impl<C: Context + ?Sized> TickService<C> {
    #[track_caller]
    pub(crate) fn run_frame(&self, delta: Duration, context: &mut C::Of<'_>) {
        let (common, [fixed, update, late]) = (&*self.0.common, &self.0.phases);
        if self.is_busy() {
            let fault = Fault::new(FaultKind::NestedTick(Location::caller()), type_name::<Self>());
            return FaultHook::raise(Some(&common.hook), fault);
        }
        let _scope = Scope::new(Some(&common.hook));
        let _span = Cause::here().tick::<Ticks<C>>();
        let services = hold(&update.services);
        let sleepers = hold(&update.sleepers);
        let timers = hold(&update.timers);
        let late_services = hold(&late.services);
        let late_sleepers = hold(&late.sleepers);
        let has_fixed = fixed.len() > 0;
        let (time, scale) = common.clock.borrow_mut().advance(delta, has_fixed);
        let turn = Turn { time, ticker: self, is_paused: scale == 0.0 };
        common.frames.advance(&time, turn.is_paused);
        common.frames.add(Measure::Real, time.dropped as Instant);
        if has_fixed && !turn.is_paused {
            self.run_steps(&turn.time, scale, context);
        }
        turn.ring(&timers, context);
        #[cfg(feature = "scripts")]
        self.0.note_woken_scripts();
        turn.run_phase(&services, &sleepers, context);
        turn.run_phase(&late_services, &late_sleepers, context);
    }

    #[inline(never)]
    fn run_steps(&self, frame: &Time, scale: f64, context: &mut C::Of<'_>) {
        let (engine, common) = (&*self.0, &*self.0.common);
        common.steps.add(Measure::Real, frame.dropped as Instant);
        engine.is_in_step.set(true);
        let _end = Finally(|| engine.is_in_step.set(false));
        let next_step = || common.clock.borrow_mut().next_step(scale);
        while let Some(time) = next_step() {
            let turn = Turn { time, ticker: self, is_paused: false };
            let Lists { services, sleepers, timers } = engine.lists(Phase::Fixed);
            let services = hold(services);
            let sleepers = hold(sleepers);
            let timers = hold(timers);
            common.steps.advance(&time, false);
            turn.run_phase(&services, &sleepers, context);
            turn.ring(&timers, context);
        }
    }

    /// Whether a frame is under way, or a service is lent or being dropped. A tick is then a fault.
    #[inline]
    pub fn is_busy(&self) -> bool {
        let [fixed, update, late] = &self.0.phases;
        update.is_busy() || fixed.is_busy() || late.is_busy()
    }
}
