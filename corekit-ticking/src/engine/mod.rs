//! Where services are kept, and how they come and go. `frame` runs them, and `upkeep` does what
//! must wait until no tick is under way.

mod alarms;
mod bucket;
mod calls;
mod control;
mod deadlines;
mod frame;
mod layout;
#[cfg(feature = "call-sites")]
mod listing;
mod roster;
mod upkeep;

use alloc::{rc::Rc, vec::Vec};
use core::{
    any::TypeId,
    cell::{Cell, RefCell},
};

use callback_core::{
    FaultHook, Site, Subscription,
    storage::{Newcomer, Place, Pools, Slab},
};

use crate::{Gate, Registration, Schedule, Tickable, Wait, clock::Clock};
use alarms::Alarms;
use calls::{Ticks, new_column};
use layout::{Group, Lane, Layout};
use roster::Seat;

/// When something that is being added will run.
pub(crate) enum Plan {
    Service(Schedule),
    Timer(Wait),
}

/// Stands for a bucket, an alarm or a service where there is none.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Entry {
    position: u32,
    /// `NONE` until it joins.
    bucket: u32,
    /// One for each block and locked locker, and [`Entry::PAUSED`].
    holds: u32,
    alarm: u32,
    group: Group,
    #[cfg_attr(not(feature = "call-sites"), allow(dead_code))]
    site: Site,
}

impl Entry {
    const PAUSED: u32 = 1 << 31;
}

/// A service that is to join `priority`: a new one, which waits at `place`, or one that is moving.
#[derive(Clone, Copy)]
struct Arrival {
    id: u32,
    priority: i32,
    place: Option<Place>,
}

/// Only `layout`, and the pools of the bucket that is running, stay borrowed while user code runs.
pub(crate) struct Engine<C: 'static> {
    /// Shared during a tick or a loan, so an exclusive borrow succeeds only when there is neither.
    layout: RefCell<Layout<C>>,
    entries: RefCell<Slab<Entry>>,
    alarms: RefCell<Alarms>,
    arrivals: RefCell<Vec<Arrival>>,
    /// How many of the first arrivals a fixed step has left for the end of the frame.
    passed_over: Cell<usize>,
    waiting: RefCell<Pools<dyn Ticks<C>>>,
    batched_types: RefCell<Vec<TypeId>>,
    /// Whether anything waits to join, move or be dropped.
    is_untidy: Cell<bool>,
    is_dropping: Cell<bool>,
    pub clock: RefCell<Clock>,
    pub hook: FaultHook,
}

impl<C> Engine<C> {
    pub fn new() -> Self {
        Self {
            layout: RefCell::default(),
            entries: RefCell::default(),
            alarms: RefCell::default(),
            arrivals: RefCell::default(),
            passed_over: Cell::new(0),
            waiting: RefCell::default(),
            batched_types: RefCell::default(),
            is_untidy: Cell::new(false),
            is_dropping: Cell::new(false),
            clock: RefCell::default(),
            hook: FaultHook::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.entries.borrow().len()
    }

    #[inline]
    pub fn add<S: Tickable<C>>(
        self: &Rc<Self>,
        site: Site,
        plan: Plan,
        service: S,
    ) -> Registration {
        let (priority, gate) = (service.priority(), service.locker().map(AsRef::as_ref));
        let registration = self.open_entry(site, plan, TypeId::of::<S>(), gate);
        let id = registration.key.id;
        Newcomer::lend(|_| service, new_column::<C, S>, |it| self.store(id, priority, it));
        registration
    }

    fn open_entry(
        self: &Rc<Self>,
        site: Site,
        plan: Plan,
        type_id: TypeId,
        gate: Option<&Gate>,
    ) -> Registration {
        let (lane, wait, batch) = match plan {
            Plan::Service(Schedule { phase, interval, is_batched }) => {
                (Lane::of(phase), interval, if is_batched { self.batch_of(type_id) } else { 0 })
            }
            Plan::Timer(wait) => (Lane::Timers, Some(wait), 0),
        };
        let mut entries = self.entries.borrow_mut();
        let group = Group::new(lane, batch);
        let key =
            entries.insert(Entry { bucket: NONE, position: 0, holds: 0, alarm: NONE, group, site });
        if let Some(wait) = wait {
            entries[key.id].alarm = self.alarms.borrow_mut().add(key.id, lane, wait);
        }
        drop(entries);
        let mut subscription = Subscription::new(Rc::<Self>::downgrade(self), key);
        if let Some(gate) = gate {
            subscription = subscription.gated_by(gate);
        }
        Registration { subscription, control: Rc::<Self>::downgrade(self), key }
    }

    /// Numbered from 1 in order of first use, because the order of `TypeId`s varies between builds.
    fn batch_of(&self, type_id: TypeId) -> u32 {
        let mut types = self.batched_types.borrow_mut();
        let index = types.iter().position(|it| *it == type_id).unwrap_or_else(|| {
            types.push(type_id);
            types.len() - 1
        });
        index as u32 + 1
    }

    #[inline(never)]
    fn store(&self, id: u32, priority: i32, service: Newcomer<'_, dyn Ticks<C>>) {
        if let Ok(mut layout) = self.layout.try_borrow_mut() {
            self.seat(&mut layout, id, priority, |pools| pools.push(0, id, service));
        } else {
            let place = Some(self.waiting.borrow_mut().push(0, id, service));
            self.arrivals.borrow_mut().push(Arrival { id, priority, place });
            self.is_untidy.set(true);
        }
    }

    /// Puts a service last in its bucket.
    #[inline]
    fn seat(
        &self,
        layout: &mut Layout<C>,
        id: u32,
        priority: i32,
        push: impl FnOnce(&mut Pools<dyn Ticks<C>>) -> Place,
    ) {
        let mut entries = self.entries.borrow_mut();
        let (is_live, entry) = (entries.key(id).is_some(), &mut entries[id]);
        let index = layout.bucket_for(entry.group.rank(priority));
        let bucket = &mut layout.buckets[index];
        let place = push(bucket.pools.get_mut());
        (entry.bucket, entry.position) =
            (index as u32, bucket.roster.push(Seat { place, id }, entry.alarm != NONE));
        self.set_running(layout, entry, is_live && entry.holds == 0);
    }

    /// Lets a service run, or its alarm count down, or stops that.
    #[inline(always)]
    fn set_running(&self, layout: &Layout<C>, entry: &Entry, mut is_running: bool) {
        let Some(bucket) = layout.buckets.get(entry.bucket as usize) else { return };
        if entry.alarm != NONE {
            is_running = self.alarms.borrow_mut().set_running(entry.alarm, is_running);
        }
        bucket.roster.set_awake(entry.position, is_running);
    }

    /// Unregisters a service, if that is not done yet. It is dropped by `settle`.
    fn retire(&self, id: u32) {
        let mut entries = self.entries.borrow_mut();
        entries.retire(id);
        self.set_running(&self.layout.borrow(), &entries[id], false);
        self.is_untidy.set(true);
    }

    pub fn clear(&self) {
        let layout = self.layout.borrow();
        let seats = layout.listed().flat_map(|bucket| &bucket.roster.seats);
        seats.filter(|seat| seat.id != NONE).for_each(|seat| self.retire(seat.id));
        drop(layout);
        self.arrivals.borrow().iter().for_each(|arrival| self.retire(arrival.id));
        self.settle();
    }
}

/// Dropping the columns whole would abort the process if two services' `Drop`s panicked.
impl<C> Drop for Engine<C> {
    fn drop(&mut self) {
        self.clear();
    }
}
