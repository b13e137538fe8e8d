//! A list whose callbacks run only when they are due: timers, or interval services and scripts.

use alloc::{rc::Rc, vec::Vec};
use core::{
    cell::{Cell, RefCell},
    hint::{cold_path, select_unpredictable},
    marker::PhantomData,
};

use callback_core::{Context, FaultHook, Key};
use callback_list::{Hold, List, Place, Positions, Rules, Serials, sort_value};

use crate::{
    MAX_CATCH_UP, Wait,
    alarm::{Countdown, Instant, Measure, Timeline},
    callbacks::{Ticks, Turn},
    deadlines::Deadlines,
    engine::{Common, Services},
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
    Script(Rc<crate::script::State>),
}

impl From<Alarm> for Sleeper {
    fn from(alarm: Alarm) -> Self {
        Self { rank: Key::new(0).into(), alarm }
    }
}

impl Default for Sleeper {
    fn default() -> Self {
        Alarm::Countdown(Countdown::new(Wait::Frames(0))).into()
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
}

pub(crate) struct Sleepers<C: ?Sized> {
    pub common: Rc<Common>,
    pub is_fixed: bool,
    /// A copy of the alarms' deadlines, by position and measure, that is quick to search.
    deadlines: RefCell<[Deadlines; 3]>,
    /// How many positions the copy is right for.
    copied: Cell<usize>,
    /// Empty between phases, and kept for its memory. Missing after a phase that unwound.
    due: Cell<Option<Vec<u32>>>,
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
            Alarm::Script(script) => script.waits.set_running(is_on),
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
            match alarm {
                Alarm::Countdown(it) => deadlines[it.measure as usize].set(position, it.due.get()),
                #[cfg(feature = "scripts")]
                Alarm::Script(script) => {
                    for measure in Measure::ALL {
                        deadlines[measure as usize].set(position, script.waits.deadline(measure));
                    }
                }
            }
        }
    }

    /// The positions that are due, in order. Only real time passes while paused.
    #[inline(always)]
    fn find_due(&self, all: &Positions<Self>, is_paused: bool) -> Vec<u32> {
        let mut due = self.due.take().unwrap_or_else(|| {
            self.on_shift(0);
            Vec::new()
        });
        if self.copied.get() < all.end() {
            due.reserve(Measure::ALL.len() * all.end() + Deadlines::SLACK);
            for position in self.copied.replace(all.end())..all.end() {
                self.copy(position, &all.data(position).alarm);
            }
        }
        let mut is_in_order = true;
        for (deadlines, measure) in self.deadlines.borrow_mut().iter_mut().zip(Measure::ALL) {
            let (now, start) = (self.timeline().now(measure), due.len());
            if (!is_paused || measure == Measure::Real) && deadlines.find_due(now, &mut due) {
                let (kept, are_sorted) =
                    Self::sift(all, &mut due[start..], deadlines, measure, now);
                due.truncate(start + kept);
                is_in_order &= kept == 0 || are_sorted && start == 0;
            }
        }
        if !is_in_order {
            due.sort_unstable_by_key(|position| {
                sort_value(all.data(*position as usize).rank.get())
            });
            due.dedup();
        }
        due
    }

    /// Moves those of `found` that are exactly due to its front. Returns how many they are, and
    /// whether they are in order. It also moves each countdown's copy on by an interval, which is
    /// cheaper here than between calls.
    #[inline(never)]
    fn sift(
        all: &Positions<Self>,
        found: &mut [u32],
        deadlines: &mut Deadlines,
        _measure: Measure,
        now: Instant,
    ) -> (usize, bool) {
        let (mut kept, mut last, mut is_in_order) = (0, i128::MIN, true);
        let mut postpone = deadlines.postponer();
        for index in 0..found.len() {
            let (position, sleeper) = (found[index], all.data(found[index] as usize));
            is_in_order &= core::mem::replace(&mut last, sort_value(sleeper.rank.get())) < last;
            found[kept] = position;
            kept += usize::from(match &sleeper.alarm {
                Alarm::Countdown(it) => {
                    let is_due = it.due.get() <= now;
                    let interval = select_unpredictable(is_due, it.period, 0);
                    postpone(position as usize, it.due.get() + Instant::from(interval));
                    is_due
                }
                #[cfg(feature = "scripts")]
                Alarm::Script(script) => script.waits.deadline(_measure) <= now,
            });
        }
        (kept, is_in_order)
    }

    fn recycle(&self, mut due: Vec<u32>) {
        due.clear();
        self.due.set(Some(due));
    }

    /// Calls the timers that are due, by priority, then measure, then deadline.
    #[inline(never)]
    pub fn ring(hold: &Hold<Self>, turn: &Turn<C>, context: &mut C::Of<'_>) {
        let (this, all) = (hold.rules(), &hold.positions());
        let mut due = this.find_due(all, turn.is_paused);
        due.sort_unstable_by_key(|position| {
            let Sleeper { rank, alarm } = all.data(*position as usize);
            alarm.countdown().map(|it| (rank.get().priority, it.measure, it.due.get(), rank.get()))
        });
        for position in due.iter().map(|position| *position as usize) {
            if all.data(position).alarm.countdown().is_some_and(|it| it.is_due(this.timeline())) {
                all.call(position, turn, context);
            }
        }
        this.recycle(due);
    }

    /// Calls the interval services and scripts that are due, and before each the `services` from
    /// `next` on that rank ahead of it.
    #[inline(never)]
    pub fn run(
        hold: &Hold<Self>,
        services: Option<&Hold<Services<C>>>,
        next: &mut Place,
        turn: &Turn<C>,
        context: &mut C::Of<'_>,
    ) {
        let (this, all) = (hold.rules(), &hold.positions());
        let due = this.find_due(all, turn.is_paused);
        let mut rest = &due[..];
        while let Some(first) = rest.first() {
            let rank = |position: &u32| all.data(*position as usize).rank.get();
            let mut count = rest.len();
            if let Some(services) = services {
                services.walk(next, rank(first), turn, context);
                if let Some(service) = services.rank_at(next) {
                    count = 1 + rest[1..].iter().take_while(|it| rank(it) < service).count();
                }
            }
            this.run_stretch(hold, &rest[..count], turn, context);
            rest = &rest[count..];
        }
        this.recycle(due);
    }

    /// Calls sleepers that have no service between them.
    #[inline(never)]
    fn run_stretch(&self, hold: &Hold<Self>, due: &[u32], turn: &Turn<C>, context: &mut C::Of<'_>) {
        let (all, timeline, mut own_turn) =
            (hold.positions(), self.timeline().clone(), Turn { ..*turn });
        for position in due.iter().map(|position| *position as usize) {
            match &all.data(position).alarm {
                // Once for each interval that has passed. The last call covers all that are left.
                Alarm::Countdown(countdown) => {
                    let (mut length, mut calls) = (countdown.period, 0);
                    while countdown.is_due(&timeline) {
                        if calls > 0 {
                            cold_path();
                            match calls + 1 {
                                ..MAX_CATCH_UP => {}
                                MAX_CATCH_UP => length = countdown.all_passed(&timeline),
                                _ => break,
                            }
                        }
                        let [delta, real_delta] = countdown.take(length, &timeline);
                        own_turn.time.set_deltas(delta, real_delta);
                        all.call(position, &own_turn, context);
                        calls += 1;
                    }
                }
                #[cfg(feature = "scripts")]
                alarm @ Alarm::Script(_) => {
                    all.call(position, turn, context);
                    self.copy(position, alarm);
                }
            }
        }
    }
}
