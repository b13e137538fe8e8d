//! The lists that a loop keeps, and how callbacks join them.

use alloc::{rc::Rc, vec::Vec};
use core::{
    any::TypeId,
    cell::{Cell, RefCell},
};

use callback_core::{Context, FaultHook, Scope};
use callback_list::{Callback, Site};

use crate::{
    Phase, Registration, Schedule, Wait,
    alarm::{Countdown, Timeline},
    callbacks::{AnyService, Ticks},
    clock::Clock,
    lists::{AnyList, LoopList},
    services::Services,
    sleepers::{Alarm, Sleeper, Sleepers},
    stage::Stage,
};

/// What all the lists of a loop share.
#[derive(Default)]
pub(crate) struct Common {
    pub serials: Cell<u64>,
    pub hook: FaultHook,
    pub clock: RefCell<Clock>,
    pub frames: Timeline,
    pub steps: Timeline,
    /// Whether the running callback is to be removed even if it now panics.
    pub is_leaving: Cell<bool>,
}

impl Common {
    #[inline]
    pub fn timeline(&self, is_fixed: bool) -> &Timeline {
        if is_fixed { &self.steps } else { &self.frames }
    }
}

pub(crate) struct Engine<C: Context + ?Sized> {
    pub common: Rc<Common>,
    /// The fixed phase, then its timers.
    pub step: [Stage<C>; 2],
    /// The other timers, then the update and late phases.
    pub frame: [Stage<C>; 3],
    batched_types: RefCell<Vec<TypeId>>,
    pub is_in_frame: Cell<bool>,
    pub is_in_step: Cell<bool>,
}

impl<C: Context + ?Sized> Engine<C> {
    pub fn new() -> Self {
        let (common, step, frame, batched_types, is_in_frame, is_in_step) = Default::default();
        Self { common, step, frame, batched_types, is_in_frame, is_in_step }
    }

    #[inline]
    fn stage(&self, phase: Phase) -> &Stage<C> {
        match phase {
            Phase::Fixed => &self.step[0],
            Phase::Update => &self.frame[1],
            Phase::Late => &self.frame[2],
        }
    }

    pub fn lists(&self) -> impl Iterator<Item = &dyn AnyList<C>> {
        self.step.iter().chain(&self.frame).flat_map(Stage::lists)
    }

    /// The list of a phase's interval services and scripts.
    pub fn sleepers(&self, phase: Phase) -> Rc<LoopList<Sleepers<C>>> {
        let new = || Sleepers::new(&self.common, phase == Phase::Fixed, false);
        self.stage(phase).list(&self.common, new)
    }

    #[inline(always)]
    pub fn add<S: Callback<Ticks<C>>>(
        &self,
        service: S,
        site: Site,
        schedule: Schedule,
        priority: i32,
    ) -> Registration {
        let batch = schedule.is_batched.then_some(const { &TypeId::of::<S>() });
        match (schedule.interval, batch) {
            (None, None) => {
                self.add_to_phase(AnyService::new(service), site, schedule.phase, priority, None)
            }
            (None, batch) => self.add_to_phase(service, site, schedule.phase, priority, batch),
            (Some(wait), _) => {
                let (list, batch) = (self.sleepers(schedule.phase), self.batch_of(batch));
                count_down(&list, AnyService::new(service), site, wait, priority, batch)
            }
        }
    }

    #[inline(never)]
    pub fn add_to_phase<S: Callback<Ticks<C>>>(
        &self,
        service: S,
        site: Site,
        phase: Phase,
        priority: i32,
        batch: Option<&TypeId>,
    ) -> Registration {
        let list = self.stage(phase).list(&self.common, || Services::new(self.batch_of(batch)));
        Registration::new(&list, list.insert(service, site, priority, false))
    }

    #[inline(never)]
    pub fn add_timer(&self, timer: AnyService<C>, site: Site, wait: Wait) -> Registration {
        let is_fixed = match wait {
            Wait::FixedTime(_) | Wait::FixedFrames(_) => true,
            // It must go on while time is paused, when there are no steps.
            Wait::RealTime(_) | Wait::RealTimeLeft { .. } => false,
            Wait::Time(_) | Wait::Frames(_) | Wait::FramesLeft { .. } => self.is_in_step.get(),
        };
        let stage = if is_fixed { &self.step[1] } else { &self.frame[0] };
        let list = stage.list(&self.common, || Sleepers::new(&self.common, is_fixed, true));
        count_down(&list, timer, site, wait, 0, 0)
    }

    /// Numbered from 1 in order of first use, because the order of `TypeId`s varies between builds.
    fn batch_of(&self, batch: Option<&TypeId>) -> u16 {
        let (Some(batch), mut types) = (batch, self.batched_types.borrow_mut()) else { return 0 };
        let index = types.iter().position(|it| it == batch).unwrap_or_else(|| {
            types.push(*batch);
            types.len() - 1
        });
        u16::try_from(index + 1).expect("a loop batches at most 65,535 types")
    }

    /// Removes everything before dropping anything, since a `Drop` may look at the loop.
    pub fn clear(&self) {
        let _scope = Scope::new(Some(&self.common.hook));
        self.lists().for_each(|list| list.mark_all_removed());
        self.lists().for_each(|list| list.settle());
    }

    #[cfg(feature = "call-sites")]
    pub fn call_sites(&self) -> Vec<(Option<Phase>, crate::CallSite)> {
        let phases = [Some(Phase::Fixed), None, None, Some(Phase::Update), Some(Phase::Late)];
        let sites = self.step.iter().chain(&self.frame).zip(phases).flat_map(|(stage, phase)| {
            let mut sites = Vec::from_iter(stage.lists().flat_map(|list| list.call_sites()));
            sites.sort_by_key(|(rank, _)| *rank);
            sites.into_iter().map(move |(_, site)| (phase, site))
        });
        sites.collect()
    }
}

#[inline(never)]
fn count_down<C: Context + ?Sized>(
    list: &Rc<LoopList<Sleepers<C>>>,
    service: AnyService<C>,
    site: Site,
    wait: Wait,
    priority: i32,
    batch: u16,
) -> Registration {
    let countdown = Countdown::new(wait, batch);
    countdown.set_running(true, list.rules.kind.timeline());
    let sleeper = Sleeper { service, alarm: Alarm::Countdown(countdown) };
    Registration::new(list, Sleepers::add(list, sleeper, site, priority))
}

impl<C: Context + ?Sized> Drop for Engine<C> {
    fn drop(&mut self) {
        self.clear();
    }
}
