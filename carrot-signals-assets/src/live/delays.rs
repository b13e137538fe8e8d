//! The responses that are waiting, in one heap, and the time that they count. That is in
//! nanoseconds, so that it never drifts.

use std::{
    any::{Any, type_name},
    cell::{Cell, RefCell},
    cmp::Ordering,
    collections::BinaryHeap,
    rc::Rc,
    time::Duration,
};

use callback_core::{
    Context, Fault, FaultHook, FaultKind, Scope,
    unwind::{self, Finally},
};

use super::{
    library::Core,
    response::{Argument, LiveResponse},
    stored::Kept,
};
use crate::SignalListener;

/// How many responses of one library may be waiting out a delay. Any more are dropped, and the first
/// of those in each frame is a fault that names its listener.
pub const MAX_PENDING_DELAYS: usize = 1_000_000;

/// A shorter delay that starts during an advance waits for the next, so that a timer cannot spin.
const SHORTEST_REPEAT: Duration = Duration::from_millis(1);

/// 584 years on. A time that saturates lies after it, and so never comes.
const END_OF_TIME: u64 = u64::MAX - 1;

fn after(time: u64, delay: Duration) -> u64 {
    time.saturating_add(delay.as_nanos().try_into().unwrap_or(u64::MAX))
}

/// One listener's own time, which falls behind the library's while it is stopped.
#[derive(Default)]
pub(crate) struct ListenerTime {
    pub listener: RefCell<Rc<str>>,
    /// How many of its responses are waiting.
    pub pending: Cell<usize>,
    /// Those of its responses that have this number or a lower one are cancelled.
    cancelled_up_to: Cell<u64>,
    /// The library's time when it stopped, and how far it was behind by then.
    stopped_at: Cell<Option<u64>>,
    behind: Cell<u64>,
    cooldown_end: Cell<u64>,
}

impl ListenerTime {
    pub fn new(listener: Rc<str>) -> Rc<Self> {
        Rc::new(Self { listener: listener.into(), ..Self::default() })
    }

    fn now<C: Context + ?Sized>(&self, delays: &Delays<C>) -> u64 {
        self.stopped_at.get().unwrap_or(delays.now.get()) - self.behind.get()
    }

    pub fn set_stopped<C: Context + ?Sized>(&self, delays: &Delays<C>, is_stopped: bool) {
        if is_stopped {
            self.stopped_at.update(|at| at.or(Some(delays.now.get())));
        } else if let Some(at) = self.stopped_at.take() {
            self.behind.update(|behind| behind + (delays.now.get() - at));
            delays.may_unpark.set(true);
        }
    }

    pub fn cool_down<C: Context + ?Sized>(&self, delays: &Delays<C>, cooldown: Duration) {
        self.cooldown_end.set(after(self.now(delays), cooldown));
    }

    pub fn cooldown_left<C: Context + ?Sized>(&self, delays: &Delays<C>) -> Duration {
        Duration::from_nanos(self.cooldown_end.get().saturating_sub(self.now(delays)))
    }
}

/// The payload that a pending response is to pass on.
pub(crate) enum Carried {
    Nothing,
    Value(Kept),
    /// From a saved state, which does not say its type.
    Text(Box<Argument>),
}

/// A response as it was when it started, whatever has become of its file.
pub(crate) struct Pending<C: Context + ?Sized> {
    /// The earliest that it can be due, in the library's time. It is later if its listener stops.
    earliest: u64,
    /// The earlier started has the lower.
    number: u64,
    /// In its listener's time.
    due: u64,
    pub time: Rc<ListenerTime>,
    pub response: Rc<LiveResponse<C>>,
    pub carried: Carried,
}

impl<C: Context + ?Sized> Pending<C> {
    pub fn remaining(&self, delays: &Delays<C>) -> Duration {
        Duration::from_nanos(self.due.saturating_sub(self.time.now(delays)))
    }

    fn is_cancelled(&self) -> bool {
        self.number <= self.time.cancelled_up_to.get()
    }

    fn run(&self, library: &Core<C>, context: &mut C::Of<'_>) {
        let read;
        let payload: &dyn Any = match &self.carried {
            Carried::Nothing => &(),
            Carried::Value(kept) => kept.value(),
            Carried::Text(text) => {
                read = text.value_as(self.response.takes(library));
                &*read
            }
        };
        let listener = self.time.listener.borrow().clone();
        if let Err(panic) =
            unwind::catch(|| self.response.run(library, &listener, payload, context))
        {
            let fault = Fault::panicked(type_name::<SignalListener<C>>(), panic);
            FaultHook::raise(None, fault.named(Some(&listener)));
        }
    }
}

/// The one that comes first is the greatest.
impl<C: Context + ?Sized> Ord for Pending<C> {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.earliest, other.number).cmp(&(self.earliest, self.number))
    }
}

impl<C: Context + ?Sized> PartialOrd for Pending<C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<C: Context + ?Sized> PartialEq for Pending<C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<C: Context + ?Sized> Eq for Pending<C> {}

