//! Running one frame.

use core::{any::type_name, panic::Location, time::Duration};

use callback_core::{Context, Fault, FaultHook, FaultKind, Scope, unwind::Finally};
use callback_list::trace::Cause;

use crate::{
    TickService,
    alarm::{Instant, Measure},
    callbacks::{IS_TRACED, Turn},
    stage::Stage,
};

type EachStep<'a, C> = dyn Fn(Duration, &mut <C as Context>::Of<'_>) + 'a;

/// Fixes which callbacks `stages` will call, and in what order, until the guard is dropped.
#[inline]
fn hold<C: Context + ?Sized>(stages: &[Stage<C>]) -> impl Sized {
    stages.iter().for_each(|stage| stage.lists().for_each(|list| list.hold()));
    Finally(|| stages.iter().for_each(|stage| stage.lists().for_each(|list| list.release())))
}

impl<C: Context + ?Sized> TickService<C> {
    /// A tick in which `each_step` begins every fixed step. There are steps only if the loop has fixed
    /// callbacks, or the caller `needs_steps`.
    #[doc(hidden)]
    #[track_caller]
    pub fn run_frame(
        &self,
        delta: Duration,
        context: &mut C::Of<'_>,
        each_step: &EachStep<C>,
        needs_steps: bool,
    ) {
        let (engine, common) = (&*self.0, &*self.0.common);
        if self.is_busy() {
            let fault = Fault::new(FaultKind::NestedTick(Location::caller()), type_name::<Self>());
            return FaultHook::raise(Some(&common.hook), fault);
        }
        let _scope = Scope::new(Some(&common.hook));
        let _span = Cause::here().tick(IS_TRACED);
        engine.is_in_frame.set(true);
        let _end = Finally(|| engine.is_in_frame.set(false));
        let _held = hold(&engine.frame);
        let has_fixed =
            needs_steps || engine.step.iter().any(|stage| stage.lists().any(|list| list.len() > 0));
        let (time, scale) = common.clock.borrow_mut().advance(delta, has_fixed);
        let turn = Turn { time, ticker: self, is_paused: scale == 0.0 };
        common.frames.advance(&time, turn.is_paused);
        common.frames.add(Measure::Real, time.dropped as Instant);
        if has_fixed && !turn.is_paused {
            common.steps.add(Measure::Real, time.dropped as Instant);
            self.run_steps(scale, context, each_step);
        }
        engine.frame.iter().for_each(|stage| stage.run(&turn, context));
    }

    /// From now on a tick makes no fixed steps. They come from [`run_step`](Self::run_step).
    #[doc(hidden)]
    pub fn leave_steps_to_engine(&self) {
        self.0.common.clock.borrow_mut().ahead.get_or_insert(0);
    }

    /// One fixed step between ticks. The loop must not be busy.
    #[doc(hidden)]
    pub fn run_step(&self, context: &mut C::Of<'_>, each_step: &EachStep<C>) {
        let (engine, _scope) = (&*self.0, Scope::new(Some(&self.0.common.hook)));
        engine.is_in_frame.set(true);
        let _end = Finally(|| engine.is_in_frame.set(false));
        engine.common.clock.borrow_mut().call_for_step();
        // A step's real time is its game time over the scale.
        let scale = Some(self.time_scale()).filter(|scale| *scale > 0.0).unwrap_or(1.0);
        self.run_steps(scale, context, each_step);
    }

    #[inline(never)]
    fn run_steps(&self, scale: f64, context: &mut C::Of<'_>, each_step: &EachStep<C>) {
        let (engine, common) = (&*self.0, &*self.0.common);
        engine.is_in_step.set(true);
        let _end = Finally(|| engine.is_in_step.set(false));
        let next_step = || common.clock.borrow_mut().next_step(scale);
        while let Some(time) = next_step() {
            let turn = Turn { time, ticker: self, is_paused: false };
            let _held = hold(&engine.step);
            common.steps.advance(&time, false);
            each_step(time.delta(), context);
            engine.step.iter().for_each(|stage| stage.run(&turn, context));
        }
    }

    /// Whether a frame is under way, or a service is lent or being dropped. A tick is then a fault.
    #[inline]
    pub fn is_busy(&self) -> bool {
        let is_busy = |stage: &Stage<C>| stage.lists().any(|list| list.is_busy());
        self.0.is_in_frame.get()
            || self.0.step.iter().any(is_busy)
            || self.0.frame.iter().any(is_busy)
    }
}
