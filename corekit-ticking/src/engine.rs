//! The lists that a loop keeps, and how callbacks join them.

use alloc::{rc::Rc, vec::Vec};
use core::{
    any::TypeId,
    cell::{Cell, OnceCell, RefCell},
    marker::PhantomData,
};

use callback_core::{Context, FaultHook, Scope};
use callback_list::{AnyList, List, Newcomer, Rules, Serials, Which};

use crate::{
    Phase, Registration, Schedule, Wait,
    alarm::{Countdown, Timeline},
    callbacks::Ticks,
    clock::Clock,
    sleepers::{Alarm, Sleepers},
};

/// What all the lists of a loop share.
#[derive(Default)]
pub(crate) struct Common {
    pub serials: Serials,
    pub hook: FaultHook,
    pub clock: RefCell<Clock>,
    pub frames: Timeline,
    pub steps: Timeline,
    /// Whether the running callback is to be removed even if it now panics.
    pub is_leaving: Cell<bool>,
}

/// A list whose callbacks run in every run of their phase.
pub(crate) struct Services<C: ?Sized>(Rc<Common>, PhantomData<fn(&C)>);

impl<C: Context + ?Sized> Rules for Services<C> {
    type Signature = Ticks<C>;
    type Data = ();
    type Extra = ();

    fn serials(&self) -> &Serials {
        &self.0.serials
    }

    fn hook(&self) -> Option<&FaultHook> {
        Some(&self.0.hook)
    }

    fn take_leaving(&self) -> bool {
        self.0.is_leaving.take()
    }
}

/// One phase's lists, each made when it is first needed.
pub(crate) struct Lists<C: Context + ?Sized> {
    pub services: OnceCell<Rc<List<Services<C>>>>,
    pub sleepers: OnceCell<Rc<List<Sleepers<C>>>>,
    /// These ring after a fixed step, and before the update phase.
    pub timers: OnceCell<Rc<List<Sleepers<C>>>>,
}

impl<C: Context + ?Sized> Lists<C> {
    #[inline]
    pub fn is_busy(&self) -> bool {
        self.services.get().is_some_and(|list| list.is_busy())
            || self.sleepers.get().is_some_and(|list| list.is_busy())
            || self.timers.get().is_some_and(|list| list.is_busy())
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.services.get().map_or(0, |list| list.len())
            + self.sleepers.get().map_or(0, |list| list.len())
            + self.timers.get().map_or(0, |list| list.len())
    }

    fn each(&self) -> impl Iterator<Item = &dyn AnyList> {
        let sleepers = [&self.sleepers, &self.timers].into_iter().filter_map(OnceCell::get);
        self.services
            .get()
            .map(|list| &**list as _)
            .into_iter()
            .chain(sleepers.map(|it| &**it as _))
    }
}

pub(crate) struct Engine<C: Context + ?Sized> {
    pub common: Rc<Common>,
    /// Indexed by [`Phase`].
    pub phases: [Lists<C>; 3],
    batched_types: RefCell<Vec<TypeId>>,
    pub is_in_step: Cell<bool>,
    #[cfg(feature = "scripts")]
    pub scripts: OnceCell<Rc<crate::script::Scripts>>,
}

impl<C: Context + ?Sized> Engine<C> {
    pub fn new() -> Self {
        Self {
            common: Rc::default(),
            phases: core::array::from_fn(|_| {
                let (services, sleepers, timers) = Default::default();
                Lists { services, sleepers, timers }
            }),
            batched_types: RefCell::default(),
            is_in_step: Cell::new(false),
            #[cfg(feature = "scripts")]
            scripts: OnceCell::new(),
        }
    }

    #[inline(always)]
    pub fn lists(&self, phase: Phase) -> &Lists<C> {
        &self.phases[phase as usize]
    }

    pub fn sleepers(&self, phase: Phase) -> &Rc<List<Sleepers<C>>> {
        let new = || Sleepers::new_list(&self.common, phase == Phase::Fixed);
        self.lists(phase).sleepers.get_or_init(new)
    }

    fn services(&self, phase: Phase) -> &Rc<List<Services<C>>> {
        let new = || Rc::new(List::new(Services(self.common.clone(), PhantomData)));
        self.lists(phase).services.get_or_init(new)
    }

