use alloc::rc::{Rc, Weak};
use core::{any::type_name, fmt, ops::Deref};

use callback_core::{Context, Fault, NoContext};
use callback_list::trace::Cause;

use crate::{Event, Flow, Handlers, lists::IS_TRACED, shared::Shared};

/// Delivers events to the handlers of their type, each of which can also be lent a `&mut C`.
///
/// Handlers are added through [`Handlers`], which this dereferences to. They run by ascending
/// priority, then in the order subscribed. A clone is another handle to the same bus.
pub struct EventBus<C: Context + ?Sized + 'static = ()>(Handlers<C>);

impl<C: Context + ?Sized> EventBus<C> {
    /// A bus with no handlers. For one with a context, use `default()`.
    pub fn new() -> Self
    where
        (): NoContext<C>,
    {
        Self::default()
    }

    fn of(bus: Rc<Shared<C>>) -> Self {
        Self(Handlers { bus, target: None })
    }

    /// Where to subscribe to the events whose [`target`](Event::target) is `target`.
    ///
    /// ```
    /// # use corekit_events::{Event, EventBus};
    /// struct Hit { enemy: u64 }
    /// impl Event for Hit {
    ///     fn target(&self) -> Option<u64> { Some(self.enemy) }
    /// }
    ///
    /// let bus = EventBus::new();
    /// bus.at(7).subscribe(|_: &Hit| println!("7 strikes back")).detach();
    /// bus.fire(&Hit { enemy: 8 }); // nothing
    /// bus.at(7).clear(); // 7 has despawned
    /// assert!(bus.is_empty());
    /// ```
    #[inline]
    pub fn at(&self, target: u64) -> Handlers<C> {
        Handlers { bus: self.bus.clone(), target: Some(target) }
    }

    /// Calls the handlers of `E` now. See [`fire_with`](Self::fire_with).
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn fire<E: Event>(&self, event: &E)
    where
        (): NoContext<C>,
    {
        self.offer_with(event, &mut <()>::nothing());
    }

    /// Calls the handlers of `E` now, lending each one `context`.
    ///
    /// A fire from inside a handler runs at once, to its end. A removed handler is never called
    /// again. A handler's panic is a [fault](Self::set_fault_hook), and the others still run. So is
    /// firing an event that has modifiers, which need [`propose`](Self::propose).
    ///
    /// ```
    /// # use corekit_events::{Event, EventBus};
    /// struct Scored(u32);
    /// impl Event for Scored {}
    ///
    /// let (bus, mut total) = (EventBus::<u32>::default(), 0);
    /// let _count = bus.subscribe_with(|scored: &Scored, total| *total += scored.0);
    /// bus.fire_with(&Scored(5), &mut total);
    /// assert_eq!(total, 5);
    /// ```
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn fire_with<E: Event>(&self, event: &E, context: &mut C::Of<'_>) {
        self.offer_with(event, context);
    }

    /// [`fire`](Self::fire), and tells whether a handler consumed the event.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn offer<E: Event>(&self, event: &E) -> Flow
    where
        (): NoContext<C>,
    {
        self.offer_with(event, &mut <()>::nothing())
    }

