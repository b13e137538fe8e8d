use alloc::rc::Rc;
use core::{any::type_name, fmt, marker::PhantomData};

use callback_core::{Context, NoContext};
use callback_list::trace::Cause;

use crate::{Event, EventBus, Flow, QueueFull, WeakEventBus, topic::Topic};

/// A handle to a bus for one event type, which fires and queues without looking the type up.
///
/// Each method does what the [`EventBus`] method of the same name does. It keeps the bus alive.
pub struct Channel<E: Event, C: Context + ?Sized + 'static = ()> {
    topic: Rc<Topic<C>>,
    bus: EventBus<C>,
    event: PhantomData<fn(E) -> E>,
}

impl<C: Context + ?Sized> EventBus<C> {
    /// A handle for `E` alone, for code that fires it often.
    pub fn channel<E: Event>(&self) -> Channel<E, C> {
        Channel { topic: self.bus.topic::<E>().clone(), bus: self.clone(), event: PhantomData }
    }
}

impl<E: Event, C: Context + ?Sized> Channel<E, C> {
    /// Calls the handlers now.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn fire(&self, event: &E)
    where
        (): NoContext<C>,
    {
        self.offer_with(event, &mut <()>::nothing());
    }

    /// Calls the handlers now, and tells whether one consumed the event.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn offer(&self, event: &E) -> Flow
    where
        (): NoContext<C>,
    {
        self.offer_with(event, &mut <()>::nothing())
    }

    /// Calls the modifiers and then, unless one cancels the event, the handlers.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn propose(&self, event: &mut E) -> Flow
    where
        (): NoContext<C>,
    {
        self.propose_with(event, &mut <()>::nothing())
    }

    /// [`propose`](Self::propose), lending each callback `context`.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn propose_with(&self, event: &mut E, context: &mut C::Of<'_>) -> Flow {
        self.topic.propose(event, context, Cause::here())
    }

    /// Calls the handlers now, lending each one `context`.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn fire_with(&self, event: &E, context: &mut C::Of<'_>) {
        self.offer_with(event, context);
    }

    /// [`fire_with`](Self::fire_with), and tells whether a handler consumed the event.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn offer_with(&self, event: &E, context: &mut C::Of<'_>) -> Flow {
        self.topic.fire(event, context, Cause::here())
    }

    /// Keeps `event` for the bus's next flush.
    ///
    /// # Errors
    /// Hands the event back if the queue is full.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn enqueue(&self, event: E) -> Result<(), QueueFull<E>> {
        self.topic.enqueue(&self.bus.bus.queue, event, Cause::here())
    }

    /// How many handlers `E` has, not counting any target's.
    pub fn subscriber_count(&self) -> usize {
        self.topic.handlers.general.len()
    }

    /// The bus, through which to subscribe.
    pub fn bus(&self) -> &EventBus<C> {
        &self.bus
    }

    /// A handle that does not keep the bus alive.
    pub fn downgrade(&self) -> WeakChannel<E, C> {
        WeakChannel { bus: self.bus.downgrade(), event: PhantomData }
    }
}

impl<E: Event, C: Context + ?Sized> Clone for Channel<E, C> {
    fn clone(&self) -> Self {
        Self { topic: self.topic.clone(), bus: self.bus.clone(), event: PhantomData }
    }
}

impl<E: Event, C: Context + ?Sized> fmt::Debug for Channel<E, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Channel<{}>", type_name::<E>())
    }
}

/// A [`Channel`] that does not keep its bus alive.
pub struct WeakChannel<E: Event, C: Context + ?Sized + 'static = ()> {
    bus: WeakEventBus<C>,
    event: PhantomData<fn(E)>,
}

impl<E: Event, C: Context + ?Sized> WeakChannel<E, C> {
    /// The channel, unless the bus's last strong handle is gone.
    #[inline]
    pub fn upgrade(&self) -> Option<Channel<E, C>> {
        Some(self.bus.upgrade()?.channel())
    }
}

impl<E: Event, C: Context + ?Sized> Clone for WeakChannel<E, C> {
    fn clone(&self) -> Self {
        Self { bus: self.bus.clone(), event: PhantomData }
    }
}

impl<E: Event, C: Context + ?Sized> fmt::Debug for WeakChannel<E, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "WeakChannel<{}>", type_name::<E>())
    }
}
