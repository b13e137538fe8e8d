//! A list whose callbacks run only when they are due: timers, or interval services and scripts.

use alloc::{rc::Rc, vec::Vec};
use core::{cell::RefCell, marker::PhantomData, slice};

use callback_core::{Context, Key};
use callback_list::{About, Callback, Entry, Item, Rank, Site};

use crate::{
    AccessError, MAX_CATCH_UP, Wait,
    alarm::{Countdown, Instant, Measure, Timeline},
    callbacks::{AnyService, Turn},
    deadlines::Deadlines,
    engine::Common,
    lists::{Kind, LoopList},
};

pub(crate) struct Sleeper<C: Context + ?Sized> {
    pub service: AnyService<C>,
    pub alarm: Alarm,
}

impl<C: Context + ?Sized> Item for Sleeper<C> {
    fn about(&self) -> About<'_> {
        self.service.about()
    }
}

pub(crate) enum Alarm {
    Countdown(Countdown),
    #[cfg(feature = "scripts")]
    Script(Rc<crate::script::State>),
}

impl Alarm {
    #[inline]
    fn countdown(&self) -> Option<&Countdown> {
        match self {
            Self::Countdown(countdown) => Some(countdown),
            #[cfg(feature = "scripts")]
            Self::Script(_) => None,
        }
    }

    #[inline]
    fn is_due(&self, measure: Measure, now: Instant) -> bool {
        match self {
            Self::Countdown(countdown) => {
                countdown.measure == measure && countdown.due.get() <= now
            }
            #[cfg(feature = "scripts")]
            Self::Script(script) => script.waits.deadline(measure) <= now,
        }
    }
}

/// The list leaves sleepers in the order added, so that one which joins at an early priority does not
/// shift all that wait. Only those that are due are sorted.
pub(crate) struct Sleepers<C: ?Sized> {
    common: Rc<Common>,
    is_fixed: bool,
    are_timers: bool,
    /// A copy of the alarms' deadlines for each measure, which is quick to search.
    deadlines: RefCell<[Deadlines; Measure::ALL.len()]>,
    /// The positions that are due in this run of the phase, in order.
    due: RefCell<Vec<u32>>,
    #[cfg(feature = "scripts")]
    pub scripts: core::cell::OnceCell<Rc<crate::script::Scripts>>,
    context: PhantomData<fn(&C)>,
}

impl<C: Context + ?Sized> Sleepers<C> {
    pub fn new(common: &Rc<Common>, is_fixed: bool, are_timers: bool) -> Self {
        Self {
            common: common.clone(),
            is_fixed,
            are_timers,
            deadlines: RefCell::default(),
            due: RefCell::default(),
            #[cfg(feature = "scripts")]
            scripts: core::cell::OnceCell::new(),
            context: PhantomData,
        }
    }

    #[inline]
    pub fn timeline(&self) -> &Timeline {
        self.common.timeline(self.is_fixed)
    }

    #[inline]
    pub fn add(list: &LoopList<Self>, sleeper: Sleeper<C>, site: Site, priority: i32) -> Key {
        let this = &list.rules.kind;
        // A script has no deadline yet: its waker starts it.
        let first = sleeper.alarm.countdown().map(|it| (it.measure, it.due.get()));
        let key = list.insert(sleeper, site, priority, this.are_timers);
        if let Some((measure, due)) = first {
            this.deadlines.borrow_mut()[measure as usize].set(key.slot, due);
        }
        key
    }

    /// To be called whenever an alarm has changed.
    #[inline(always)]
    pub fn copy_deadlines(&self, slot: u32, alarm: &Alarm) {
        let deadlines = &mut *self.deadlines.borrow_mut();
        match alarm {
            Alarm::Countdown(it) => deadlines[it.measure as usize].set(slot, it.due.get()),
            #[cfg(feature = "scripts")]
            Alarm::Script(script) => {
                for measure in Measure::ALL {
                    deadlines[measure as usize].set(slot, script.waits.deadline(measure));
                }
            }
        }
    }

    /// Adds the positions of those among `held` that are due. Only real time passes while paused.
    fn find_due(
        list: &LoopList<Self>,
        held: &[Entry<Sleeper<C>>],
        is_paused: bool,
        due: &mut Vec<u32>,
    ) {
        let this = &list.rules.kind;
        for (deadlines, measure) in this.deadlines.borrow_mut().iter_mut().zip(Measure::ALL) {
            let (now, start) = (this.timeline().now(measure), due.len());
            if !is_paused || measure == Measure::Real {
                deadlines.find_due(now, due);
            }
            if due.len() > start {
                list.slots_to_positions(&mut due[start..]);
                let is_due = |position: u32| {
                    let sleeper = held.get(position as usize).and_then(Entry::item);
                    sleeper.is_some_and(|it| it.alarm.is_due(measure, now))
                };
                due.extract_if(start.., |position| !is_due(*position)).for_each(drop);
            }
        }
    }

