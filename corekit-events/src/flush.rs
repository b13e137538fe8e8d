//! Queueing events, and delivering them later.

use callback_core::{Context, Fault, FaultHook, FaultKind, NoContext, Scope, unwind};
use callback_list::trace::Cause;

use crate::{Event, EventBus, QueueFull};

/// How many events handlers may queue during one [`flush_all`](EventBus::flush_all), or delay
/// during one [`advance`](EventBus::advance), before the chain
/// counts as endless. That many take a few hundredths of a second.
pub const MAX_CHAIN: usize = 1_000_000;

impl<C: Context + ?Sized> EventBus<C> {
    /// Keeps `event` for the next flush.
    ///
    /// This is the way to announce something while holding a borrow that a handler needs.
    ///
    /// ```
    /// # use corekit_events::{Event, EventBus};
    /// #[derive(Default)]
    /// struct World { enemies: Vec<u32>, score: u32 }
    /// struct Died;
    /// impl Event for Died {}
    ///
    /// let (bus, mut world) = (EventBus::<World>::default(), World::default());
    /// let _score = bus.subscribe_with(|_: &Died, world| world.score += 10);
    /// world.enemies = vec![0, 3, 0];
    /// for _dead in world.enemies.extract_if(.., |hp| *hp == 0) {
    ///     bus.enqueue(Died).expect("room in the queue");
    /// }
    /// bus.flush_with(&mut world);
    /// assert_eq!(world.score, 20);
    /// ```
    ///
    /// # Errors
    /// Hands the event back if the queue is at its [capacity](Self::set_queue_capacity).
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn enqueue<E: Event>(&self, event: E) -> Result<(), QueueFull<E>> {
        let (queue, cause) = (&self.bus.queue, Cause::here());
        self.bus.find::<E>().unwrap_or_else(|| self.bus.topic::<E>()).enqueue(queue, event, cause)
    }

    /// Delivers the queued events. See [`flush_with`](Self::flush_with).
    pub fn flush(&self)
    where
        (): NoContext<C>,
    {
        self.flush_with(&mut <()>::nothing());
    }

    /// [Proposes](Self::propose) the queued events in the order queued, then those from senders.
    ///
    /// Events queued meanwhile wait for the next flush, and a flush inside a flush does nothing.
    pub fn flush_with(&self, context: &mut C::Of<'_>) {
        self.flushing(|| _ = self.deliver_queued(context));
    }

    /// Flushes until the queue is empty. See [`flush_all_with`](Self::flush_all_with).
    pub fn flush_all(&self)
    where
        (): NoContext<C>,
    {
        self.flush_all_with(&mut <()>::nothing());
    }

    /// [`flush_with`](Self::flush_with), and then what the handlers queued, until nothing is left.
    ///
    /// A chain of more than [`MAX_CHAIN`] events is a fault, and the rest of it stays queued.
    pub fn flush_all_with(&self, context: &mut C::Of<'_>) {
        let queue = &self.bus.queue;
        self.flushing(|| {
            let mut chain = 0;
            while self.deliver_queued(context) && queue.len() > 0 {
                chain += queue.len();
                if chain > MAX_CHAIN {
                    let name = self.bus.topic_at(queue.topics.borrow()[queue.len() - 1]).name;
                    let fault = Fault::new(FaultKind::Endless, name);
                    return FaultHook::raise(Some(&self.bus.common.hook), fault);
                }
            }
        });
    }

    #[inline]
    fn flushing(&self, body: impl FnOnce()) {
        let (_scope, queue) = (Scope::new(Some(&self.bus.common.hook)), &self.bus.queue);
        unwind::unless_nested(&queue.is_flushing, || {
            // Interrupted flushes would otherwise let senders fill the queue without bound.
            if queue.len() <= queue.capacity.get() {
                self.bus.receive_sent();
            }
            body();
        });
    }

    /// Delivers what is queued now. Returns false if a runaway stopped that.
    #[inline]
    fn deliver_queued(&self, context: &mut C::Of<'_>) -> bool {
        let queue = &self.bus.queue;
        queue.begin_flush();
        core::iter::from_fn(|| queue.next_topic()).all(|index| {
            let topic = self.bus.topic_at(index);
            topic.any_waiting().flush(&topic, queue, context)
        })
    }

    /// Drops every queued, delayed or sent event, and keeps the handlers.
    pub fn clear_queue(&self) {
        self.bus.receive_sent();
        self.bus.take_waiting();
    }

    /// How many events are queued, not counting those still on their way from senders.
    pub fn queue_len(&self) -> usize {
        self.bus.queue.len()
    }

    /// How many events, of all types together, the queue accepts. As many more can be delayed.
    pub fn queue_capacity(&self) -> usize {
        self.bus.queue.capacity.get()
    }

    /// Changes the limit from [`DEFAULT_QUEUE_CAPACITY`](crate::DEFAULT_QUEUE_CAPACITY). Events
    /// already queued are kept, and memory is taken only as needed.
    pub fn set_queue_capacity(&self, capacity: usize) {
        self.bus.queue.capacity.set(capacity);
    }
}
