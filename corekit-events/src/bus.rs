use alloc::{
    rc::{Rc, Weak},
    vec::Vec,
};
use core::{cell::RefCell, fmt};

use callback_core::{Doomed, Fault, trace::Cause, unwind};

use crate::{
    Event, Flow, QueueFull,
    queue::Queue,
    table::TypeTable,
    topic::{AnyTopic, Topic},
};

/// Delivers events to the handlers of their type, each of which can also be lent a `&mut C`.
///
/// Handlers run by ascending priority, then in the order subscribed. A clone is another handle to
/// the same bus.
pub struct EventBus<C: 'static = ()>(pub(crate) Rc<Shared<C>>);

pub(crate) struct Shared<C: 'static> {
    by_type: TypeTable,
    topics: RefCell<Vec<Rc<dyn AnyTopic<C>>>>,
    pub queue: Queue,
    #[cfg(feature = "std")]
    pub inboxes: crate::sender::Inboxes<C>,
}

impl<C> Shared<C> {
    #[inline(always)]
    pub fn find<E: Event>(&self) -> Option<&Topic<E, C>> {
        self.by_type.get()
    }

    #[inline(always)]
    pub fn topic<E: Event>(&self) -> &Topic<E, C> {
        self.find().unwrap_or_else(|| self.add_topic())
    }

    #[cold]
    fn add_topic<E: Event>(&self) -> &Topic<E, C> {
        let mut topics = self.topics.borrow_mut();
        let topic = Topic::<E, C>::new(topics.len(), self.queue.scope.clone());
        topics.push(Rc::new(topic.clone()));
        self.by_type.insert(topic);
        self.find().expect("just added")
    }

    /// Removes handlers from every topic before any is dropped, since a `Drop` may fire.
    pub fn remove_all(&self, doomed: Doomed) {
        self.topics.borrow().iter().for_each(|topic| topic.retire_all(doomed));
        let mut topics = (0..).map_while(|index| self.topics.borrow().get(index).cloned());
        let settle_next = || topics.next().map(|topic| topic.settle()).is_some();
        unwind::drain(settle_next, |panic| unwind::resume(panic));
    }

    fn receive_sent(&self) {
        #[cfg(feature = "std")]
        self.inboxes.drain_into(self);
    }
}

impl EventBus {
    /// A bus with no handlers. For one with a context, use `default()`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Calls the handlers of `E` now. See [`fire_with`](Self::fire_with).
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn fire<E: Event>(&self, event: &E) {
        self.offer_with(event, &mut ());
    }

    /// [`fire`](Self::fire), and tells whether a handler consumed the event.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn offer<E: Event>(&self, event: &E) -> Flow {
        self.offer_with(event, &mut ())
    }

    /// Fires the queued events. See [`flush_with`](Self::flush_with).
    pub fn flush(&self) {
        self.flush_with(&mut ());
    }
}

