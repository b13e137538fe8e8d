//! One event type's handlers and queued events.

use alloc::{boxed::Box, collections::VecDeque, rc::Rc};
use core::{any::Any, cell::RefCell};

use callback_core::{Doomed, List, Scope, trace::Cause};

use crate::{Event, Flow, QueueFull, queue::Queue};

/// A clone is another handle to the same topic.
pub(crate) struct Topic<E: 'static, C: 'static> {
    pub handlers: Rc<List<E, C, true>>,
    /// This topic's position among the bus's, by which the queue names it.
    index: usize,
    queued: Rc<RefCell<VecDeque<(E, Cause)>>>,
}

impl<E, C> Clone for Topic<E, C> {
    fn clone(&self) -> Self {
        Self { handlers: self.handlers.clone(), index: self.index, queued: self.queued.clone() }
    }
}

impl<E: Event, C> Topic<E, C> {
    pub fn new(index: usize, scope: Rc<Scope>) -> Self {
        Self { handlers: List::new(scope), index, queued: Rc::default() }
    }

    #[inline(always)]
    pub fn fire(&self, event: &E, context: &mut C, cause: Cause) -> Flow {
        let _span = cause.fire::<E>();
        Flow::consumed_if(self.handlers.dispatch(event, context))
    }

    #[inline(always)]
    pub fn enqueue(&self, queue: &Queue, event: E, cause: Cause) -> Result<(), QueueFull<E>> {
        if queue.is_full() {
            return Err(QueueFull(event));
        }
        self.force_enqueue(queue, event, cause);
        Ok(())
    }

    #[inline(always)]
    pub fn force_enqueue(&self, queue: &Queue, event: E, cause: Cause) {
        queue.note(self.index);
        self.queued.borrow_mut().push_back((event, cause));
    }
}

/// A [`Topic`] of unknown event type.
pub(crate) trait AnyTopic<C> {
    /// Fires queued events for as long as `queue` says that it is this topic's turn.
    fn deliver(&self, queue: &Queue, context: &mut C);

    /// Hands over the queued events, so that the caller chooses when they are dropped.
    fn take_queued(&self) -> Option<Box<dyn Any>>;

    fn handler_count(&self) -> usize;

    fn retire_all(&self, doomed: Doomed);

    fn settle(&self);

    #[cfg(feature = "call-sites")]
    fn call_sites(&self) -> (&'static str, alloc::vec::Vec<crate::CallSite>);
}

impl<E: Event, C> AnyTopic<C> for Topic<E, C> {
    fn deliver(&self, queue: &Queue, context: &mut C) {
        while queue.claim() {
            let next = self.queued.borrow_mut().pop_front();
            let (event, cause) = next.expect("the queue counts each topic's events");
            self.fire(&event, context, cause);
        }
    }

    fn take_queued(&self) -> Option<Box<dyn Any>> {
        let is_empty = self.queued.borrow().is_empty();
        (!is_empty).then(|| Box::new(self.queued.take()) as _)
    }

    fn handler_count(&self) -> usize {
        self.handlers.len()
    }

    fn retire_all(&self, doomed: Doomed) {
        self.handlers.retire_all(doomed);
    }

    fn settle(&self) {
        self.handlers.settle();
    }

    #[cfg(feature = "call-sites")]
    fn call_sites(&self) -> (&'static str, alloc::vec::Vec<crate::CallSite>) {
        (core::any::type_name::<E>(), self.handlers.call_sites())
    }
}