    /// [`fire_with`](Self::fire_with), and tells whether a handler consumed the event.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn offer_with<E: Event>(&self, event: &E, context: &mut C::Of<'_>) -> Flow {
        let cause = Cause::here();
        match self.bus.find::<E>() {
            Some(topic) => topic.fire(event, context, cause),
            None => unheard::<E>(cause),
        }
    }

    /// Lets the [modifiers](Handlers::modify) change `event`, and then fires it unless one cancels it.
    /// See [`propose_with`](Self::propose_with).
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn propose<E: Event>(&self, event: &mut E) -> Flow
    where
        (): NoContext<C>,
    {
        self.propose_with(event, &mut <()>::nothing())
    }

    /// Calls the modifiers of `E` by priority, then its handlers, lending each one `context`.
    ///
    /// A modifier can redirect the event: the targeted modifiers that remain, and the handlers, are
    /// then the new target's. Returns `Consumed` if a modifier cancelled it or a handler consumed it.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn propose_with<E: Event>(&self, event: &mut E, context: &mut C::Of<'_>) -> Flow {
        let cause = Cause::here();
        match self.bus.find::<E>() {
            Some(topic) => topic.propose(event, context, cause),
            None => unheard::<E>(cause),
        }
    }

    /// How many handlers, modifiers and waiting events there are, of all types and targets together.
    pub fn len(&self) -> usize {
        let topics = self.bus.topics.borrow();
        let lists = topics.iter().flat_map(|topic| topic.lists());
        self.queue_len()
            + self.delayed_len()
            + lists.map(|it| it.general.len() + it.targets.len()).sum::<usize>()
    }

    /// Whether there are no handlers, modifiers or waiting events.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes every handler, modifier, kept guard and waiting event, which also frees a bus that its own
    /// handlers hold. Channels, senders and the fault hook keep working.
    pub fn clear(&self) {
        self.bus.receive_sent();
        let _events = self.bus.take_waiting();
        self.0.clear();
    }

    /// Sends faults to `hook`. With no hook, the first is a panic of the outermost call.
    ///
    /// ```
    /// # use corekit_events::{EventBus, Fault};
    /// let bus = EventBus::new();
    /// bus.set_fault_hook(Fault::report); // print to stderr, and play on
    /// ```
    ///
    /// The hook outlasts [`clear`](Self::clear), so give it a weak handle if it needs the bus.
    pub fn set_fault_hook(&self, hook: impl Fn(Fault) + 'static) {
        self.bus.common.hook.set(hook);
    }

    /// A handle that does not keep the bus alive, for handlers and services to hold.
    pub fn downgrade(&self) -> WeakEventBus<C> {
        WeakEventBus(Rc::downgrade(&self.bus))
    }

    /// Each callback's event type and origin, by first use of the type. Modifiers come before
    /// handlers, and the general ones before each target's, all in the order that they run.
    #[cfg(feature = "call-sites")]
    pub fn call_sites(&self) -> alloc::vec::Vec<(&'static str, crate::CallSite)> {
        let (mut lists, mut sites) = (alloc::vec::Vec::new(), alloc::vec::Vec::new());
        self.bus.collect(None, callback_list::Which::All, &mut lists);
        for list in lists {
            sites.extend(list.call_sites().into_iter().map(|(_, site)| (list.rules.event, site)));
        }
        sites
    }
}

#[inline(always)]
fn unheard<E: Event>(cause: Cause) -> Flow {
    let _span = cause.fire(IS_TRACED, type_name::<E>());
    Flow::Continue
}

impl<C> EventBus<C> {
    /// Fires on a bus that is stored inside the context which its handlers are lent.
    ///
    /// ```
    /// # use corekit_events::{Event, EventBus};
    /// #[derive(Default)]
    /// struct World { events: EventBus<World>, score: u32 }
    /// struct Scored(u32);
    /// impl Event for Scored {}
    ///
    /// let mut world = World::default();
    /// world.events.subscribe_with(|scored: &Scored, world| world.score += scored.0).detach();
    /// EventBus::fire_in(&mut world, |world| &world.events, &Scored(5));
    /// assert_eq!(world.score, 5);
    /// ```
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn fire_in<E: Event>(context: &mut C, find: impl FnOnce(&C) -> &Self, event: &E) {
        find(context).clone().fire_with(event, context);
    }
}

impl<C: Context + ?Sized> Deref for EventBus<C> {
    type Target = Handlers<C>;

    #[inline(always)]
    fn deref(&self) -> &Handlers<C> {
        &self.0
    }
}

impl<C: Context + ?Sized> Default for EventBus<C> {
    fn default() -> Self {
        Self::of(Rc::default())
    }
}

impl<C: Context + ?Sized> Clone for EventBus<C> {
    fn clone(&self) -> Self {
        Self::of(self.bus.clone())
    }
}

impl<C: Context + ?Sized> fmt::Debug for EventBus<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventBus").field("queue_len", &self.queue_len()).finish_non_exhaustive()
    }
}

/// A handle that does not keep its [`EventBus`] alive.
pub struct WeakEventBus<C: Context + ?Sized + 'static = ()>(Weak<Shared<C>>);

impl<C: Context + ?Sized> WeakEventBus<C> {
    /// The bus, unless its last strong handle is gone.
    #[inline]
    pub fn upgrade(&self) -> Option<EventBus<C>> {
        self.0.upgrade().map(EventBus::of)
    }
}

impl<C: Context + ?Sized> Clone for WeakEventBus<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: Context + ?Sized> fmt::Debug for WeakEventBus<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("WeakEventBus")
    }
}