impl<C> EventBus<C> {
    /// Calls the handlers of `E` now, lending each one `context`.
    ///
    /// A fire from inside a handler runs at once, to its end. A removed handler is never called
    /// again. A handler's panic, or nesting more than 128 deep, goes to the
    /// [fault hook](Self::set_fault_hook), and the other handlers still run.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn fire_with<E: Event>(&self, event: &E, context: &mut C) {
        self.offer_with(event, context);
    }

    /// Fires on a bus that is stored inside the context which its handlers are lent.
    ///
    /// ```
    /// # use corekit_events::{Event, EventBus};
    /// #[derive(Default)]
    /// struct World { events: EventBus<World>, score: u32 }
    /// struct Scored(u32);
    /// impl Event for Scored {}
    ///
    /// let mut world = World::default();
    /// world.events.subscribe_with(|scored: &Scored, world| world.score += scored.0).detach();
    /// EventBus::fire_in(&mut world, |world| &world.events, &Scored(5));
    /// assert_eq!(world.score, 5);
    /// ```
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn fire_in<E: Event>(context: &mut C, find: impl FnOnce(&C) -> &Self, event: &E) {
        find(context).clone().fire_with(event, context);
    }

    /// [`fire_with`](Self::fire_with), and tells whether a handler consumed the event.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn offer_with<E: Event>(&self, event: &E, context: &mut C) -> Flow {
        let cause = Cause::here();
        let Some(topic) = self.0.find() else {
            let _unheard = cause.fire::<E>();
            return Flow::Continue;
        };
        topic.fire(event, context, cause)
    }

    /// Keeps `event` for the next flush.
    ///
    /// This is the way to announce something while holding a borrow that a handler needs.
    ///
    /// # Errors
    /// Hands the event back if the queue is at its [capacity](Self::set_queue_capacity).
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn enqueue<E: Event>(&self, event: E) -> Result<(), QueueFull<E>> {
        self.0.topic().enqueue(&self.0.queue, event, Cause::here())
    }

    /// Fires the queued events in the order queued, then those from senders.
    ///
    /// Events queued meanwhile wait for the next flush, and a flush inside a flush does nothing. If
    /// the fault hook rethrows, the events not yet fired stay queued.
    pub fn flush_with(&self, context: &mut C) {
        let Shared { queue, topics, .. } = &*self.0;
        if !queue.scope.admits() {
            return;
        }
        unwind::unless_nested(&queue.is_flushing, || {
            // Interrupted flushes would otherwise let senders fill the queue without bound.
            if queue.len() <= queue.capacity.get() {
                self.0.receive_sent();
            }
            queue.begin_flush();
            while let Some(index) = queue.next_topic() {
                let topic = topics.borrow()[index].clone();
                topic.deliver(queue, context);
            }
        });
    }

    /// How many events are queued, not counting those still on their way from senders.
    pub fn queue_len(&self) -> usize {
        self.0.queue.len()
    }

    /// How many events, of all types together, the queue accepts.
    pub fn queue_capacity(&self) -> usize {
        self.0.queue.capacity.get()
    }

    /// Changes the limit from [`DEFAULT_QUEUE_CAPACITY`](crate::DEFAULT_QUEUE_CAPACITY). Events
    /// already queued are kept, and memory is taken only as needed.
    pub fn set_queue_capacity(&self, capacity: usize) {
        self.0.queue.capacity.set(capacity);
    }

    /// How many handlers and queued events there are, of all types together.
    pub fn len(&self) -> usize {
        let topics = self.0.topics.borrow();
        self.queue_len() + topics.iter().map(|topic| topic.handler_count()).sum::<usize>()
    }

    /// Whether there are no handlers and no queued events.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes every handler and every queued or sent event, which also frees a bus that its own
    /// handlers hold. Channels, senders and the fault hook keep working.
    pub fn clear(&self) {
        self.0.receive_sent();
        self.0.queue.clear();
        let topics = &self.0.topics;
        let _events: Vec<_> = topics.borrow().iter().filter_map(|it| it.take_queued()).collect();
        self.0.remove_all(Doomed::All);
    }

    /// Sends faults to `hook` in place of [`Fault::report`]. It may log, or [`Fault::rethrow`].
    ///
    /// The hook outlasts [`clear`](Self::clear), so give it a weak handle if it needs the bus.
    pub fn set_fault_hook(&self, hook: impl Fn(Fault) + 'static) {
        self.0.queue.scope.hook.set(hook);
    }

    /// A handle that does not keep the bus alive, for handlers and services to hold.
    pub fn downgrade(&self) -> WeakEventBus<C> {
        WeakEventBus(Rc::downgrade(&self.0))
    }

    /// Each handler's event type and origin: by first use of the type, then in the order they run.
    #[cfg(feature = "call-sites")]
    pub fn call_sites(&self) -> Vec<(&'static str, crate::CallSite)> {
        let topics = self.0.topics.borrow();
        let by_event = topics.iter().map(|topic| topic.call_sites());
        by_event.flat_map(|(event, sites)| sites.into_iter().map(move |it| (event, it))).collect()
    }
}

impl<C> Default for EventBus<C> {
    fn default() -> Self {
        Self(Rc::new(Shared {
            by_type: TypeTable::default(),
            topics: RefCell::default(),
            queue: Queue::default(),
            #[cfg(feature = "std")]
            inboxes: crate::sender::Inboxes::default(),
        }))
    }
}

impl<C> Clone for EventBus<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C> fmt::Debug for EventBus<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventBus").field("queue_len", &self.queue_len()).finish_non_exhaustive()
    }
}

/// A handle that does not keep its [`EventBus`] alive.
pub struct WeakEventBus<C: 'static = ()>(Weak<Shared<C>>);

impl<C> WeakEventBus<C> {
    /// The bus, unless its last strong handle is gone.
    #[inline]
    pub fn upgrade(&self) -> Option<EventBus<C>> {
        self.0.upgrade().map(EventBus)
    }
}

impl<C> Clone for WeakEventBus<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C> fmt::Debug for WeakEventBus<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("WeakEventBus")
    }
}
