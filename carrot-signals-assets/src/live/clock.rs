//! The time that delays and cooldowns count, in nanoseconds so that it never drifts.

use std::{
    any::type_name,
    cell::{Cell, RefCell},
    cmp::Ordering,
    collections::BinaryHeap,
    fmt,
    rc::{Rc, Weak},
    time::Duration,
};

use callback_core::{
    Context, Fault, FaultHook, FaultKind, NoContext, Scope,
    unwind::{self, Finally},
};

use super::{delay::Queue, library::Core, listener::Listener};
use crate::{SignalLibrary, SignalListener};

/// How many responses of one library may be waiting out a delay. Any more are dropped, and the first
/// of those in each frame is a fault that names its listener.
pub const MAX_PENDING_DELAYS: usize = 1_000_000;

/// A shorter delay that starts during an advance waits for the next, so that a timer cannot spin.
const SHORTEST_REPEAT: Duration = Duration::from_millis(1);

pub(super) fn nanos(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// Gives time to a library's delays and cooldowns. Made by [`SignalLibrary::clock`].
///
/// It does not keep the library alive. A clone is another handle to the same clock.
pub struct SignalClock<C: Context + ?Sized + 'static = ()>(Weak<Core<C>>);

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// The clock, which the game must then advance. Take it before loading: until then, files with a
    /// `delay` or a `cooldown` are refused.
    ///
    /// ```
    /// # use std::time::Duration;
    /// let library = carrot_signals_assets::SignalLibrary::new();
    /// let clock = library.clock();
    /// let _fire = library.register_action("trap.fire", |()| println!("thud"));
    /// let file = r#"(
    ///     signals: [(name: "plate")],
    ///     listeners: [(name: "trap", signal: "plate", responses: [(action: "trap.fire", delay: 2)])],
    /// )"#;
    /// library.load_strs([("trap.signals.ron", file)]).unwrap();
    ///
    /// library.signal::<()>("plate").unwrap().dispatch(&());
    /// assert_eq!(clock.pending_delays(), 1);
    /// clock.advance(Duration::from_secs(2));
    /// assert_eq!(clock.pending_delays(), 0);
    /// ```
    pub fn clock(&self) -> SignalClock<C> {
        if !std::mem::replace(&mut self.0.uses.borrow_mut().clock, true) {
            self.0.touch();
        }
        SignalClock(Rc::downgrade(&self.0))
    }
}

impl<C: Context + ?Sized> SignalClock<C> {
    /// Lets `delta` pass. See [`advance_with`](Self::advance_with).
    #[inline]
    pub fn advance(&self, delta: Duration)
    where
        (): NoContext<C>,
    {
        self.advance_with(delta, &mut <()>::nothing());
    }

    /// Lets `delta` pass, and runs the responses that fall due, lending each `context`.
    ///
    /// They run by the time that they are due, and on a tie in the order that they were started.
    /// What they start counts from that time, so a timer keeps its beat at any frame rate; but a
    /// delay under a millisecond waits for the next advance. Called from a response, this lengthens
    /// the advance under way. No time passes outside play mode, or while the library is suspended.
    ///
    /// # Panics
    /// If a response does, once the others have run, unless an enclosing bus or loop has a fault hook.
    pub fn advance_with(&self, delta: Duration, context: &mut C::Of<'_>) {
        let Some(library) = self.0.upgrade().filter(|it| it.is_running.get()) else { return };
        let clock = &library.clock;
        clock.end.update(|end| end.saturating_add(nanos(delta)).min(END_OF_TIME));
        if clock.is_advancing.get() {
            return;
        }
        clock.has_overflowed.set(false);
        if clock.heads.borrow().peek().is_some_and(|head| head.due <= clock.end.get()) {
            library.run_due(context);
        } else {
            clock.now.set(clock.end.get());
        }
    }

    /// How many responses are waiting out a delay.
    pub fn pending_delays(&self) -> usize {
        self.0.upgrade().map_or(0, |library| library.clock.pending.get())
    }
}

impl<C: Context + ?Sized> Clone for SignalClock<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: Context + ?Sized> fmt::Debug for SignalClock<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignalClock").field("pending_delays", &self.pending_delays()).finish()
    }
}

/// 584 years on. A time that saturates lies after it, and so never comes.
const END_OF_TIME: u64 = u64::MAX - 1;

pub(super) struct Clock<C: Context + ?Sized> {
    /// While a delayed response runs, the time at which it was due.
    now: Cell<u64>,
    /// Where the advance under way ends. Between advances, `now`.
    end: Cell<u64>,
    is_advancing: Cell<bool>,
    /// May hold stale entries, whose number is not the one that their queue is scheduled by.
    heads: RefCell<BinaryHeap<Head<C>>>,
    pending: Cell<usize>,
    /// Whether a delay has been refused since the last advance began.
    has_overflowed: Cell<bool>,
    last_number: Cell<u64>,
}

