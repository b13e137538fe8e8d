//! The ways to add handlers and modifiers, and to remove them in bulk.

use alloc::rc::Rc;
use core::fmt;

use callback_core::{Context, Inbox, Subscription};
use callback_list::{Handler, Outcome, Site, Which, handler};

use crate::{
    Event, Flow,
    lists::{BusList, Lists},
    shared::Shared,
    topic::Topic,
};

/// Where to subscribe: to a bus's events about one target, from [`at`](crate::EventBus::at), or to
/// all of them. A bus dereferences to the second.
///
/// A handler's priority, and what blocks it, are set through its [`Subscription`].
pub struct Handlers<C: Context + ?Sized + 'static = ()> {
    pub(crate) bus: Rc<Shared<C>>,
    pub(crate) target: Option<u64>,
}

impl<C: Context + ?Sized> Handlers<C> {
    fn list(&self, topic: &Rc<Topic<C>>, lists: &Lists<C>) -> Rc<BusList<C>> {
        if self.target.is_some() {
            self.bus.note_targeted(topic);
        }
        lists.list(self.target)
    }

    #[inline(never)]
    fn add(&self, topic: &Rc<Topic<C>>, handler: Handler<C>, site: Site) -> Subscription {
        self.list(topic, &topic.handlers).add(handler, site)
    }

    #[inline(never)]
    fn add_once(&self, topic: &Rc<Topic<C>>, handler: Handler<C>, site: Site) -> Subscription {
        self.list(topic, &topic.handlers).add_once(handler, site)
    }

    #[inline(never)]
    fn add_modifier(&self, topic: &Rc<Topic<C>>, modifier: Handler<C>, site: Site) -> Subscription {
        let lists = topic.modifiers.get_or_init(|| Lists::new(self.bus.common.clone(), topic.name));
        self.list(topic, lists).add(modifier, site)
    }

    #[inline(never)]
    fn add_bound(
        &self,
        topic: &Rc<Topic<C>>,
        handler: Handler<C>,
        site: Site,
        owner: usize,
    ) -> Subscription {
        let list = self.list(topic, &topic.handlers);
        let key = list.insert(handler, site, 0, false);
        let guard = list.guard(key);
        self.bus.note_bound(owner, &list, key);
        guard
    }

    /// Calls `handler` for every `E`, until the guard is dropped.
    ///
    /// ```
    /// # use corekit_events::{Event, EventBus};
    /// struct Scored(u32);
    /// impl Event for Scored {}
    ///
    /// let bus = EventBus::new();
    /// let popup = bus.subscribe(|scored: &Scored| println!("+{}", scored.0));
    /// bus.fire(&Scored(5));
    /// drop(popup);
    /// assert!(bus.is_empty());
    /// ```
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn subscribe<E: Event>(&self, handler: impl Fn(&E) + 'static) -> Subscription {
        let site = Site::of(&handler);
        self.add(
            self.bus.topic::<E>(),
            handler::every::<E, C, _>(move |event, _| handler(event)),
            site,
        )
    }

