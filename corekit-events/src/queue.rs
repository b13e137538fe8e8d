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

pub(crate) struct Queue {
    /// The topic of each event.
    pub topics: RefCell<VecDeque<u32>>,
    /// How many of them the flush under way has yet to deliver.
    due: Cell<usize>,
    pub capacity: Cell<usize>,
    pub is_flushing: Cell<bool>,
}

impl Default for Queue {
    fn default() -> Self {
        let (topics, due, is_flushing) = Default::default();
        Self { topics, due, capacity: Cell::new(DEFAULT_QUEUE_CAPACITY), is_flushing }
    }
}

impl Queue {
    #[inline]
    pub fn len(&self) -> usize {
        self.topics.borrow().len()
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.len() >= self.capacity.get()
    }

    /// Makes everything queued so far due, and nothing that comes later.
    #[inline]
    pub fn begin_flush(&self) {
        self.due.set(self.len());
    }

    /// The topic whose event is next, if one is due.
    #[inline]
    pub fn next_topic(&self) -> Option<u32> {
        self.topics.borrow().front().copied().filter(|_| self.due.get() > 0)
    }

    /// Takes that event off the books.
    #[inline]
    pub fn claim(&self) {
        self.due.update(|due| due - 1);
        self.topics.borrow_mut().pop_front();
    }

    pub fn clear(&self) {
        self.due.set(0);
        self.topics.borrow_mut().clear();
    }
}
