//! A list whose callbacks run only when they are due: timers, or interval services and scripts.

use alloc::{rc::Rc, vec::Vec};
use core::{
    cell::{Cell, RefCell},
    marker::PhantomData,
};

use callback_core::{Context, FaultHook, Key};
use callback_list::{List, Pass, Positions, Rules, Serials};

use crate::{
    MAX_CATCH_UP,
    alarm::{Countdown, Instant, Measure, NEVER, Timeline},
    callbacks::{Ticks, Turn},
    deadlines::Deadlines,
    engine::Common,
};

/// What is kept beside each sleeper. The list leaves them in the order added, so that one which joins
/// at an early priority does not shift all that wait. Those that are due are sorted.
pub(crate) struct Sleeper {
    rank: Cell<Key>,
    pub alarm: Alarm,
}

pub(crate) enum Alarm {
    Countdown(Countdown),
    #[cfg(feature = "scripts")]
    Script(Rc<crate::script::Waits>),
}

impl From<Alarm> for Sleeper {
    fn from(alarm: Alarm) -> Self {
        Self { rank: Key::new(0).into(), alarm }
    }
}

impl Default for Sleeper {
    fn default() -> Self {
        Alarm::Countdown(Countdown::default()).into()
    }
}

impl Alarm {
    #[inline]
    pub fn countdown(&self) -> Option<&Countdown> {
        match self {
            Self::Countdown(countdown) => Some(countdown),
            #[cfg(feature = "scripts")]
            Self::Script(_) => None,
        }
    }

    #[inline]
    fn deadline(&self, measure: Measure) -> Instant {
        match self {
            Self::Countdown(it) if it.measure == measure && it.is_running.get() => it.due.get(),
            Self::Countdown(_) => NEVER,
            #[cfg(feature = "scripts")]
            Self::Script(waits) => waits.deadline(measure),
        }
    }

    #[inline]
    fn is_due(&self, timeline: &Timeline, _is_paused: bool) -> bool {
        match self {
            Self::Countdown(countdown) => countdown.is_due(timeline),
            #[cfg(feature = "scripts")]
            Self::Script(waits) => waits.is_due(_is_paused),
        }
    }
}

pub(crate) struct Sleepers<C: ?Sized> {
    pub common: Rc<Common>,
    pub is_fixed: bool,
    /// A copy of the alarms' deadlines, by position and measure, that is quick to search.
    deadlines: RefCell<[Deadlines; 3]>,
    /// How many positions the copy is right for.
    copied: Cell<usize>,
    /// Empty between phases, and kept for its memory.
    due: Cell<Vec<u32>>,
    context: PhantomData<fn(&C)>,
}

impl<C: Context + ?Sized> Rules for Sleepers<C> {
    type Signature = Ticks<C>;
    type Data = Sleeper;
    type Extra = ();

    fn serials(&self) -> &Serials {
        &self.common.serials
    }

    fn hook(&self) -> Option<&FaultHook> {
        Some(&self.common.hook)
    }

    fn rank(sleeper: &Sleeper) -> Option<&Cell<Key>> {
        Some(&sleeper.rank)
    }

    fn take_leaving(&self) -> bool {
        self.common.is_leaving.take()
    }

    fn on_switch(&self, position: usize, Sleeper { alarm, .. }: &Sleeper, is_on: bool) {
        match alarm {
            Alarm::Countdown(countdown) => countdown.set_running(is_on, self.timeline()),
            #[cfg(feature = "scripts")]
            Alarm::Script(waits) => waits.set_running(is_on),
        }
        self.copy(position, alarm);
    }

    fn on_shift(&self, position: usize) {
        if position < self.copied.get() {
            self.copied.set(position);
            self.deadlines.borrow_mut().iter_mut().for_each(|it| it.truncate(position));
        }
    }
}

impl<C: Context + ?Sized> Sleepers<C> {
    pub fn new_list(common: &Rc<Common>, is_fixed: bool) -> Rc<List<Self>> {
        let (deadlines, copied, due, context) = Default::default();
        Rc::new(List::new(Self {
            common: common.clone(),
            is_fixed,
            deadlines,
            copied,
            due,
            context,
        }))
    }

    #[inline]
    pub fn timeline(&self) -> &Timeline {
        if self.is_fixed { &self.common.steps } else { &self.common.frames }
    }

