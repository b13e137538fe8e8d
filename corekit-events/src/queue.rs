//! The order of queued events across types. The events themselves stay unboxed in their topics.

use alloc::collections::VecDeque;
use core::{
    any::type_name,
    cell::{Cell, RefCell},
    fmt,
};

use callback_core::DEFAULT_QUEUE_CAPACITY;

/// The queue was full. Holds the event that did not fit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct QueueFull<E>(pub E);

impl<E> fmt::Debug for QueueFull<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "QueueFull({})", type_name::<E>())
    }
}

impl<E> fmt::Display for QueueFull<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = type_name::<E>();
        write!(f, "no room to queue `{name}`: flush more often, or call `set_queue_capacity`")
    }
}

impl<E> core::error::Error for QueueFull<E> {}

/// Consecutive events of one topic, up to but not including event number `end`.
#[derive(Clone, Copy, Default)]
struct Streak {
    topic: usize,
    end: u64,
}

/// Events are numbered as they are queued, so that queueing or firing one moves a single counter.
pub(crate) struct Queue {
    /// The number of the next event to fire.
    head: Cell<u64>,
    /// The number of the next event to be queued.
    tail: Cell<u64>,
    /// The first event that is not part of the flush under way.
    due_end: Cell<u64>,
    /// From first to last: `delivering`, then `waiting`, then a streak of `filling` up to `tail`.
    delivering: Cell<Streak>,
    waiting: RefCell<VecDeque<Streak>>,
    filling: Cell<usize>,
    pub capacity: Cell<usize>,
    pub is_flushing: Cell<bool>,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            head: Cell::new(0),
            tail: Cell::new(0),
            due_end: Cell::new(0),
            delivering: Cell::default(),
            waiting: RefCell::default(),
            filling: Cell::new(0),
            capacity: Cell::new(DEFAULT_QUEUE_CAPACITY),
            is_flushing: Cell::new(false),
        }
    }
}

impl Queue {
    #[inline]
    pub fn len(&self) -> usize {
        (self.tail.get() - self.head.get()) as usize
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.len() >= self.capacity.get()
    }

    /// Records that `topic` has one more event.
    #[inline]
    pub fn note(&self, topic: usize) {
        let end = self.tail.replace(self.tail.get() + 1);
        if self.filling.get() != topic {
            let topic = self.filling.replace(topic);
            self.waiting.borrow_mut().push_back(Streak { topic, end });
        }
    }

    /// Makes everything queued so far due, and nothing that comes later.
    #[inline]
    pub fn begin_flush(&self) {
        self.due_end.set(self.tail.get());
    }

    /// The topic whose event is next, if one is due.
    #[inline]
    pub fn next_topic(&self) -> Option<usize> {
        let (head, due_end) = (self.head.get(), self.due_end.get());
        if head >= due_end {
            return None;
        }
        while self.delivering.get().end <= head {
            let mut waiting = self.waiting.borrow_mut();
            // A streak that goes on past this flush stays in line for the next.
            let next = waiting.pop_front_if(|streak| streak.end <= due_end).unwrap_or_else(|| {
                let topic = waiting.front().map_or(self.filling.get(), |streak| streak.topic);
                Streak { topic, end: due_end }
            });
            self.delivering.set(next);
        }
        Some(self.delivering.get().topic)
    }

    /// Whether the current streak has an event left.
    #[inline]
    pub fn is_due(&self) -> bool {
        self.head.get() < self.delivering.get().end
    }

    /// Takes that event off the books.
    #[inline]
    pub fn claim(&self) {
        self.head.update(|head| head + 1);
    }

    /// The topic of the event that was queued last.
    pub fn last_topic(&self) -> usize {
        self.filling.get()
    }

    /// The topic of each queued event, in order.
    #[cfg(feature = "serde")]
    pub fn topics(&self) -> alloc::vec::Vec<usize> {
        let (mut topics, waiting) = (alloc::vec::Vec::new(), self.waiting.borrow());
        let last = Streak { topic: self.filling.get(), end: self.tail.get() };
        for Streak { topic, end } in
            [&self.delivering.get()].into_iter().chain(&*waiting).chain([&last])
        {
            topics.resize(topics.len().max(end.saturating_sub(self.head.get()) as usize), *topic);
        }
        topics
    }

    pub fn clear(&self) {
        self.waiting.borrow_mut().clear();
        self.head.set(self.tail.get());
    }
}
