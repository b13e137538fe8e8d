//! The one live signal behind a name, and the one handler through which the library hears it.

use std::{
    any::Any,
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use callback_core::Context;
use carrot_signals::{Signal, Subscription};

use super::{
    handle::Asset,
    library::Core,
    listener::{Dispatch, Listener},
    memory::Memory,
    observe::{Log, Sender},
    stored::PayloadType,
};
use crate::{Origin, Payload};

pub(crate) struct LiveSignal<C: Context + ?Sized> {
    pub name: Rc<str>,
    pub payload: Rc<PayloadType<C>>,
    pub description: RefCell<Rc<str>>,
    pub origin: Cell<Origin>,
    pub library: Weak<Core<C>>,
    pub log: Rc<Log>,
    pub plain: Box<dyn PlainSignal<C>>,
    /// Those from the files, in their order. Copied on write, since a response may reload the files.
    pub listeners: RefCell<Rc<Vec<Rc<Listener<C>>>>>,
    pub memory: RefCell<Option<Rc<Memory<C>>>>,
    /// Whether the game has had it with its type. The game may then have subscribers and plain
    /// `Signal`s, which no handle counts, and may look it up again at any time.
    pub is_looked_up: Cell<bool>,
    /// Whether the game has had it as a property.
    pub is_read: Cell<bool>,
    handles: Cell<usize>,
    handler: RefCell<Subscription>,
}

impl<C: Context + ?Sized> LiveSignal<C> {
    pub fn new(library: &Rc<Core<C>>, name: Rc<str>, payload: Rc<PayloadType<C>>) -> Rc<Self> {
        let signal = Rc::new(Self {
            plain: (payload.new_signal)(name.clone()),
            name,
            payload,
            description: RefCell::default(),
            origin: Origin::Missing.into(),
            library: Rc::downgrade(library),
            log: library.log.clone(),
            listeners: RefCell::default(),
            memory: None.into(),
            is_looked_up: false.into(),
            is_read: false.into(),
            handles: 0.into(),
            handler: RefCell::default(),
        });
        signal.connect();
        signal
    }

    #[inline]
    pub fn memory(&self) -> Option<Rc<Memory<C>>> {
        self.memory.borrow().clone()
    }

    /// Whether it has to outlast a load that does not declare it.
    pub fn is_needed(&self) -> bool {
        self.is_looked_up.get() || self.is_held() || self.origin.get() == Origin::Code
    }

    /// The listeners that are on, and the game's handlers.
    pub fn listener_count(&self) -> usize {
        let from_files = self.listeners.borrow().iter().filter(|it| it.is_on()).count();
        from_files + self.plain.handler_count() - usize::from(self.handler.borrow().is_active())
    }

    /// Removes the game's handlers and observers.
    pub fn clear(self: &Rc<Self>) {
        self.plain.clear();
        self.connect();
        self.memory().iter().for_each(|memory| memory.clear_observers());
    }

    fn connect(self: &Rc<Self>) {
        if !self.handler.borrow().is_active() && self.library.strong_count() > 0 {
            drop(self.handler.replace(self.plain.add_library(Reconnects(Rc::downgrade(self)))));
        }
    }

    /// Does nothing if `value` is not of its payload.
    pub fn send(&self, value: &dyn Any, sender: Sender<'_>, context: &mut C::Of<'_>) {
        let _dispatch = self.log.is_on().then(|| self.log_sending(value, sender));
        self.plain.dispatch(value, context);
    }

    /// Sends the value that it remembers plus `step`, stopping at the type's limits.
    pub fn add(&self, step: &dyn Any, sender: Sender<'_>, context: &mut C::Of<'_>) {
        if let Some((value, step)) = self.remembered::<i32>().zip(step.downcast_ref()) {
            self.send(&value.saturating_add(*step), sender, context);
        } else if let Some((value, step)) = self.remembered::<f32>().zip(step.downcast_ref::<f32>())
        {
            self.send(&(value + step).clamp(f32::MIN, f32::MAX), sender, context);
        }
    }

    /// Sends the opposite of the value that it remembers.
    pub fn toggle(&self, sender: Sender<'_>, context: &mut C::Of<'_>) {
        if let Some(value) = self.remembered::<bool>() {
            self.send(&!value, sender, context);
        }
    }

    fn remembered<T: Clone + 'static>(&self) -> Option<T> {
        self.memory.borrow().as_ref()?.get()
    }

    fn hear(&self, value: &dyn Any, context: &mut C::Of<'_>) {
        let Some(library) = self.library.upgrade() else { return };
        let _dispatch = self.log.is_on().then(|| self.log_hearing(value));
        let (memory, began) = (self.memory(), library.last_number());
        if let Some(memory) = &memory {
            memory.set(value);
            memory.tell_observers(context);
        }
        let (library, memory, listeners) =
            (&*library, memory.as_deref(), self.listeners.borrow().clone());
        let mut dispatch =
            Dispatch { library, signal: self, value, memory, began, hides_others: false };
        dispatch.hides_others = self.log.is_on() && dispatch.log_others(&listeners);
        for listener in listeners.iter() {
            listener.hear(&dispatch, context);
        }
    }

    /// Where each of the game's handlers was added.
    #[cfg(feature = "call-sites")]
    pub fn call_sites(&self) -> Vec<carrot_signals::CallSite> {
        let mut sites = self.plain.call_sites();
        sites.retain(|site| site.location.file() != file!());
        sites
    }
}

impl<C: Context + ?Sized> Asset for LiveSignal<C> {
    fn handles(&self) -> &Cell<usize> {
        &self.handles
    }
}

/// The game can clear the plain signal, which must not end the wiring.
pub(crate) struct Reconnects<C: Context + ?Sized>(Weak<LiveSignal<C>>);

impl<C: Context + ?Sized> Drop for Reconnects<C> {
    fn drop(&mut self) {
        self.0.upgrade().iter().for_each(LiveSignal::connect);
    }
}

/// A `Signal` of any payload.
pub(crate) trait PlainSignal<C: Context + ?Sized>: Any {
    fn add_library(&self, signal: Reconnects<C>) -> Subscription;
    /// Adds the handler of a listener that is made in code, and was switched on at `since`.
    fn add_listener(&self, listener: Weak<Listener<C>>, since: u64) -> Subscription;
    fn dispatch(&self, value: &dyn Any, context: &mut C::Of<'_>);
    fn handler_count(&self) -> usize;
    fn clear(&self);
    #[cfg(feature = "call-sites")]
    fn call_sites(&self) -> Vec<carrot_signals::CallSite>;
}

impl<T: Payload, C: Context + ?Sized> PlainSignal<C> for Signal<T, C> {
    fn add_library(&self, signal: Reconnects<C>) -> Subscription {
        self.add_with(move |value, context| {
            if let Some(signal) = signal.0.upgrade() {
                signal.hear(value, context);
            }
        })
    }

    fn add_listener(&self, listener: Weak<Listener<C>>, since: u64) -> Subscription {
        self.add_with(move |value, context| {
            if let Some(listener) = listener.upgrade() {
                listener.hear_alone(since, value, context);
            }
        })
    }

    fn dispatch(&self, value: &dyn Any, context: &mut C::Of<'_>) {
        if let Some(value) = value.downcast_ref() {
            self.dispatch_with(value, context);
        }
    }

    fn handler_count(&self) -> usize {
        self.listener_count()
    }

    fn clear(&self) {
        Signal::clear(self);
    }

    #[cfg(feature = "call-sites")]
    fn call_sites(&self) -> Vec<carrot_signals::CallSite> {
        (**self).call_sites()
    }
}
