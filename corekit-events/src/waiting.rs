//! The events of one type that wait, unboxed. Only this part of a bus is compiled for each type.

use alloc::{boxed::Box, collections::VecDeque};
use core::{any::Any, cell::RefCell};

use callback_core::Context;
use callback_list::trace::Cause;
use slab::Slab;

use crate::{Event, QueueFull, delays::Ticket, queue::Queue, topic::Topic};

pub(crate) struct Waiting<E> {
    queued: RefCell<VecDeque<(E, Cause)>>,
    /// Each with its ticket's id.
    pub delayed: RefCell<Slab<(u64, E, Cause)>>,
}

/// Turns an event into text.
#[cfg(feature = "serde")]
pub(crate) type Write = fn(&dyn Any) -> Written;

#[cfg(feature = "serde")]
pub(crate) type Written = Result<alloc::string::String, alloc::string::String>;

/// A [`Waiting`] of unknown event type.
pub(crate) trait AnyWaiting<C: Context + ?Sized>: Any {
    /// Proposes queued events for as long as `queue` says that it is this topic's turn. Returns
    /// false if a runaway stopped that: a dispatch would then do nothing, so the events stay queued.
    fn flush(&self, topic: &Topic<C>, queue: &Queue, context: &mut C::Of<'_>) -> bool;

    fn is_delayed(&self, ticket: Ticket) -> bool;

    /// Proposes a delayed event.
    fn deliver(&self, topic: &Topic<C>, ticket: Ticket, context: &mut C::Of<'_>);

    /// Drops a delayed event.
    fn discard(&self, ticket: Ticket);

    /// Hands over all the events, so that the caller chooses when they are dropped.
    fn take_all(&self) -> Option<Box<dyn Any>>;

    #[cfg(feature = "serde")]
    fn save_queued(&self, index: usize, write: Write) -> Written;

    #[cfg(feature = "serde")]
    fn save_delayed(&self, ticket: Ticket, write: Write) -> Written;
}

impl<C: Context + ?Sized> Topic<C> {
    /// For a topic that has had an event wait.
    pub fn any_waiting(&self) -> &dyn AnyWaiting<C> {
        &**self.waiting.get().expect("made by the first event that waited")
    }

    #[inline(always)]
    pub fn waiting<E: Event>(&self) -> &Waiting<E> {
        let new = || {
            Box::new(Waiting::<E> { queued: RefCell::default(), delayed: RefCell::default() }) as _
        };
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
        queue.topics.borrow_mut().push_back(self.index);
        self.waiting().queued.borrow_mut().push_back((event, cause));
    }
}

impl<E: Event, C: Context + ?Sized> AnyWaiting<C> for Waiting<E> {
    fn flush(&self, topic: &Topic<C>, queue: &Queue, context: &mut C::Of<'_>) -> bool {
        while queue.next_topic() == Some(topic.index) {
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

    fn is_delayed(&self, ticket: Ticket) -> bool {
        self.delayed.borrow().get(ticket.slot as usize).is_some_and(|(id, ..)| *id == ticket.id())
    }

    fn deliver(&self, topic: &Topic<C>, ticket: Ticket, context: &mut C::Of<'_>) {
        let (_, mut event, cause) = self.delayed.borrow_mut().remove(ticket.slot as usize);
        topic.propose(&mut event, context, cause);
    }

    fn discard(&self, ticket: Ticket) {
        let _event = self.delayed.borrow_mut().remove(ticket.slot as usize);
    }

    fn take_all(&self) -> Option<Box<dyn Any>> {
        let is_empty = self.queued.borrow().is_empty() && self.delayed.borrow().is_empty();
        (!is_empty).then(|| Box::new((self.queued.take(), self.delayed.take())) as _)
    }

    #[cfg(feature = "serde")]
    fn save_queued(&self, index: usize, write: Write) -> Written {
        write(&self.queued.borrow()[index].0)
    }

    #[cfg(feature = "serde")]
    fn save_delayed(&self, ticket: Ticket, write: Write) -> Written {
        write(&self.delayed.borrow()[ticket.slot as usize].1)
    }
}
