//! One event type's handlers, modifiers and queued events.

use alloc::{boxed::Box, rc::Rc};
use core::{
    any::{TypeId, type_name},
    cell::{Cell, OnceCell},
};

use callback_core::{Context, Fault, FaultKind, Inboxes};
use callback_list::{AnyRef, trace::Cause};

use crate::{
    Event, Flow,
    lists::{Common, IS_TRACED, Lists},
    waiting::AnyWaiting,
};

pub(crate) struct Topic<C: Context + ?Sized> {
    pub id: TypeId,
    pub name: &'static str,
    pub handlers: Lists<C>,
    pub modifiers: OnceCell<Lists<C>>,
    /// Made by the first event that waits, so that a type which is only fired compiles no queue.
    pub waiting: OnceCell<Box<dyn AnyWaiting<C>>>,
    pub inboxes: Inboxes,
    /// Whether anything has been subscribed at a target.
    pub is_targeted: Cell<bool>,
    /// This topic's position among the bus's, by which the queue names it.
    pub index: u32,
    /// The next topic in its bucket of the bus's table.
    pub next: OnceCell<Rc<Self>>,
}

impl<C: Context + ?Sized> Topic<C> {
    pub fn new(id: TypeId, name: &'static str, index: u32, common: Rc<Common>) -> Self {
        let (modifiers, waiting, inboxes, is_targeted, next) = Default::default();
        let handlers = Lists::new(common, name);
        Self { id, name, handlers, modifiers, waiting, inboxes, is_targeted, index, next }
    }

    /// The modifiers, and then the handlers.
    pub fn lists(&self) -> impl Iterator<Item = &Lists<C>> {
        self.modifiers.get().into_iter().chain([&self.handlers])
    }

    #[inline(always)]
    pub fn fire<E: Event>(&self, event: &E, context: &mut C::Of<'_>, cause: Cause) -> Flow {
        let _span = cause.fire(IS_TRACED, type_name::<E>());
        Flow::consumed_if(match self.modifiers.get() {
            None => self.deliver(event, context),
            Some(_) => self.fire_past_modifiers(AnyRef::new(&event), event.target(), context),
        })
    }

    #[cold]
    fn fire_past_modifiers(
        &self,
        event: AnyRef,
        target: Option<u64>,
        context: &mut C::Of<'_>,
    ) -> bool {
        let _scope = self.handlers.general.scope();
        if self.modifiers.get().is_some_and(|it| it.len_at(None) + it.len_at(target) > 0) {
            self.handlers.general.raise(Fault::new(FaultKind::Unmodified, self.name));
        }
        self.handlers.deliver(event, target, context)
    }

    #[inline(always)]
    pub fn propose<E: Event>(&self, event: &mut E, context: &mut C::Of<'_>, cause: Cause) -> Flow {
        let _span = cause.fire(IS_TRACED, type_name::<E>());
        let Some(modifiers) = self.modifiers.get() else {
            return Flow::consumed_if(self.deliver(event, context));
        };
        // A modifier's panic must wait until the handlers have run.
        let _scope = self.handlers.general.scope();
        let target_of = |event: AnyRef| event.get_mut::<E>()?.target();
        Flow::consumed_if(
            modifiers.modify(AnyRef::new_mut(event), target_of, context)
                || self.handlers.deliver(AnyRef::new(&&*event), event.target(), context),
        )
    }

    /// Returns whether a handler consumed the event.
    #[inline(always)]
    fn deliver<E: Event>(&self, event: &E, context: &mut C::Of<'_>) -> bool {
        match event.target() {
            None => self.handlers.general.dispatch(AnyRef::new(&event), context),
            target => self.handlers.deliver(AnyRef::new(&event), target, context),
        }
    }
}
