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
    lists::{ErasedLists, Handle, Lists, Modify},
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

    fn erased(&self) -> ErasedLists<'_>;
}

impl<E: Event, C: Context + ?Sized> Modifiers<E, C> for Lists<Modify<E, C>> {
    fn apply(&self, event: &mut E, context: &mut C::Of<'_>) -> bool {
        self.dispatch(event.target(), &RefCell::new(event), context)
    }

    fn erased(&self) -> ErasedLists<'_> {
        self.erased()
    }
}

impl<E: Event, C: Context + ?Sized> Topic<E, C> {
    pub fn new(index: usize, hook: Rc<FaultHook>) -> Self {
        let (modifiers, mailboxes, is_targeted, queued) = Default::default();
        Self { handlers: Lists::new(hook), modifiers, mailboxes, is_targeted, index, queued }
    }

    pub fn modifier_lists(&self, hook: &Rc<FaultHook>) -> &Lists<Modify<E, C>> {
        let new = || Box::new(Lists::<Modify<E, C>>::new(hook.clone())) as _;
        (&**self.modifiers.get_or_init(new) as &dyn Any).downcast_ref().expect("made just above")
    }

    #[inline(always)]
    pub fn fire(&self, event: &E, context: &mut C::Of<'_>, cause: Cause) -> Flow {
        let _span = cause.fire::<Handle<E, C>>();
        if self.modifiers.get().is_some() {
            core::hint::cold_path();
            return self.fire_past_modifiers(event, context);
        }
        Flow::consumed_if(self.handlers.dispatch(event.target(), event, context))
    }

    #[inline(never)]
    fn fire_past_modifiers(&self, event: &E, context: &mut C::Of<'_>) -> Flow {
        let _scope = self.handlers.general.scope();
        if self.modifiers.get().is_some_and(|it| it.erased().applies_to(event.target())) {
            self.handlers.general.raise(Fault::new(FaultKind::Unmodified, type_name::<E>()));
        }
        self.deliver(event, context)
    }

    #[inline(always)]
    pub fn propose(&self, event: &mut E, context: &mut C::Of<'_>, cause: Cause) -> Flow {
        let _span = cause.fire::<Handle<E, C>>();
        let Some(modifiers) = self.modifiers.get() else { return self.deliver(event, context) };
        // A modifier's panic must wait until the handlers have run.
        let _scope = self.handlers.general.scope();
        if modifiers.apply(event, context) {
            return Flow::Consumed;
        }
        let is_unheard = event.target().is_none() && self.handlers.general.is_empty();
        if is_unheard { Flow::Continue } else { self.deliver(event, context) }
    }

    #[inline(never)]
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

    fn handlers(&self) -> ErasedLists<'_>;

    fn modifiers(&self) -> Option<ErasedLists<'_>>;

    /// Proposes queued events for as long as `queue` says that it is this topic's turn. Returns
    /// false if a runaway stopped that: a dispatch would then do nothing, so the events stay queued.
    fn flush(&self, queue: &Queue, context: &mut C::Of<'_>) -> bool;

    /// Hands over the queued events, so that the caller chooses when they are dropped.
    fn take_queued(&self) -> Option<Box<dyn Any>>;
}

impl<C: Context + ?Sized> dyn AnyTopic<C> {
    /// The modifiers, and then the handlers.
    pub fn lists(&self) -> impl Iterator<Item = ErasedLists<'_>> {
        self.modifiers().into_iter().chain([self.handlers()])
    }
}

impl<E: Event, C: Context + ?Sized> AnyTopic<C> for Topic<E, C> {
    fn type_name(&self) -> &'static str {
        type_name::<E>()
    }

    fn handlers(&self) -> ErasedLists<'_> {
        self.handlers.erased()
    }

    fn modifiers(&self) -> Option<ErasedLists<'_>> {
        Some(self.modifiers.get()?.erased())
    }

    fn flush(&self, queue: &Queue, context: &mut C::Of<'_>) -> bool {
        while queue.is_due() {
            if !self.handlers.general.has_room() {
                return self.handlers.general.refuse();
            }
            queue.claim();
            let next = self.queued.borrow_mut().pop_front();
            let (mut event, cause) = next.expect("the queue counts each topic's events");
            self.propose(&mut event, context, cause);
        }
        true
    }

    fn take_queued(&self) -> Option<Box<dyn Any>> {
        let is_empty = self.queued.borrow().is_empty();
        (!is_empty).then(|| Box::new(self.queued.take()) as _)
    }
}
