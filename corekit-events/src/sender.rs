//! Events from other threads.

use alloc::{boxed::Box, vec::Vec};
use core::{
    any::{Any, type_name},
    cell::RefCell,
    fmt,
};
use std::{
    sync::mpsc::{Receiver, SyncSender, TryRecvError, TrySendError, sync_channel},
    thread::{self, ThreadId},
};

use callback_core::Context;
use callback_list::trace::Cause;

use crate::{Event, EventBus, shared::Shared};

const MAX_CAPACITY: usize = 1 << 20;

/// Posts events of any type to a bus from any thread. The bus fires them in its next flush, in the
/// order sent.
///
/// Clones share one bounded channel. A sender does not keep the bus alive. Each event is boxed, on
/// the sending thread, which is what keeps different types in order.
pub struct EventSender<C: Context + ?Sized + 'static = ()> {
    letters: SyncSender<Box<dyn Letter<C>>>,
    bus_thread: ThreadId,
}

/// Why an event was not sent. Holds the event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SendError<E> {
    /// The channel is full until the bus next flushes.
    Full(E),
    /// The bus is gone.
    Closed(E),
}

trait Letter<C: Context + ?Sized>: Any + Send {
    fn queue_on(self: Box<Self>, bus: &Shared<C>);
}

impl<E: Event + Send, C: Context + ?Sized> Letter<C> for (E, Cause) {
    fn queue_on(self: Box<Self>, bus: &Shared<C>) {
        // The channel has a bound of its own, and an event that it accepted must not be lost.
        bus.topic::<E>().force_enqueue(&bus.queue, self.0, self.1);
    }
}

fn unsent<E: Event, C: Context + ?Sized>(letter: Box<dyn Letter<C>>) -> E {
    let letter: Box<dyn Any> = letter;
    letter.downcast::<(E, Cause)>().expect("a channel hands back what it was given").0
}

impl<C: Context + ?Sized> EventBus<C> {
    /// A `Send` handle on a new channel that holds `capacity` events, and at least one, between
    /// flushes.
    ///
    /// ```
    /// # use corekit_events::{Event, EventBus};
    /// struct Loaded(&'static str);
    /// impl Event for Loaded {}
    ///
    /// let bus = EventBus::new();
    /// let _show = bus.subscribe(|loaded: &Loaded| println!("{} is ready", loaded.0));
    /// let sender = bus.sender(16);
    /// std::thread::spawn(move || sender.send(Loaded("cave")));
    /// bus.flush(); // once a frame
    /// ```
    ///
    /// # Panics
    /// If `capacity` is over 1,048,576, since the channel takes the memory for its slots at once.
    #[track_caller]
    pub fn sender(&self, capacity: usize) -> EventSender<C> {
        assert!(
            capacity <= MAX_CAPACITY,
            "a sender holds at most {MAX_CAPACITY} events, not {capacity}"
        );
        let capacity = capacity.max(1);
        let (sender, letters) = sync_channel(capacity);
        self.bus.receivers.0.borrow_mut().push(Receiving { letters, capacity });
        EventSender { letters: sender, bus_thread: thread::current().id() }
    }
}

impl<C: Context + ?Sized> EventSender<C> {
    /// Posts `event`, waiting for room.
    ///
    /// # Errors
    /// [`SendError::Closed`] once the bus is gone, and [`SendError::Full`] on the bus's own thread,
    /// where the wait would never end.
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn send<E: Event + Send>(&self, event: E) -> Result<(), SendError<E>> {
        match self.try_send(event) {
            Err(SendError::Full(event)) if thread::current().id() != self.bus_thread => {
                let sent = self.letters.send(Box::new((event, Cause::here())));
                sent.map_err(|error| SendError::Closed(unsent(error.0)))
            }
            sent => sent,
        }
    }

    /// Posts `event` without waiting.
    ///
    /// # Errors
    /// Hands the event back if the channel is full or the bus is gone.
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn try_send<E: Event + Send>(&self, event: E) -> Result<(), SendError<E>> {
        self.letters.try_send(Box::new((event, Cause::here()))).map_err(|error| match error {
            TrySendError::Full(letter) => SendError::Full(unsent(letter)),
            TrySendError::Disconnected(letter) => SendError::Closed(unsent(letter)),
        })
    }
}

struct Receiving<C: Context + ?Sized> {
    letters: Receiver<Box<dyn Letter<C>>>,
    capacity: usize,
}

pub(crate) struct Receivers<C: Context + ?Sized>(RefCell<Vec<Receiving<C>>>);

impl<C: Context + ?Sized> Receivers<C> {
    /// Takes at most a channelful from each, so that a busy thread cannot stall the frame.
    #[inline]
    pub fn drain_into(&self, bus: &Shared<C>) {
        self.0.borrow_mut().retain(|channel| {
            let mut letters = (0..channel.capacity).map(|_| channel.letters.try_recv());
            let end = letters.try_for_each(|letter| letter.map(|letter| letter.queue_on(bus)));
            end != Err(TryRecvError::Disconnected)
        });
    }
}

impl<C: Context + ?Sized> Default for Receivers<C> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<C: Context + ?Sized> Clone for EventSender<C> {
    fn clone(&self) -> Self {
        Self { letters: self.letters.clone(), bus_thread: self.bus_thread }
    }
}

impl<C: Context + ?Sized> fmt::Debug for EventSender<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("EventSender")
    }
}

impl<E> fmt::Debug for SendError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<E> fmt::Display for SendError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = match self {
            Self::Full(_) => "the channel is full until the bus next flushes",
            Self::Closed(_) => "the bus is gone",
        };
        write!(f, "`{}` was not sent: {why}", type_name::<E>())
    }
}

impl<E> core::error::Error for SendError<E> {}
