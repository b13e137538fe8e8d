//! Events that wait for a time. The events themselves stay unboxed in their topics.

use alloc::{collections::BinaryHeap, rc::Rc};
use core::{
    any::type_name,
    cell::{Cell, RefCell},
    cmp::Ordering,
    fmt, iter,
    time::Duration,
};

use callback_core::{Context, Fault, FaultKind, NoContext, Scope, unwind};
use callback_list::{MultiMap, trace::Cause};

use crate::{Event, EventBus, MAX_CHAIN, shared::Shared, topic::Topic};

/// The longest delay: about 584 years.
pub const MAX_DELAY: Duration = Duration::from_nanos(u64::MAX);

/// Why an event was not delayed. Holds the event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DelayError<E> {
    /// As many events are delayed as the queue's capacity allows.
    Full(E),
    /// The delay was over [`MAX_DELAY`].
    TooLong(E),
}

/// When a delayed event is due, and where it is kept. It may be gone, and its slot another's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Ticket {
    /// The due time, and below that a count. A heap compares one number much faster than two.
    order: u128,
    pub topic: u32,
    pub slot: u32,
}

const COUNT_BITS: u32 = 48;

impl Ticket {
    pub fn due(self) -> u128 {
        self.order >> COUNT_BITS
    }

    /// Tells apart the events that have had one slot.
    pub fn id(self) -> u64 {
        self.order as u64
    }
}

/// The earliest is the greatest, as a heap needs.
impl Ord for Ticket {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other.order.cmp(&self.order)
    }
}

impl PartialOrd for Ticket {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Times are nanoseconds on the bus's own clock.
#[derive(Default)]
pub(crate) struct Delays {
    /// Earliest first. Those that were dropped stay until they are due, or many.
    heap: RefCell<BinaryHeap<Ticket>>,
    by_target: RefCell<MultiMap<Ticket>>,
    pub len: Cell<usize>,
    count: Cell<u64>,
    /// How far the clock has been advanced.
    pub end: Cell<u128>,
    /// When the event that is being delivered was due.
    pub delivering: Cell<Option<u128>>,
}

impl<C: Context + ?Sized> EventBus<C> {
    /// Keeps `event` until the bus has [advanced](Self::advance) by `delay`, and then proposes it.
    ///
    /// Unlike a timer's closure, it can be saved. Clearing its target drops it.
    ///
    /// ```
    /// # use corekit_events::{Event, EventBus};
    /// # use std::time::Duration;
    /// struct Exploded;
    /// impl Event for Exploded {}
    ///
    /// let (bus, mut booms) = (EventBus::<u32>::default(), 0);
    /// let _count = bus.subscribe_with(|_: &Exploded, booms| *booms += 1);
    /// bus.enqueue_after(Duration::from_secs(3), Exploded).expect("room for a fuse");
    /// bus.advance_with(Duration::from_secs(3), &mut booms);
    /// assert_eq!(booms, 1);
    /// ```
    ///
    /// # Errors
    /// Hands the event back if the delay is too long, or as many are delayed as the queue's
    /// [capacity](Self::set_queue_capacity).
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn enqueue_after<E: Event>(&self, delay: Duration, event: E) -> Result<(), DelayError<E>> {
        let delays = &self.bus.delays;
        if delay > MAX_DELAY {
            return Err(DelayError::TooLong(event));
        } else if self.delayed_len() >= self.queue_capacity() {
            return Err(DelayError::Full(event));
        }
        let due = delays.delivering.get().unwrap_or(delays.end.get()) + delay.as_nanos();
        self.bus.delay(due, event, Cause::here());
        Ok(())
    }

    /// Lets time pass. See [`advance_with`](Self::advance_with).
    pub fn advance(&self, delta: Duration)
    where
        (): NoContext<C>,
    {
        self.advance_with(delta, &mut <()>::nothing());
    }

    /// Lets `delta` pass, and proposes the delayed events that are due, by due time and then age.
    ///
    /// One that their callbacks delay counts from that due time, so the sizes of the deltas do not
    /// change the order. A chain of more than [`MAX_CHAIN`] is a fault, and the rest of it waits. From
    /// inside an advance, this only adds to the time that passes.
    pub fn advance_with(&self, delta: Duration, context: &mut C::Of<'_>) {
        let delays = &self.bus.delays;
        delays.end.update(|end| end + delta.min(MAX_DELAY).as_nanos());
        if delays.delivering.get().is_none() && delays.first_due().is_some() {
            self.bus.deliver_due(context);
        }
    }

    /// Drops the delayed events of type `E` that are about `target`, as a stun does to a windup.
    pub fn cancel_delayed<E: Event>(&self, target: u64) {
        let _scope = Scope::new(Some(&self.bus.common.hook));
        self.bus.find::<E>().into_iter().for_each(|it| self.bus.drop_delayed_of(it, target));
    }

