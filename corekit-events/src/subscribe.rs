//! The ways to add a handler to a bus, and to remove them in bulk.

use alloc::rc::Rc;

use callback_core::{
    Doomed, Site, Subscription,
    callback::{self, Callback},
};

use crate::{Event, EventBus, Flow};

/// A handler added while its own event type is being fired joins when the outermost such fire ends.
/// Its priority, and what blocks it, are set through the [`Subscription`].
impl<C> EventBus<C> {
    #[inline]
    fn add<E: Event>(&self, site: Site, callback: impl Callback<E, C>) -> Subscription {
        self.0.topic().handlers.add(site, callback)
    }

    /// Calls `handler` for every `E`, until the guard is dropped.
    #[track_caller]
    pub fn subscribe<E: Event>(&self, handler: impl Fn(&E) + 'static) -> Subscription {
        self.add(Site::of(&handler), callback::every(move |event, _| handler(event)))
    }

    /// [`subscribe`](Self::subscribe), for a handler that takes the lent context.
    #[track_caller]
    pub fn subscribe_with<E: Event>(&self, handler: impl Fn(&E, &mut C) + 'static) -> Subscription {
        self.add(Site::of(&handler), callback::every(handler))
    }

    /// Calls `handler` for the next `E` only, however fires nest.
    #[track_caller]
    pub fn once<E: Event>(&self, handler: impl FnOnce(&E) + 'static) -> Subscription {
        self.add(Site::of(&handler), callback::once(move |event, _| handler(event)))
    }

    /// [`once`](Self::once), for a handler that takes the lent context.
    #[track_caller]
    pub fn once_with<E: Event>(&self, handler: impl FnOnce(&E, &mut C) + 'static) -> Subscription {
        self.add(Site::of(&handler), callback::once(handler))
    }

    /// Subscribes a handler that can consume the event, which hides it from later handlers.
    #[track_caller]
    pub fn intercept<E: Event>(&self, handler: impl Fn(&E) -> Flow + 'static) -> Subscription {
        let site = Site::of(&handler);
        self.add(site, callback::intercept(move |event, _| handler(event).is_consumed()))
    }

    /// [`intercept`](Self::intercept), for a handler that takes the lent context.
    #[track_caller]
    pub fn intercept_with<E: Event>(
        &self,
        handler: impl Fn(&E, &mut C) -> Flow + 'static,
    ) -> Subscription {
        let site = Site::of(&handler);
        self.add(site, callback::intercept(move |event, lent| handler(event, lent).is_consumed()))
    }

    /// Calls `handler` with `owner`, which it does not keep alive, for as long as that lives.
    ///
    /// Once the owner is gone, the handler still counts until a fire or [`sweep`](Self::sweep)
    /// reclaims it. Adding more bound handlers sweeps now and then too.
    #[track_caller]
    pub fn subscribe_bound<E: Event, O: ?Sized + 'static>(
        &self,
        owner: &Rc<O>,
        handler: impl Fn(&O, &E) + 'static,
    ) -> Subscription {
        let site = Site::of(&handler);
        self.add(site, callback::bound(owner, move |owner, event, _| handler(owner, event)))
    }

    /// [`subscribe_bound`](Self::subscribe_bound), for a handler that takes the lent context.
    #[track_caller]
    pub fn subscribe_bound_with<E: Event, O: ?Sized + 'static>(
        &self,
        owner: &Rc<O>,
        handler: impl Fn(&O, &E, &mut C) + 'static,
    ) -> Subscription {
        self.add(Site::of(&handler), callback::bound(owner, handler))
    }

    /// Removes every handler that is bound to `owner`, whatever its event type.
    pub fn remove_bound<O: ?Sized>(&self, owner: &Rc<O>) {
        self.0.remove_all(Doomed::BoundTo(Rc::as_ptr(owner).cast()));
    }

    /// Removes the bound handlers whose owners are gone.
    pub fn sweep(&self) {
        self.0.remove_all(Doomed::Orphans);
    }

    /// How many handlers `E` has, blocked ones included. Adding and removing count at once.
    pub fn subscriber_count<E: Event>(&self) -> usize {
        self.0.find::<E>().map_or(0, |topic| topic.handlers.len())
    }
}