/// Stopping a listener or cancelling its responses touches none of them. Each is dealt with when
/// it comes to the top of the heap.
pub(crate) struct Delays<C: Context + ?Sized> {
    /// While a delayed response runs, the time at which it was due.
    now: Cell<u64>,
    /// Where the advance under way ends.
    end: Cell<Option<u64>>,
    heap: RefCell<BinaryHeap<Pending<C>>>,
    /// Those that came to the top while their listener was stopped.
    parked: RefCell<Vec<Pending<C>>>,
    may_unpark: Cell<bool>,
    /// Not counting the cancelled.
    len: Cell<usize>,
    last_number: Cell<u64>,
    /// Whether a delay has been refused since the last advance began.
    has_overflowed: Cell<bool>,
}

impl<C: Context + ?Sized> Delays<C> {
    pub fn now(&self) -> Duration {
        Duration::from_nanos(self.now.get())
    }

    pub fn len(&self) -> usize {
        self.len.get()
    }

    /// Visits each that is waiting, the oldest first.
    pub fn try_for_each<E>(
        &self,
        visit: impl FnMut(&Pending<C>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (heap, parked) = (self.heap.borrow(), self.parked.borrow());
        let mut all = Vec::from_iter(heap.iter().chain(&*parked).filter(|it| !it.is_cancelled()));
        all.sort_unstable_by_key(|it| it.number);
        all.into_iter().try_for_each(visit)
    }

    /// Returns false, and raises a fault, if too many are waiting.
    pub fn start(
        &self,
        time: Rc<ListenerTime>,
        delay: Duration,
        response: Rc<LiveResponse<C>>,
        carried: Carried,
    ) -> bool {
        if self.len() >= MAX_PENDING_DELAYS {
            if !self.has_overflowed.replace(true) {
                let fault = Fault::new(FaultKind::Endless, type_name::<SignalListener<C>>());
                FaultHook::raise(None, fault.named(Some(&time.listener.borrow().clone())));
            }
            return false;
        }
        let delay = match self.end.get().filter(|_| delay < SHORTEST_REPEAT) {
            Some(end) => delay.max(Duration::from_nanos(end + 1 - self.now.get())),
            None => delay,
        };
        if self.heap.borrow().len() == self.heap.borrow().capacity() {
            self.sweep();
        }
        self.len.update(|len| len + 1);
        time.pending.update(|count| count + 1);
        self.last_number.update(|number| number + 1);
        let (earliest, due) = (after(self.now.get(), delay), after(time.now(self), delay));
        let number = self.last_number.get();
        self.heap.borrow_mut().push(Pending { earliest, number, due, time, response, carried });
        true
    }

    /// Drops the pending responses of one listener.
    pub fn cancel(&self, time: &ListenerTime) {
        self.len.update(|len| len - time.pending.take());
        time.cancelled_up_to.set(self.last_number.get());
    }

    /// Frees the cancelled, and leaves room for as many again as are left, so that this stays rare.
    pub fn sweep(&self) {
        let mut heap = self.heap.borrow_mut();
        heap.retain(|it| !it.is_cancelled());
        let left = heap.len();
        heap.reserve(left);
        self.parked.borrow_mut().retain(|it| !it.is_cancelled());
    }

    pub fn advance(&self, library: &Core<C>, delta: Duration, context: &mut C::Of<'_>) {
        let end = after(self.end.get().unwrap_or(self.now.get()), delta).min(END_OF_TIME);
        if self.end.replace(Some(end)).is_some() {
            return;
        }
        let _scope = Scope::new(None);
        let _finish = Finally(|| self.end.set(None));
        self.has_overflowed.set(false);
        let mut count = 0;
        while let Some(pending) = self.next_due() {
            count += 1;
            // After a huge `delta`, timers skip the beats that they could not catch up on.
            let skipped_to = self.end.get().filter(|_| count > MAX_PENDING_DELAYS);
            self.now.update(|now| now.max(skipped_to.unwrap_or(pending.earliest)));
            pending.run(library, context);
            if !library.is_running() {
                return;
            }
        }
        self.now.set(self.end.get().unwrap_or(end));
    }

    fn next_due(&self) -> Option<Pending<C>> {
        let (mut heap, mut parked) = (self.heap.borrow_mut(), self.parked.borrow_mut());
        if self.may_unpark.take() {
            heap.extend(parked.extract_if(.., |it| it.time.stopped_at.get().is_none()));
        }
        while heap.peek()?.earliest <= self.end.get()? {
            let Some(first) = heap.pop().filter(|it| !it.is_cancelled()) else { continue };
            let earliest = first.due.saturating_add(first.time.behind.get());
            if first.time.stopped_at.get().is_some() {
                parked.push(first);
            } else if earliest > first.earliest {
                heap.push(Pending { earliest, ..first });
            } else {
                self.len.update(|len| len - 1);
                first.time.pending.update(|count| count - 1);
                return Some(first);
            }
        }
        None
    }
}

impl<C: Context + ?Sized> Default for Delays<C> {
    fn default() -> Self {
        Self {
            now: 0.into(),
            end: None.into(),
            heap: RefCell::default(),
            parked: RefCell::default(),
            may_unpark: false.into(),
            len: 0.into(),
            last_number: 0.into(),
            has_overflowed: false.into(),
        }
    }
}