    /// How many events are delayed.
    pub fn delayed_len(&self) -> usize {
        self.bus.delays.len.get()
    }

    /// Whether an advance would matter: a delay is running, or a new one would count from a due time.
    #[doc(hidden)]
    pub fn needs_time(&self) -> bool {
        self.delayed_len() > 0 || self.bus.delays.delivering.get().is_some()
    }
}

impl Delays {
    #[inline]
    fn first_due(&self) -> Option<Ticket> {
        self.heap.borrow().peek().copied().filter(|first| first.due() <= self.end.get())
    }

    pub fn clear(&self) {
        self.heap.borrow_mut().clear();
        self.by_target.borrow_mut().sweep(0, |_, _| true);
        self.len.set(0);
    }
}

impl<C: Context + ?Sized> Shared<C> {
    pub fn delay<E: Event>(&self, due: u128, event: E, cause: Cause) {
        let (topic, target) =
            (self.find::<E>().unwrap_or_else(|| self.topic::<E>()), event.target());
        let order =
            due << COUNT_BITS | u128::from(self.delays.count.replace(self.delays.count.get() + 1));
        let mut ticket = Ticket { order, topic: topic.index, slot: 0 };
        ticket.slot =
            topic.waiting().delayed.borrow_mut().insert((ticket.id(), event, cause)) as u32;
        self.note_delay(ticket, target);
    }

    #[inline]
    fn note_delay(&self, ticket: Ticket, target: Option<u64>) {
        let Delays { heap, by_target, len, .. } = &self.delays;
        let (heap, by_target) = (&mut *heap.borrow_mut(), &mut *by_target.borrow_mut());
        len.update(|len| len + 1);
        if heap.len() > 2 * len.get() {
            heap.retain(|ticket| self.is_delayed(*ticket));
        }
        heap.push(ticket);
        if target.is_some_and(|target| by_target.insert(target, ticket)) {
            by_target.sweep(3 * len.get(), |_, ticket| !self.is_delayed(*ticket));
        }
    }

    fn is_delayed(&self, ticket: Ticket) -> bool {
        self.topics.borrow()[ticket.topic as usize].any_waiting().is_delayed(ticket)
    }

    /// The topic of a ticket whose event is still there.
    #[inline]
    fn topic_with(&self, ticket: Ticket) -> Option<Rc<Topic<C>>> {
        let topic = self.topic_at(ticket.topic);
        topic.any_waiting().is_delayed(ticket).then_some(topic)
    }

    fn deliver_due(&self, context: &mut C::Of<'_>) {
        let (delays, _scope) = (&self.delays, Scope::new(Some(&self.common.hook)));
        let _end = unwind::Finally(|| delays.delivering.set(None));
        let mut allowance = delays.len.get() + MAX_CHAIN;
        while let Some(ticket) = delays.first_due() {
            let Some(topic) = self.topic_with(ticket) else {
                delays.heap.borrow_mut().pop();
                continue;
            };
            delays.delivering.set(Some(ticket.due()));
            if allowance == 0 {
                return topic.handlers.general.raise(Fault::new(FaultKind::Endless, topic.name));
            } else if !topic.handlers.general.check_depth() {
                return;
            }
            allowance -= 1;
            delays.heap.borrow_mut().pop();
            delays.len.update(|len| len - 1);
            topic.any_waiting().deliver(&topic, ticket, context);
        }
    }

    pub fn drop_delayed(&self, target: u64) {
        self.discard(iter::from_fn(|| self.delays.by_target.borrow_mut().pop(target)));
    }

    fn discard(&self, tickets: impl Iterator<Item = Ticket>) {
        for (topic, ticket) in tickets.filter_map(|ticket| Some((self.topic_with(ticket)?, ticket)))
        {
            self.delays.len.update(|len| len - 1);
            self.catch(topic.name, || topic.any_waiting().discard(ticket));
        }
    }

    pub fn drop_delayed_of(&self, topic: &Topic<C>, target: u64) {
        let is_left = |it: &Ticket| it.topic == topic.index && self.is_delayed(*it);
        self.discard(iter::from_fn(|| {
            self.delays.by_target.borrow().get(target).copied().find(is_left)
        }));
    }

    /// The delayed events, in the order that they will be delivered.
    #[cfg(feature = "serde")]
    pub fn delayed(&self) -> impl Iterator<Item = Ticket> {
        let all = self.delays.heap.borrow().clone().into_sorted_vec().into_iter().rev();
        all.filter(|ticket| self.is_delayed(*ticket))
    }
}

impl<E> fmt::Debug for DelayError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<E> fmt::Display for DelayError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = match self {
            Self::Full(_) => "the queue is full; advance the bus, or call `set_queue_capacity`",
            Self::TooLong(_) => "the delay is over 584 years",
        };
        write!(f, "`{}` was not delayed: {why}", type_name::<E>())
    }
}

impl<E> core::error::Error for DelayError<E> {}
