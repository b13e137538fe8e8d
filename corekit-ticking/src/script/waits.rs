//! A script's own clocks, and what it is waiting for on them.
//!
//! Within a turn, the clocks stop at each deadline that the frame covers, and the script is polled
//! there. So what it does next does not depend on where frames happen to end.

use alloc::rc::Rc;
use core::{
    cell::{Cell, RefCell},
    pin::Pin,
    task::{self, Poll, Waker},
};

use callback_core::unwind::Finally;
use smallvec::SmallVec;

use super::waker::ScriptWaker;
use crate::{
    MAX_CATCH_UP, Time, Wait,
    alarm::{Instant, Measure, NEVER, Timeline},
    engine::Common,
};

#[derive(Clone, Copy)]
struct Deadline {
    measure: Measure,
    /// On the script's own clock.
    at: Instant,
    /// A wait of zero lasts until the next turn, so that a loop cannot hang a frame.
    first_turn: u64,
}

struct Pending {
    id: u64,
    deadline: Deadline,
    /// The waker that a combinator gave in place of the script's own.
    waker: Option<Waker>,
}

pub(crate) struct Waits {
    pub(super) common: Rc<Common>,
    is_fixed: bool,
    /// How long the script has been stopped in all, or while it is stopped what its clocks read.
    lag: [Cell<Instant>; Measure::ALL.len()],
    /// How far its game and real time are from the end of the frame, during its turn.
    behind: [Cell<u64>; 2],
    /// By id.
    pending: RefCell<SmallVec<[Pending; 1]>>,
    ids: Cell<u64>,
    turns: Cell<u64>,
    /// How many deadlines in this turn had passed before they were awaited.
    overdue: Cell<u32>,
    is_running: Cell<bool>,
    is_in_turn: Cell<bool>,
    /// Whether it is due whatever its deadlines.
    pub(super) is_woken: Cell<bool>,
    pub(super) waker: ScriptWaker,
}

impl Waits {
    pub(super) fn new(common: &Rc<Common>, is_fixed: bool, waker: ScriptWaker) -> Self {
        let (lag, behind, pending, ids, turns, overdue, is_in_turn, is_woken) = Default::default();
        let (common, is_running) = (common.clone(), Cell::new(true));
        Self {
            common,
            is_fixed,
            lag,
            behind,
            pending,
            ids,
            turns,
            overdue,
            is_running,
            is_in_turn,
            is_woken,
            waker,
        }
    }

    #[inline]
    fn timeline(&self) -> &Timeline {
        self.common.timeline(self.is_fixed)
    }

    /// What a clock will read at the end of this turn.
    #[inline]
    fn end(&self, measure: Measure) -> Instant {
        let lag = self.lag[measure as usize].get();
        if self.is_running.get() { self.timeline().now(measure) - lag } else { lag }
    }

    /// Which of `behind` holds a clock back. Frames come whole.
    #[inline]
    fn pace(measure: Measure) -> Option<usize> {
        match measure {
            Measure::Game | Measure::Elapsed => Some(0),
            Measure::Real => Some(1),
            Measure::Frames => None,
        }
    }

    #[inline]
    fn now(&self, measure: Measure) -> Instant {
        self.end(measure) - Instant::from(Self::pace(measure).map_or(0, |it| self.behind[it].get()))
    }

    pub(super) fn time(&self) -> Time {
        let time = self.timeline().time();
        Time { elapsed: time.elapsed.saturating_sub(self.behind[0].get().into()), ..time }
    }

    pub(super) fn is_running(&self) -> bool {
        self.is_running.get()
    }

    pub fn set_running(&self, is_running: bool) {
        self.is_running.set(is_running);
        for measure in Measure::ALL {
            let lag = &self.lag[measure as usize];
            // The loop's elapsed time is the same for everyone.
            let is_shared = is_running && measure == Measure::Elapsed;
            lag.set(if is_shared { 0 } else { self.timeline().now(measure) - lag.get() });
        }
    }

    /// On the loop's clock. Being woken counts as real time, which no pause stops.
    #[inline(always)]
    pub fn deadline(&self, measure: Measure) -> Instant {
        match measure {
            _ if !self.is_running.get() => NEVER,
            Measure::Real if self.is_woken.get() => 0,
            _ => {
                let pending = self.pending.borrow();
                let deadlines =
                    pending.iter().map(|it| it.deadline).filter(|it| it.measure == measure);
                deadlines.map(|it| it.at + self.lag[measure as usize].get()).min().unwrap_or(NEVER)
            }
        }
    }

