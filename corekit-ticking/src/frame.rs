//! Running one frame.

use core::{any::type_name, panic::Location, time::Duration};

use callback_core::{Context, Fault, FaultHook, FaultKind, Scope, unwind::Finally};
use callback_list::{Pass, trace::Cause};

use crate::{
    Phase, TickService, Time,
    alarm::{Instant, Measure},
    callbacks::{Ticks, Turn},
    engine::{Lists, Services},
    sleepers::Sleepers,
};

/// One phase's callbacks as they stood at some moment. What joins after that waits for the next run.
struct Passes<'a, C: Context + ?Sized> {
    services: Option<Pass<'a, Services<C>>>,
    sleepers: Option<Pass<'a, Sleepers<C>>>,
    timers: Option<Pass<'a, Sleepers<C>>>,
}

impl<'a, C: Context + ?Sized> Passes<'a, C> {
    #[inline(always)]
    fn of(lists: &'a Lists<C>) -> Self {
        Self {
            services: lists.services.get().map(|list| list.pass()),
            sleepers: lists.sleepers.get().map(|list| list.pass()),
            timers: lists.timers.get().map(|list| list.pass()),
        }
    }

    #[inline(always)]
    fn run_services(&mut self, turn: &Turn<C>, context: &mut C::Of<'_>) {
        if let Some(sleepers) = &self.sleepers {
            sleepers.rules().run(&sleepers.positions(), &mut self.services, turn, context);
        }
        if let Some(services) = &mut self.services {
            services.call_rest(turn, context);
        }
    }

    #[inline(always)]
    fn ring_timers(&self, turn: &Turn<C>, context: &mut C::Of<'_>) {
        if let Some(timers) = &self.timers {
            timers.rules().ring(&timers.positions(), turn, context);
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
        let mut update = Passes::of(update);
        let mut late = Passes::of(late);
        let has_fixed = fixed.len() > 0;
        let scale = common.clock.borrow_mut().advance(delta, has_fixed);
        let turn = Turn { time: self.time(), ticker: self, is_paused: scale == 0.0 };
        common.frames.advance(&turn.time, turn.is_paused);
        common.frames.add(Measure::Real, turn.time.dropped as Instant);
        if has_fixed && !turn.is_paused {
            self.run_steps(&turn.time, scale, context);
        }
        update.ring_timers(&turn, context);
        #[cfg(feature = "scripts")]
        self.0.note_woken_scripts();
        update.run_services(&turn, context);
        late.run_services(&turn, context);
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
            let mut passes = Passes::of(engine.lists(Phase::Fixed));
            common.steps.advance(&time, false);
            passes.run_services(&turn, context);
            passes.ring_timers(&turn, context);
        }
    }

    /// Whether a frame is under way, or a service is lent or being dropped. A tick is then a fault.
    #[inline]
    pub fn is_busy(&self) -> bool {
        let [fixed, update, late] = &self.0.phases;
        update.is_busy() || fixed.is_busy() || late.is_busy()
    }
}