    /// The list that a service on `schedule` joins.
    #[inline(never)]
    pub fn list_for(&self, schedule: &Schedule) -> &dyn AnyList {
        match schedule.interval {
            None => &***self.services(schedule.phase),
            Some(_) => &***self.sleepers(schedule.phase),
        }
    }

    /// `service` is the type to batch it with, if its schedule is batched.
    #[inline(never)]
    pub fn add_service(
        &self,
        newcomer: Newcomer<Ticks<C>>,
        schedule: &Schedule,
        priority: i32,
        service: &TypeId,
    ) -> Registration {
        let batch = if schedule.is_batched { self.batch_of(*service) } else { 0 };
        let Some(interval) = schedule.interval else {
            let list = self.services(schedule.phase);
            return Registration::new(list, list.add(newcomer, priority, batch, ()));
        };
        count_down(self.sleepers(schedule.phase), newcomer, interval, priority, batch)
    }

    /// The commonest case, with the least code for each type.
    #[inline(never)]
    pub fn add_update(&self, newcomer: Newcomer<Ticks<C>>) -> Registration {
        self.add_service(newcomer, &Schedule::UPDATE, 0, &TypeId::of::<()>())
    }

    /// The list that a timer joins.
    #[inline(never)]
    pub fn timers(&self, wait: Wait) -> &Rc<List<Sleepers<C>>> {
        let is_fixed = match wait {
            Wait::FixedTime(_) => true,
            // It must go on while time is paused, when there are no steps.
            Wait::RealTime(_) => false,
            Wait::Time(_) | Wait::Frames(_) => self.is_in_step.get(),
        };
        let timers = &self.lists(if is_fixed { Phase::Fixed } else { Phase::Update }).timers;
        timers.get_or_init(|| Sleepers::new_list(&self.common, is_fixed))
    }

    /// Numbered from 1 in order of first use, because the order of `TypeId`s varies between builds.
    fn batch_of(&self, type_id: TypeId) -> u16 {
        let mut types = self.batched_types.borrow_mut();
        let index = types.iter().position(|it| *it == type_id).unwrap_or_else(|| {
            types.push(type_id);
            types.len() - 1
        });
        u16::try_from(index + 1).expect("a loop batches at most 65,535 types")
    }

    /// Removes everything before dropping anything, since a `Drop` may look at the loop.
    pub fn clear(&self) {
        let _scope = Scope::new(Some(&self.common.hook));
        let lists = || self.phases.iter().flat_map(Lists::each);
        lists().for_each(|list| list.mark_removed(Which::All));
        lists().for_each(|list| list.settle());
    }

    #[cfg(feature = "call-sites")]
    pub fn call_sites(&self) -> Vec<(Option<Phase>, crate::CallSite)> {
        let services = |phase| {
            let Lists { services, sleepers, .. } = self.lists(phase);
            let mut sites = services.get().map(|list| list.call_sites()).unwrap_or_default();
            sites.extend(sleepers.get().into_iter().flat_map(|list| list.call_sites()));
            sites.sort_by_key(|(rank, _)| *rank);
            sites.into_iter().map(move |(_, site)| (Some(phase), site))
        };
        let timers = self.phases.iter().filter_map(|lists| lists.timers.get());
        let timers = timers.flat_map(|list| list.call_sites()).map(|(_, site)| (None, site));
        let later = services(Phase::Update).chain(services(Phase::Late));
        services(Phase::Fixed).chain(timers).chain(later).collect()
    }
}

#[inline(never)]
pub(crate) fn count_down<C: Context + ?Sized>(
    list: &Rc<List<Sleepers<C>>>,
    newcomer: Newcomer<Ticks<C>>,
    wait: Wait,
    priority: i32,
    batch: u16,
) -> Registration {
    let countdown = Countdown::new(wait);
    countdown.set_running(true, list.rules.timeline());
    Registration::new(list, list.add(newcomer, priority, batch, Alarm::Countdown(countdown).into()))
}

impl<C: Context + ?Sized> Drop for Engine<C> {
    fn drop(&mut self) {
        self.clear();
    }
}