    /// [`subscribe`](Self::subscribe), for a handler that takes the lent context.
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn subscribe_with<E: Event>(
        &self,
        handler: impl Fn(&E, &mut C::Of<'_>) + 'static,
    ) -> Subscription {
        let site = Site::of(&handler);
        self.add(self.bus.topic::<E>(), handler::every::<E, C, _>(handler), site)
    }

    /// Calls `handler` for the next `E` only, however fires nest.
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn once<E: Event>(&self, handler: impl FnOnce(&E) + 'static) -> Subscription {
        let site = Site::of(&handler);
        let once = handler::once::<E, C, _>(move |event, _| handler(event));
        self.add_once(self.bus.topic::<E>(), once, site)
    }

    /// [`once`](Self::once), for a handler that takes the lent context.
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn once_with<E: Event>(
        &self,
        handler: impl FnOnce(&E, &mut C::Of<'_>) + 'static,
    ) -> Subscription {
        let site = Site::of(&handler);
        self.add_once(self.bus.topic::<E>(), handler::once::<E, C, _>(handler), site)
    }

    /// A stream of clones of every `E` from now on, which ends once its target or the bus is cleared,
    /// or the bus is gone. It holds as many as the queue now does.
    ///
    /// ```
    /// # use corekit_events::{Event, EventBus};
    /// #[derive(Clone)]
    /// struct Died;
    /// impl Event for Died {}
    ///
    /// async fn five_kills(bus: &EventBus) {
    ///     let (mut deaths, mut kills) = (bus.listen::<Died>(), 0);
    ///     while kills < 5 && deaths.next().await.is_some() {
    ///         kills += 1;
    ///     }
    /// }
    /// ```
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn listen<E: Event + Clone>(&self) -> Inbox<E> {
        let (topic, site) = (self.bus.topic::<E>(), Site::of_type::<Inbox<E>>());
        topic.inboxes.open(self.bus.queue.capacity.get(), |inbox| {
            self.add(topic, handler::every::<E, C, _>(move |event, _| inbox.post(event)), site)
        })
    }

    /// Subscribes a handler that can consume the event, which hides it from later handlers.
    ///
    /// ```
    /// # use corekit_events::{Event, EventBus, Flow};
    /// struct Click { y: u32 }
    /// impl Event for Click {}
    ///
    /// let bus = EventBus::new();
    /// let _toolbar = bus.intercept(|click: &Click| Flow::consumed_if(click.y < 40)).with_priority(-1);
    /// assert!(bus.offer(&Click { y: 10 }).is_consumed());
    /// ```
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn intercept<E: Event>(&self, handler: impl Fn(&E) -> Flow + 'static) -> Subscription {
        let site = Site::of(&handler);
        self.add(self.bus.topic::<E>(), interceptor::<E, C>(move |event, _| handler(event)), site)
    }

    /// [`intercept`](Self::intercept), for a handler that takes the lent context.
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn intercept_with<E: Event>(
        &self,
        handler: impl Fn(&E, &mut C::Of<'_>) -> Flow + 'static,
    ) -> Subscription {
        let site = Site::of(&handler);
        self.add(self.bus.topic::<E>(), interceptor::<E, C>(handler), site)
    }

    /// Lets `modifier` change each `E` that is proposed or flushed, before any handler sees it.
    /// [`Flow::Consumed`] cancels the event.
    ///
    /// ```
    /// # use corekit_events::{Event, EventBus, Flow};
    /// struct Hit(u32);
    /// impl Event for Hit {}
    ///
    /// let bus = EventBus::new();
    /// let _armour = bus.modify(|hit: &mut Hit| {
    ///     hit.0 = hit.0.saturating_sub(3);
    ///     Flow::consumed_if(hit.0 == 0)
    /// });
    /// let mut hit = Hit(5);
    /// assert_eq!((bus.propose(&mut hit), hit.0), (Flow::Continue, 2));
    /// ```
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn modify<E: Event>(&self, modifier: impl Fn(&mut E) -> Flow + 'static) -> Subscription {
        let site = Site::of(&modifier);
        self.add_modifier(
            self.bus.topic::<E>(),
            modifying::<E, C>(move |event, _| modifier(event)),
            site,
        )
    }

    /// [`modify`](Self::modify), for a modifier that takes the lent context.
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn modify_with<E: Event>(
        &self,
        modifier: impl Fn(&mut E, &mut C::Of<'_>) -> Flow + 'static,
    ) -> Subscription {
        let site = Site::of(&modifier);
        self.add_modifier(self.bus.topic::<E>(), modifying::<E, C>(modifier), site)
    }

    /// Calls `handler` with `owner`, which it does not keep alive, for as long as that lives.
    ///
    /// Once the owner is gone, the handler still counts until a fire or [`sweep`](Self::sweep)
    /// reclaims it. Adding more bound handlers sweeps now and then too.
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn subscribe_bound<E: Event, O: ?Sized + 'static>(
        &self,
        owner: &Rc<O>,
        handler: impl Fn(&O, &E) + 'static,
    ) -> Subscription {
        let site = Site::of(&handler);
        let bound =
            handler::bound::<E, C, O, _>(owner, move |owner, event, _| handler(owner, event));
        self.add_bound(self.bus.topic::<E>(), bound, site, Rc::as_ptr(owner).addr())
    }

    /// [`subscribe_bound`](Self::subscribe_bound), for a handler that takes the lent context.
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn subscribe_bound_with<E: Event, O: ?Sized + 'static>(
        &self,
        owner: &Rc<O>,
        handler: impl Fn(&O, &E, &mut C::Of<'_>) + 'static,
    ) -> Subscription {
        let site = Site::of(&handler);
        let bound = handler::bound::<E, C, O, _>(owner, handler);
        self.add_bound(self.bus.topic::<E>(), bound, site, Rc::as_ptr(owner).addr())
    }

    /// Removes every handler that is bound to `owner`, whatever its event type.
    pub fn remove_bound<O: ?Sized>(&self, owner: &Rc<O>) {
        self.bus.remove(self.target, Which::bound_to(owner));
    }

    /// Removes the bound handlers whose owners are gone.
    pub fn sweep(&self) {
        self.bus.remove(self.target, Which::Orphans);
    }

    /// Keeps any guard, such as a timer's or a script's, until the target is [cleared](Self::clear).
    /// One whose callback has ended is forgotten sooner.
    pub fn keep(&self, guard: impl Into<Subscription>) {
        self.bus.keep(self.target, guard.into());
    }

    /// Removes the target's handlers and modifiers, then drops its kept guards, newest first, and its
    /// delayed events. Call it when the target despawns. Events that are already queued stay.
    pub fn clear(&self) {
        self.bus.clear(self.target);
    }

    /// How many handlers of `E` were subscribed here, blocked ones included. Adding and removing
    /// count at once.
    pub fn subscriber_count<E: Event>(&self) -> usize {
        self.bus.find::<E>().map_or(0, |topic| topic.handlers.len_at(self.target))
    }
}

#[inline(always)]
fn interceptor<E: Event, C: Context + ?Sized>(
    handler: impl Fn(&E, &mut C::Of<'_>) -> Flow + 'static,
) -> Handler<C> {
    handler::new::<C, _>(move |event, context| outcome(event.get().map(|it| handler(it, context))))
}

#[inline(always)]
fn modifying<E: Event, C: Context + ?Sized>(
    modifier: impl Fn(&mut E, &mut C::Of<'_>) -> Flow + 'static,
) -> Handler<C> {
    handler::new::<C, _>(move |event, context| {
        outcome(event.get_mut().map(|it| modifier(it, context)))
    })
}

#[inline(always)]
fn outcome(flow: Option<Flow>) -> Outcome {
    if flow == Some(Flow::Consumed) { Outcome::Consumed } else { Outcome::Passed }
}

impl<C: Context + ?Sized> Clone for Handlers<C> {
    fn clone(&self) -> Self {
        Self { bus: self.bus.clone(), target: self.target }
    }
}

impl<C: Context + ?Sized> fmt::Debug for Handlers<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handlers").field("target", &self.target).finish_non_exhaustive()
    }
}