    /// To be called whenever an alarm has changed.
    #[inline]
    pub fn copy(&self, position: usize, alarm: &Alarm) {
        if position < self.copied.get() {
            let deadlines = &mut *self.deadlines.borrow_mut();
            for measure in Measure::ALL {
                deadlines[measure as usize].set(position, alarm.deadline(measure));
            }
        }
    }

    /// The positions that are due, in order. Only real time passes while paused.
    #[inline(always)]
    fn find_due(&self, all: &Positions<Self>, is_paused: bool) -> Vec<u32> {
        let (mut due, timeline) = (self.due.take(), self.timeline());
        for position in self.copied.replace(all.end())..all.end() {
            due.reserve(Measure::ALL.len() * (position + 1));
            self.copy(position, &all.data(position).alarm);
        }
        for measure in Measure::ALL.into_iter().filter(|it| !is_paused || *it == Measure::Real) {
            self.deadlines.borrow_mut()[measure as usize].find_due(timeline.now(measure), &mut due);
        }
        let (mut kept, mut last, mut is_in_order) =
            (0, Key { priority: i32::MIN, serial: 0 }, true);
        for index in 0..due.len() {
            let Sleeper { rank, alarm } = all.data(due[index] as usize);
            is_in_order &= core::mem::replace(&mut last, rank.get()) < last;
            due[kept] = due[index];
            kept += usize::from(alarm.is_due(timeline, is_paused));
        }
        due.truncate(kept);
        if !is_in_order {
            due.sort_unstable_by_key(|position| all.data(*position as usize).rank.get());
            due.dedup();
        }
        due
    }

    fn recycle(&self, mut due: Vec<u32>) {
        due.clear();
        self.due.set(due);
    }

    /// Calls the timers that are due, by priority, then measure, then deadline.
    #[inline(never)]
    pub fn ring(&self, all: &Positions<Self>, turn: &Turn<C>, context: &mut C::Of<'_>) {
        let mut due = self.find_due(all, turn.is_paused);
        due.sort_unstable_by_key(|position| {
            let Sleeper { rank, alarm } = all.data(*position as usize);
            alarm.countdown().map(|it| (rank.get().priority, it.measure, it.due.get(), rank.get()))
        });
        for position in due.iter().map(|position| *position as usize) {
            if all.data(position).alarm.is_due(self.timeline(), turn.is_paused) {
                all.call(position, turn, context);
            }
        }
        self.recycle(due);
    }

    /// Calls the interval services and scripts that are due, each in its place among `services`.
    #[inline(never)]
    pub fn run<R: Rules<Signature = Ticks<C>>>(
        &self,
        all: &Positions<Self>,
        services: &mut Option<Pass<R>>,
        turn: &Turn<C>,
        context: &mut C::Of<'_>,
    ) {
        let (due, mut own_turn) = (self.find_due(all, turn.is_paused), Turn { ..*turn });
        let mut next_service = services.as_ref().and_then(Pass::next_rank);
        for position in due.iter().map(|position| *position as usize) {
            let Sleeper { rank, alarm } = all.data(position);
            if next_service.is_some_and(|next| next < rank.get())
                && let Some(services) = services
            {
                services.call_before(rank.get(), turn, context);
                next_service = services.next_rank();
            }
            match alarm {
                Alarm::Countdown(it) => {
                    self.run_interval(all, position, it, &mut own_turn, context)
                }
                #[cfg(feature = "scripts")]
                Alarm::Script(_) => {
                    all.call(position, turn, context);
                    self.copy(position, alarm);
                }
            }
        }
        self.recycle(due);
    }

    /// Calls a service once for each of its intervals that has passed.
    #[inline(always)]
    fn run_interval(
        &self,
        all: &Positions<Self>,
        position: usize,
        countdown: &Countdown,
        turn: &mut Turn<C>,
        context: &mut C::Of<'_>,
    ) {
        let (timeline, mut calls) = (self.timeline(), 0);
        while countdown.is_due(timeline) && calls < MAX_CATCH_UP {
            calls += 1;
            let [delta, real_delta] = countdown.take_interval(timeline, calls == MAX_CATCH_UP);
            self.deadlines.borrow_mut()[countdown.measure as usize]
                .postpone(position, countdown.due.get());
            turn.time.set_deltas(delta, real_delta);
            all.call(position, turn, context);
        }
    }
}