    #[inline]
    pub(super) fn after(&self, wait: Wait) -> Sleep<'_> {
        let (measure, length) = Measure::of(wait);
        self.sleep(measure, self.now(measure) + length, length == 0)
    }

    /// Only so many that are over already end at once in one turn.
    pub(super) fn until(&self, elapsed: Instant) -> Sleep<'_> {
        let is_over = elapsed <= self.now(Measure::Elapsed);
        self.overdue.update(|count| count + u32::from(is_over));
        self.sleep(Measure::Elapsed, elapsed, is_over && self.overdue.get() > MAX_CATCH_UP)
    }

    #[inline]
    fn sleep(&self, measure: Measure, at: Instant, yields: bool) -> Sleep<'_> {
        let first_turn = self.turns.get() + u64::from(yields);
        Sleep { waits: self, deadline: Deadline { measure, at, first_turn }, id: None }
    }

    /// Differs between any two turns, and between the deadlines within one.
    pub(super) fn moment(&self) -> (u64, u64) {
        (self.turns.get(), self.behind[0].get().max(self.behind[1].get()))
    }

    #[inline]
    fn has_passed(&self, deadline: &Deadline) -> bool {
        deadline.at <= self.now(deadline.measure) && deadline.first_turn <= self.turns.get()
    }

    #[inline]
    pub(super) fn assert_own_turn(&self) {
        assert!(
            self.is_in_turn.get(),
            "a `Script` was awaited outside the script that it was given to"
        );
    }

    /// Sets the clocks for the first poll of a turn. Returns a guard that ends the turn.
    #[inline]
    pub(super) fn begin_turn(&self) -> impl Sized {
        let time = self.timeline().time();
        self.behind[0].set(time.delta);
        self.behind[1].set(time.real_delta);
        // The first begins where the frame does, which is when the script was spawned.
        if self.turns.replace(self.turns.get() + 1) > 0 {
            self.go_to_next_deadline();
        }
        self.overdue.set(0);
        self.is_in_turn.set(true);
        Finally(|| {
            self.is_in_turn.set(false);
            self.go_to_end();
        })
    }

    /// Moves the clocks on to the next deadline in this frame, or to the end. Returns whether there was one.
    ///
    /// A deadline from before the frame is no stop, so time that a long frame drops is not caught up.
    #[inline]
    pub(super) fn go_to_next_deadline(&self) -> bool {
        let mut next = [None; 2];
        for Pending { deadline, .. } in self.pending.borrow().iter() {
            let Some(pace) = Self::pace(deadline.measure) else { continue };
            let behind = u64::try_from(self.end(deadline.measure) - deadline.at).ok();
            next[pace] = next[pace].max(behind.filter(|it| *it < self.behind[pace].get()));
        }
        if next == [None; 2] {
            self.go_to_end();
            return false;
        }
        // Both clocks are the same share of the way through the frame.
        let Time { delta, real_delta, .. } = self.timeline().time();
        let game = next[0].map(|it| [it, rescale(it, delta, real_delta)]);
        let real = next[1].map(|it| [rescale(it, real_delta, delta), it]);
        for (behind, next) in self.behind.iter().zip(game.max(real).unwrap_or_default()) {
            behind.update(|behind| behind.min(next));
        }
        true
    }

    #[inline]
    pub(super) fn go_to_end(&self) {
        self.behind.iter().for_each(|behind| behind.set(0));
    }

    /// Ends the waits that have passed. A combinator polls only what has woken it.
    #[inline]
    pub(super) fn end_passed(&self) {
        let mut seen = 0;
        while let Some(waker) = self.take_passed_waker(&mut seen) {
            waker.wake();
        }
        self.pending.borrow_mut().retain(|it| !self.has_passed(&it.deadline));
    }

    #[inline]
    fn take_passed_waker(&self, from: &mut usize) -> Option<Waker> {
        self.pending.borrow_mut().iter_mut().skip(*from).find_map(|it| {
            *from += 1;
            it.waker.take_if(|_| self.has_passed(&it.deadline))
        })
    }
}

/// As large a share of `to` as `part` is of `whole`.
#[inline]
fn rescale(part: u64, whole: u64, to: u64) -> u64 {
    if whole == to { part } else { (u128::from(part) * u128::from(to) / u128::from(whole)) as u64 }
}

/// The future of one wait.
pub(super) struct Sleep<'a> {
    waits: &'a Waits,
    deadline: Deadline,
    /// Once it is pending.
    id: Option<u64>,
}

impl Sleep<'_> {
    #[inline]
    fn position(&self) -> Option<usize> {
        self.waits.pending.borrow().binary_search_by_key(&self.id?, |it| it.id).ok()
    }
}

impl Future for Sleep<'_> {
    type Output = ();

    #[inline]
    fn poll(mut self: Pin<&mut Self>, context: &mut task::Context) -> Poll<()> {
        let Self { waits, deadline, .. } = *self;
        waits.assert_own_turn();
        if waits.has_passed(&deadline) {
            return Poll::Ready(());
        }
        let mut waker = waits.waker.unless_own(context.waker());
        if let Some(position) = self.position() {
            core::mem::swap(&mut waits.pending.borrow_mut()[position].waker, &mut waker);
        } else {
            let id = *self.id.insert(waits.ids.replace(waits.ids.get() + 1));
            waits.pending.borrow_mut().push(Pending { id, deadline, waker });
        }
        Poll::Pending
    }
}

impl Drop for Sleep<'_> {
    #[inline]
    fn drop(&mut self) {
        let _pending =
            self.position().map(|position| self.waits.pending.borrow_mut().remove(position));
    }
}