impl<C: Context + ?Sized> Clock<C> {
    #[inline]
    pub fn now(&self) -> u64 {
        self.now.get()
    }

    pub fn until(&self, time: u64) -> Duration {
        Duration::from_nanos(time.saturating_sub(self.now()))
    }

    pub fn due_after(&self, delay: Duration) -> u64 {
        let due = self.now().saturating_add(nanos(delay));
        let must_wait = self.is_advancing.get() && delay < SHORTEST_REPEAT;
        if must_wait { due.max(self.end.get() + 1) } else { due }
    }

    pub fn is_full(&self) -> bool {
        self.pending.get() >= MAX_PENDING_DELAYS
    }

    /// Reports that `listener` found it full, unless one has in this frame already.
    #[cold]
    pub fn overflow(&self, listener: &str) {
        if !self.has_overflowed.replace(true) {
            let fault = Fault::new(FaultKind::Endless, type_name::<SignalListener<C>>());
            FaultHook::raise(None, fault.named(Some(listener)));
        }
    }

    /// Counts one more pending response, and numbers it.
    pub fn add(&self) -> u64 {
        self.pending.update(|count| count + 1);
        self.last_number.update(|number| number + 1);
        self.last_number.get()
    }

    pub fn remove(&self, count: usize) {
        self.pending.update(|pending| pending - count);
    }

    /// Waits for the first of `queue`, unless it is doing so already.
    pub fn schedule(&self, queue: &Rc<Queue<C>>) {
        let Some((due, number)) = queue.pending().front().map(|it| (it.due, it.number)) else {
            return;
        };
        if queue.scheduled.replace(number) != number {
            let mut heads = self.heads.borrow_mut();
            if heads.len() == heads.capacity() {
                heads.retain(Head::is_current);
                let room = heads.len();
                heads.reserve(room);
            }
            heads.push(Head { due, number, queue: queue.clone() });
        }
    }

    /// The queue whose first is the next to be due in this advance. It is left unscheduled.
    fn next_due(&self) -> Option<Rc<Queue<C>>> {
        let mut heads = self.heads.borrow_mut();
        while heads.peek()?.due <= self.end.get() {
            if let Some(head) = heads.pop().filter(Head::is_current) {
                head.queue.scheduled.set(0);
                return Some(head.queue);
            }
        }
        None
    }
}

impl<C: Context + ?Sized> Default for Clock<C> {
    fn default() -> Self {
        Self {
            now: 0.into(),
            end: 0.into(),
            is_advancing: false.into(),
            heads: RefCell::default(),
            pending: 0.into(),
            has_overflowed: false.into(),
            last_number: 0.into(),
        }
    }
}

impl<C: Context + ?Sized> Core<C> {
    #[inline(never)]
    fn run_due(&self, context: &mut C::Of<'_>) {
        let clock = &self.clock;
        let _scope = Scope::new(None);
        clock.is_advancing.set(true);
        let _finish = Finally(|| {
            clock.is_advancing.set(false);
            clock.now.set(clock.end.get());
        });
        let mut count = 0;
        while let Some(queue) = clock.next_due() {
            // The others wait, and are scheduled again when their listener can go on.
            let can_run = |it: &Rc<Listener<C>>| it.is_in_play(self) && !it.is_blocked.get();
            let Some((listener, position)) = queue.owner().filter(|(it, _)| can_run(it)) else {
                continue;
            };
            let Some(first) = queue.pop(clock) else { continue };
            count += 1;
            // After a huge `delta`, timers skip the beats that they could not catch up on.
            let time = if count > MAX_PENDING_DELAYS { clock.end.get() } else { first.due };
            clock.now.update(|now| now.max(time));
            let run = || listener.plan().steps[position].run(&listener, first.payload(), context);
            if let Err(panic) = unwind::catch(run) {
                self.tracer.end_response();
                let fault = Fault::panicked(type_name::<SignalListener<C>>(), panic);
                FaultHook::raise(None, fault.named(Some(&listener.name)));
            }
            queue.recycle(first);
        }
    }
}

/// The first of a queue. The earliest is the greatest.
struct Head<C: Context + ?Sized> {
    due: u64,
    number: u64,
    queue: Rc<Queue<C>>,
}

impl<C: Context + ?Sized> Head<C> {
    fn is_current(&self) -> bool {
        self.queue.scheduled.get() == self.number
    }
}

impl<C: Context + ?Sized> Ord for Head<C> {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.due, other.number).cmp(&(self.due, self.number))
    }
}

impl<C: Context + ?Sized> PartialOrd for Head<C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<C: Context + ?Sized> PartialEq for Head<C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<C: Context + ?Sized> Eq for Head<C> {}
