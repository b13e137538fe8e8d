//! When a script is next due: at the earliest of its waits, or once it is woken.

use alloc::{rc::Rc, sync::Arc, task::Wake, vec::Vec};
use core::{
    cell::{Cell, RefCell},
    sync::atomic::{AtomicBool, Ordering},
    task::{Poll, Waker},
};
use std::sync::{Mutex, OnceLock, PoisonError};

use callback_core::Key;

use super::Scripts;
use crate::{
    Wait,
    alarm::{Instant, Measure, NEVER},
    engine::Common,
};

/// The scripts that have been woken, from any thread.
#[derive(Default)]
pub(super) struct Woken {
    keys: Mutex<Vec<Key>>,
    /// Spares a frame the lock.
    has_any: AtomicBool,
}

impl Woken {
    #[inline]
    pub fn has_any(&self) -> bool {
        self.has_any.load(Ordering::Acquire)
    }

    /// Swaps the keys for `empty`.
    pub fn take(&self, empty: &mut Vec<Key>) {
        let mut keys = self.keys.lock().unwrap_or_else(PoisonError::into_inner);
        self.has_any.store(false, Ordering::Release);
        empty.reserve(keys.capacity());
        core::mem::swap(&mut *keys, empty);
    }
}

/// What a script's waker points to.
struct Bell {
    key: OnceLock<Key>,
    /// From a waking until the script is next polled, so that it is listed once.
    is_rung: AtomicBool,
    woken: Arc<Woken>,
}

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if !self.is_rung.swap(true, Ordering::AcqRel) {
            let mut keys = self.woken.keys.lock().unwrap_or_else(PoisonError::into_inner);
            keys.extend(self.key.get());
            self.woken.has_any.store(true, Ordering::Release);
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Deadline {
    measure: Measure,
    /// On the script's own clock.
    at: Instant,
    /// A wait never ends in the turn that began it, so a loop around one cannot hang a frame.
    turn: u64,
}

impl Deadline {
    pub const PASSED: Self = Self { measure: Measure::Real, at: Instant::MIN, turn: 0 };
}

pub(crate) struct Waits {
    pub(super) common: Rc<Common>,
    /// The earliest deadline in each measure, on the script's own clocks.
    earliest: [Cell<Instant>; 3],
    /// How far those clocks are behind the loop's, or while it is stopped what they read.
    lag: [Cell<Instant>; 3],
    is_running: Cell<bool>,
    /// Whether it is due whatever its deadlines.
    pub(super) is_woken: Cell<bool>,
    turns: Cell<u64>,
    is_in_turn: Cell<bool>,
    bell: Arc<Bell>,
    pub(super) waker: Waker,
    /// The wakers that combinators gave to its waits, in place of the script's own.
    others: RefCell<Vec<(Deadline, Waker)>>,
}

impl Waits {
    pub(super) fn new(common: &Rc<Common>, scripts: &Scripts) -> Self {
        let woken = scripts.woken.clone();
        let bell = Arc::new(Bell { key: OnceLock::new(), is_rung: false.into(), woken });
        Self {
            common: common.clone(),
            earliest: [const { Cell::new(NEVER) }; _],
            lag: Default::default(),
            is_running: Cell::new(true),
            is_woken: Cell::new(true),
            turns: Cell::new(0),
            is_in_turn: Cell::new(false),
            waker: bell.clone().into(),
            bell,
            others: RefCell::default(),
        }
    }

    /// Tells its waker which script to wake.
    pub(super) fn name(&self, key: Key) {
        self.bell.key.get_or_init(|| key);
        self.waker.wake_by_ref();
    }

    #[inline]
    fn now(&self, measure: Measure) -> Instant {
        let lag = self.lag[measure as usize].get();
        if self.is_running.get() { self.common.frames.now(measure) - lag } else { lag }
    }

    pub(super) fn is_running(&self) -> bool {
        self.is_running.get()
    }

    pub fn set_running(&self, is_running: bool) {
        self.is_running.set(is_running);
        for measure in Measure::ALL {
            self.lag[measure as usize].update(|lag| self.common.frames.now(measure) - lag);
        }
    }

    /// On the loop's clock. Being woken counts as real time, which a pause does not stop.
    #[inline]
    pub fn deadline(&self, measure: Measure) -> Instant {
        let earliest = self.earliest[measure as usize].get();
        match measure {
            _ if !self.is_running.get() => NEVER,
            Measure::Real if self.is_woken.get() => 0,
            _ => earliest + self.lag[measure as usize].get(),
        }
    }

    #[inline]
    pub(super) fn after(&self, wait: Wait) -> Deadline {
        let (measure, length) = Measure::of(wait);
        Deadline { measure, at: self.now(measure) + length, turn: self.turns.get() }
    }

    #[inline]
    pub(super) fn poll(&self, deadline: &Deadline, waker: &Waker) -> Poll<()> {
        self.assert_own_turn();
        if self.has_passed(deadline) {
            return Poll::Ready(());
        }
        self.note_deadline(deadline);
        self.note_waker(*deadline, waker);
        Poll::Pending
    }

    #[inline]
    fn has_passed(&self, deadline: &Deadline) -> bool {
        deadline.at <= self.now(deadline.measure) && deadline.turn < self.turns.get()
    }

    #[inline]
    fn note_deadline(&self, deadline: &Deadline) {
        self.earliest[deadline.measure as usize].update(|earliest| earliest.min(deadline.at));
    }

    /// Wakes `waker` before the first poll after `deadline`, unless it is the script's own.
    #[inline]
    pub(super) fn note_waker(&self, deadline: Deadline, waker: &Waker) {
        if waker.data() != self.waker.data() {
            self.others.borrow_mut().push((deadline, waker.clone()));
        }
    }

    #[inline]
    pub(super) fn assert_own_turn(&self) {
        assert!(
            self.is_in_turn.get(),
            "a `Script` was awaited outside the script that it was given to"
        );
    }

    /// Returns a guard that ends the turn.
    #[inline]
    pub(super) fn begin_turn(&self) -> impl Sized {
        self.turns.update(|turns| turns + 1);
        self.is_in_turn.set(true);
        callback_core::unwind::Finally(|| self.is_in_turn.set(false))
    }

    /// Forgets the deadlines. Every wait that is still pending is about to be polled, and gives its own.
    #[inline]
    pub(super) fn begin_poll(&self) {
        self.earliest.iter().for_each(|earliest| earliest.set(NEVER));
        self.is_woken.set(false);
        if !self.others.borrow().is_empty() {
            self.wake_others();
        }
        if self.bell.is_rung.load(Ordering::Acquire) {
            self.bell.is_rung.swap(false, Ordering::AcqRel);
        }
    }

    /// A combinator polls only what has woken it. It then wakes the script, which is not news.
    #[cold]
    fn wake_others(&self) {
        self.bell.is_rung.swap(true, Ordering::AcqRel);
        let mut others = self.others.take();
        // A wait that is polled again notes its waker again.
        let identity = |(it, waker): &(Deadline, Waker)| (it.at, it.measure, it.turn, waker.data());
        others.sort_by_key(|(it, _)| (it.at, it.measure, it.turn));
        others.dedup_by_key(|it| identity(it));
        others.extract_if(.., |(it, _)| self.has_passed(it)).for_each(|(_, waker)| waker.wake());
        others.iter().for_each(|(deadline, _)| self.note_deadline(deadline));
        self.others.replace(others);
    }

    /// Whether a waking that has been listed is still unanswered.
    pub(super) fn is_rung(&self) -> bool {
        self.bell.is_rung.load(Ordering::Acquire)
    }
}
