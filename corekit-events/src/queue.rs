//! The order of queued events across types. The events themselves stay unboxed in their topics.

use alloc::{collections::VecDeque, rc::Rc};
use core::{
    any::type_name,
    cell::{Cell, RefCell},
    fmt,
};

use callback_core::Scope;

/// How many events a new bus can queue: plenty for a frame, yet a forgotten `flush` soon shows.
pub const DEFAULT_QUEUE_CAPACITY: usize = 65_536;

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

/// Consecutive events of one topic.
#[derive(Default)]
struct Streak {
    topic: Cell<usize>,
    len: Cell<usize>,
}

/// From first to last: `delivering`, then `waiting`, then `filling`.
pub(crate) struct Queue {
    delivering: Streak,
    waiting: RefCell<VecDeque<(usize, usize)>>,
    filling: Streak,
    /// How many of the waiting streaks belong to the flush under way.
    due: Cell<usize>,
    pub len: Cell<usize>,
    pub capacity: Cell<usize>,
    pub is_flushing: Cell<bool>,
    pub scope: Rc<Scope>,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            delivering: Streak::default(),
            waiting: RefCell::default(),
            filling: Streak::default(),
            due: Cell::new(0),
            len: Cell::new(0),
            capacity: Cell::new(DEFAULT_QUEUE_CAPACITY),
            is_flushing: Cell::new(false),
            scope: Rc::default(),
        }
    }
}

impl Queue {
    #[inline]
    pub fn is_full(&self) -> bool {
        self.len.get() >= self.capacity.get()
    }

    /// Records that `topic` has one more event.
    #[inline]
    pub fn note(&self, topic: usize) {
        if self.filling.topic.get() != topic {
            self.end_streak();
            self.filling.topic.set(topic);
        }
        self.filling.len.update(|len| len + 1);
        self.len.update(|len| len + 1);
    }

    #[inline]
    fn end_streak(&self) {
        let len = self.filling.len.take();
        if len > 0 {
            self.waiting.borrow_mut().push_back((self.filling.topic.get(), len));
        }
    }

    /// Makes everything queued so far due, and nothing that comes later.
    #[inline]
    pub fn begin_flush(&self) {
        self.end_streak();
        self.due.set(self.waiting.borrow().len());
    }

    /// The topic whose event is next, if one is due.
    #[inline]
    pub fn next_topic(&self) -> Option<usize> {
        if self.delivering.len.get() == 0 {
            self.due.set(self.due.get().checked_sub(1)?);
            let (topic, len) = self.waiting.borrow_mut().pop_front()?;
            self.delivering.topic.set(topic);
            self.delivering.len.set(len);
        }
        self.scope.admits().then(|| self.delivering.topic.get())
    }

    /// Takes one event of the current streak off the books. During a runaway a fire would do
    /// nothing, so the event stays queued.
    #[inline]
    pub fn claim(&self) -> bool {
        let is_due = self.delivering.len.get() > 0 && self.scope.admits();
        if is_due {
            self.delivering.len.update(|len| len - 1);
            self.len.update(|len| len - 1);
        }
        is_due
    }

    pub fn clear(&self) {
        self.waiting.borrow_mut().clear();
        for count in [&self.delivering.len, &self.filling.len, &self.due, &self.len] {
            count.set(0);
        }
    }
}
