//! One event type's handlers, modifiers and queued events.

use alloc::{boxed::Box, collections::VecDeque, rc::Rc};
use core::{
    any::{Any, type_name},
    cell::{Cell, OnceCell, RefCell},
};

use callback_core::{Context, Fault, FaultHook, FaultKind};
use callback_list::{Mailboxes, trace::Cause};

use crate::{
    Event, Flow, QueueFull,
    lists::{AnyLists, Handle, Lists, Modify},
    queue::Queue,
};

pub(crate) struct Topic<E: 'static, C: Context + ?Sized> {
    pub handlers: Lists<Handle<E, C>>,
    /// Erased until there are some, so that a type without them does not compile their lists.
    modifiers: OnceCell<Box<dyn Modifiers<E, C>>>,
    pub mailboxes: OnceCell<Rc<Mailboxes<E>>>,
    /// Whether anything has been subscribed at a target.
    pub is_targeted: Cell<bool>,
    /// This topic's position among the bus's, by which the queue names it.
    index: usize,
    queued: RefCell<VecDeque<(E, Cause)>>,
}

trait Modifiers<E, C: Context + ?Sized>: Any {
    /// Returns whether one cancelled the event.
    fn apply(&self, event: &mut E, context: &mut C::Of<'_>) -> bool;

    /// Raises a fault if any applies to `event`, which is being fired.
    fn object_to(&self, event: &E);

    fn len(&self) -> usize;

    fn collect(&self, target: Option<u64>, lists: &mut AnyLists);
}

impl<E: Event, C: Context + ?Sized> Modifiers<E, C> for Lists<Modify<E, C>> {
    fn apply(&self, event: &mut E, context: &mut C::Of<'_>) -> bool {
        self.dispatch(event.target(), &RefCell::new(event), context)
    }

    fn object_to(&self, event: &E) {
        if self.applies_to(event.target()) {
            self.general.raise(Fault::new(FaultKind::Unmodified, type_name::<E>()));
        }
    }

    fn len(&self) -> usize {
        self.len()
    }

    fn collect(&self, target: Option<u64>, lists: &mut AnyLists) {
        self.collect(target, lists);
    }
}

impl<E: Event, C: Context + ?Sized> Topic<E, C> {
    pub fn new(index: usize, hook: Rc<FaultHook>) -> Self {
        let (modifiers, mailboxes, is_targeted, queued) = Default::default();
        Self { handlers: Lists::new(hook), modifiers, mailboxes, is_targeted, index, queued }
    }

    pub fn modifiers(&self, hook: &Rc<FaultHook>) -> &Lists<Modify<E, C>> {
        let new = || Box::new(Lists::<Modify<E, C>>::new(hook.clone())) as _;
        (&**self.modifiers.get_or_init(new) as &dyn Any).downcast_ref().expect("made just above")
    }

    #[inline(always)]
    pub fn fire(&self, event: &E, context: &mut C::Of<'_>, cause: Cause) -> Flow {
        let _span = cause.fire::<Handle<E, C>>();
        match self.modifiers.get() {
            None => self.deliver(event, context),
            Some(modifiers) => self.fire_past(&**modifiers, event, context),
        }
    }

    #[inline(never)]
    fn fire_past(
        &self,
        modifiers: &dyn Modifiers<E, C>,
        event: &E,
        context: &mut C::Of<'_>,
    ) -> Flow {
        let _scope = self.handlers.general.scope();
        modifiers.object_to(event);
        self.deliver(event, context)
    }

    #[inline(always)]
    pub fn propose(&self, event: &mut E, context: &mut C::Of<'_>, cause: Cause) -> Flow {
        let _span = cause.fire::<Handle<E, C>>();
        // A modifier's panic must wait until the handlers have run.
        let _scope = self.handlers.general.scope();
        match self.modifiers.get().is_some_and(|modifiers| modifiers.apply(event, context)) {
            true => Flow::Consumed,
            false => self.deliver(event, context),
        }
    }

    #[inline(always)]
    fn deliver(&self, event: &E, context: &mut C::Of<'_>) -> Flow {
        Flow::consumed_if(self.handlers.dispatch(event.target(), event, context))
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
pub(crate) trait AnyTopic<C: Context + ?Sized> {
    fn type_name(&self) -> &'static str;

    /// How many handlers and modifiers it has.
    fn len(&self) -> usize;

    /// Proposes queued events for as long as `queue` says that it is this topic's turn. Returns
    /// false if a runaway stopped that: a dispatch would then do nothing, so the events stay queued.
    fn flush(&self, queue: &Queue, context: &mut C::Of<'_>) -> bool;

    /// Hands over the queued events, so that the caller chooses when they are dropped.
    fn take_queued(&self) -> Option<Box<dyn Any>>;

    /// Adds the lists of `target`, or with `None` every list: modifiers, then handlers.
    fn collect(&self, target: Option<u64>, lists: &mut AnyLists);

    /// Adds the list of the handlers that have no target.
    fn collect_general(&self, lists: &mut AnyLists);
}

impl<E: Event, C: Context + ?Sized> AnyTopic<C> for Topic<E, C> {
    fn type_name(&self) -> &'static str {
        type_name::<E>()
    }

    fn len(&self) -> usize {
        self.handlers.len() + self.modifiers.get().map_or(0, |modifiers| modifiers.len())
    }

    fn flush(&self, queue: &Queue, context: &mut C::Of<'_>) -> bool {
        while self.handlers.general.has_room() {
            if !queue.claim() {
                return true;
            }
            let next = self.queued.borrow_mut().pop_front();
            let (mut event, cause) = next.expect("the queue counts each topic's events");
            self.propose(&mut event, context, cause);
        }
        false
    }

    fn take_queued(&self) -> Option<Box<dyn Any>> {
        let is_empty = self.queued.borrow().is_empty();
        (!is_empty).then(|| Box::new(self.queued.take()) as _)
    }

    fn collect(&self, target: Option<u64>, lists: &mut AnyLists) {
        self.modifiers.get().into_iter().for_each(|modifiers| modifiers.collect(target, lists));
        self.handlers.collect(target, lists);
    }

    fn collect_general(&self, lists: &mut AnyLists) {
        lists.push(self.handlers.general.clone());
    }
}