    /// Once for each interval that has passed. The last call, or one after a gap, covers all that are left.
    #[inline(always)]
    fn run_interval(
        countdown: &Countdown,
        timeline: &Timeline,
        turn: &mut Turn<C>,
        mut call: impl FnMut(&Turn<C>),
    ) {
        for calls in 1..MAX_CATCH_UP + 1 {
            if !countdown.is_due(timeline) {
                break;
            }
            let length = if calls == MAX_CATCH_UP || countdown.is_in_gap(timeline) {
                countdown.all_passed(timeline)
            } else {
                countdown.period
            };
            let [delta, real_delta] = countdown.take(length, timeline);
            turn.time.set_deltas(delta, real_delta);
            call(turn);
        }
    }
}

impl<C: Context + ?Sized> Kind for Sleepers<C> {
    type Context = C;
    type Item = Sleeper<C>;

    const IS_ORDERED: bool = false;

    fn batch(&self, sleeper: &Sleeper<C>) -> u16 {
        sleeper.alarm.countdown().map_or(0, |countdown| countdown.batch)
    }

    fn begin(list: &LoopList<Self>, turn: &Turn<C>) -> Option<Rank> {
        let this = &list.rules.kind;
        #[cfg(feature = "scripts")]
        this.scripts.get().into_iter().for_each(|scripts| scripts.make_woken_due(list));
        let (held, due) = (&list.entries()[..list.rules.held.get()], &mut *this.due.borrow_mut());
        due.clear();
        due.reserve(held.len());
        Self::find_due(list, held, turn.is_paused, due);
        if this.are_timers {
            // This is quick, and most often leaves the second sort nothing to do.
            due.sort_unstable();
            due.sort_unstable_by_key(|position| {
                let entry = &held[*position as usize];
                let countdown = entry.item().and_then(|timer| timer.alarm.countdown());
                (
                    entry.rank().priority,
                    countdown.map(|it| (it.measure, it.due.get())),
                    entry.rank(),
                )
            });
        } else if !due.is_sorted_by(|a, b| held[*a as usize].rank() < held[*b as usize].rank()) {
            due.sort_unstable_by_key(|position| held[*position as usize].rank());
            // A script may be due on two clocks.
            due.dedup();
        }
        due.first().map(|position| held[*position as usize].rank())
    }

    fn call_before(
        list: &LoopList<Self>,
        end: Rank,
        turn: &Turn<C>,
        context: &mut C::Of<'_>,
    ) -> Option<Rank> {
        let (this, entries, mut own_turn) = (&list.rules.kind, &*list.entries(), Turn { ..*turn });
        let timeline = this.timeline();
        for (called, position) in this.due.borrow().iter().enumerate().skip(list.rules.called.get())
        {
            let entry = &entries[*position as usize];
            if entry.rank() >= end {
                list.rules.called.set(called);
                return Some(entry.rank());
            }
            let Some(Sleeper { alarm, .. }) = entry.item() else { continue };
            let mut call = |turn: &Turn<C>| {
                _ = list.walk(slice::from_ref(entry), |it| it.service.call(turn, context))
            };
            match alarm.countdown() {
                Some(countdown) if !this.are_timers => {
                    Self::run_interval(countdown, timeline, &mut own_turn, call)
                }
                Some(countdown) if !countdown.is_due(timeline) => {}
                _ => call(turn),
            }
            // Once it is removed, its slot may be another's.
            if !entry.is_blocked() {
                this.copy_deadlines(entry.slot(), alarm);
            }
        }
        None
    }

    #[inline]
    fn on_switch(&self, slot: u32, Sleeper { alarm, .. }: &Sleeper<C>, is_on: bool) {
        match alarm {
            Alarm::Countdown(countdown) => countdown.set_running(is_on, self.timeline()),
            #[cfg(feature = "scripts")]
            Alarm::Script(script) => script.waits.set_running(is_on),
        }
        self.copy_deadlines(slot, alarm);
    }

    fn remaining(&self, sleeper: &Sleeper<C>) -> Option<Wait> {
        Some(sleeper.alarm.countdown()?.remaining(self.timeline(), self.is_fixed, self.are_timers))
    }

    fn set_remaining(
        &self,
        slot: u32,
        sleeper: &Sleeper<C>,
        mut wait: Wait,
    ) -> Result<(), AccessError> {
        let countdown = sleeper.alarm.countdown().ok_or(AccessError::WrongWait)?;
        let counts_steps = self.is_fixed && countdown.measure == Measure::Frames;
        // Saves from version 0.2 have steps as their time.
        if let (Wait::FixedTime(time), true) = (wait, counts_steps) {
            let steps = time.as_nanos().div_ceil(self.common.clock.borrow().step.get().into());
            wait = Wait::Frames(steps.try_into().unwrap_or(u32::MAX));
        }
        if !countdown.set_remaining(wait, self.timeline()) {
            return Err(AccessError::WrongWait);
        }
        self.copy_deadlines(slot, &sleeper.alarm);
        Ok(())
    }
}
