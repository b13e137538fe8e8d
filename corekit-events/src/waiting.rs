//! The events of one type that wait, unboxed. Only this part of a bus is compiled for each type.

use alloc::{boxed::Box, collections::VecDeque};
use core::{any::Any, cell::RefCell};

use callback_core::Context;
use callback_list::trace::Cause;

use crate::{Event, QueueFull, queue::Queue, topic::Topic};

pub(crate) struct Waiting<E> {
    queued: RefCell<VecDeque<(E, Cause)>>,
}

/// A [`Waiting`] of unknown event type.
pub(crate) trait AnyWaiting<C: Context + ?Sized>: Any {
    /// Proposes queued events for as long as `queue` says that it is this topic's turn. Returns
    /// false if a runaway stopped that: a dispatch would then do nothing, so the events stay queued.
    fn flush(&self, topic: &Topic<C>, queue: &Queue, context: &mut C::Of<'_>) -> bool;

    /// Hands over the queued events, so that the caller chooses when they are dropped.
    fn take_queued(&self) -> Option<Box<dyn Any>>;
}

impl<C: Context + ?Sized> Topic<C> {
    #[inline(always)]
    fn waiting<E: Event>(&self) -> &Waiting<E> {
        let new = || Box::new(Waiting::<E> { queued: RefCell::default() }) as _;
        (&**self.waiting.get_or_init(new) as &dyn Any).downcast_ref().expect("the topic's own type")
    }

    #[inline(always)]
    pub fn enqueue<E: Event>(
        &self,
        queue: &Queue,
        event: E,
        cause: Cause,
    ) -> Result<(), QueueFull<E>> {
        if queue.is_full() {
            return Err(QueueFull(event));
        }
        self.force_enqueue(queue, event, cause);
        Ok(())
    }

    #[inline(always)]
    pub fn force_enqueue<E: Event>(&self, queue: &Queue, event: E, cause: Cause) {
        queue.note(self.index);
        self.waiting().queued.borrow_mut().push_back((event, cause));
    }
}

impl<E: Event, C: Context + ?Sized> AnyWaiting<C> for Waiting<E> {
    fn flush(&self, topic: &Topic<C>, queue: &Queue, context: &mut C::Of<'_>) -> bool {
        while queue.is_due() {
            if !topic.handlers.general.check_depth() {
                return false;
            }
            queue.claim();
            let next = self.queued.borrow_mut().pop_front();
            let (mut event, cause) = next.expect("the queue counts each topic's events");
            topic.propose(&mut event, context, cause);
        }
        true
    }

    fn take_queued(&self) -> Option<Box<dyn Any>> {
        let is_empty = self.queued.borrow().is_empty();
        (!is_empty).then(|| Box::new(self.queued.take()) as _)
    }
}
