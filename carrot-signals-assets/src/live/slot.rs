//! The one live signal behind a name, with its type erased.

use std::{
    any::Any,
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use callback_core::{Context, unwind::Finally};
use carrot_signals::{Signal, Subscription};

use super::{
    batch::Batches,
    handle::Asset,
    library::Core,
    memory::Memory,
    run::{Run, TypedRun},
    stored::PayloadType,
    tracer::Tracer,
};
use crate::{Origin, Payload, payload::Value};

/// The call site of the library's own handlers.
#[cfg(feature = "call-sites")]
pub(super) const FILE: &str = file!();

pub(super) struct Slot<C: Context + ?Sized> {
    pub name: Rc<str>,
    pub payload: Rc<PayloadType<C>>,
    pub description: RefCell<Rc<str>>,
    pub origin: Cell<Origin>,
    pub library: Weak<Core<C>>,
    pub signal: Box<dyn Erased<C>>,
    pub batches: Batches<C>,
    pub memory: RefCell<Option<Rc<Memory<C>>>>,
    /// Whether the game has had it with its type. The game may then have subscribers and plain
    /// `Signal`s, which no handle counts, and may look it up again at any time.
    pub is_looked_up: Cell<bool>,
    /// Whether the game has had it as a property.
    pub is_read: Cell<bool>,
    handles: Cell<usize>,
    /// The handlers that serve the tracer and the memory.
    helpers: RefCell<Vec<Subscription>>,
}

impl<C: Context + ?Sized> Slot<C> {
    pub fn new(library: &Rc<Core<C>>, name: Rc<str>, payload: Rc<PayloadType<C>>) -> Rc<Self> {
        let slot = Rc::new(Self {
            signal: (payload.new_signal)(name.clone()),
            name,
            payload,
            description: RefCell::default(),
            origin: Origin::Missing.into(),
            library: Rc::downgrade(library),
            batches: Batches::default(),
            memory: None.into(),
            is_looked_up: false.into(),
            is_read: false.into(),
            handles: 0.into(),
            helpers: RefCell::default(),
        });
        slot.renew_helpers();
        slot
    }

    pub fn memory(&self) -> Option<Rc<Memory<C>>> {
        self.memory.borrow().clone()
    }

    /// Whether it has to outlast a load that does not declare it.
    pub fn is_needed(&self) -> bool {
        self.is_looked_up.get() || self.is_held() || self.origin.get() == Origin::Code
    }

    /// Its handlers, other than the tracer's and the memory's.
    pub fn handler_count(&self) -> usize {
        let helpers = self.helpers.borrow().iter().filter(|it| it.is_active()).count();
        self.signal.handler_count() - helpers
    }

    pub fn listener_count(&self) -> usize {
        let (handlers, listeners) = self.batches.counts();
        self.handler_count() - handlers + listeners
    }

    /// Call it when the tracer goes on or off, or the memory comes or goes.
    pub fn renew_helpers(self: &Rc<Self>) {
        let mut helpers = Vec::new();
        if let Some(library) = self.library.upgrade() {
            if library.tracer.is_on() {
                helpers.extend(self.signal.trace(&self.name, &library.tracer));
            }
            helpers.extend(self.memory().map(|memory| self.signal.remember(memory, self)));
        }
        self.helpers.replace(helpers);
    }

    fn mend_helpers(self: &Rc<Self>) {
        if self.helpers.borrow().iter().any(|helper| !helper.is_active()) {
            self.renew_helpers();
        }
    }

    /// Removes the handlers of listeners and of the game.
    pub fn clear(self: &Rc<Self>) {
        self.batches.clear();
        self.signal.clear();
        self.memory().iter().for_each(|memory| memory.clear_observers());
        self.renew_helpers();
    }
}

impl<C: Context + ?Sized> Asset for Slot<C> {
    fn handles(&self) -> &Cell<usize> {
        &self.handles
    }
}

/// Dispatches one value on one signal.
pub(super) type Sender<C> = Rc<dyn Fn(&mut <C as Context>::Of<'_>)>;

/// A value of another type than the signal's is not dispatched.
pub(super) trait Erased<C: Context + ?Sized>: Any {
    /// Adds a handler for `spare` if that is a run of this payload, or else for a new, empty one.
    fn connect(&self, turn: u64, spare: Option<Rc<dyn Run<C>>>) -> (Rc<dyn Run<C>>, Subscription);
    fn trace(&self, name: &Rc<str>, tracer: &Rc<Tracer>) -> [Subscription; 2];
    fn remember(&self, memory: Rc<Memory<C>>, slot: &Rc<Slot<C>>) -> Subscription;
    fn dispatch(&self, value: &dyn Any, context: &mut C::Of<'_>);
    fn sender(&self, value: Rc<dyn Value>) -> Option<Sender<C>>;
    fn handler_count(&self) -> usize;
    fn clear(&self);
    #[cfg(feature = "call-sites")]
    fn call_sites(&self) -> Vec<carrot_signals::CallSite>;
}

impl<T: Payload, C: Context + ?Sized> Erased<C> for Signal<T, C> {
    fn connect(&self, turn: u64, spare: Option<Rc<dyn Run<C>>>) -> (Rc<dyn Run<C>>, Subscription) {
        let spare = spare.and_then(|run| (run as Rc<dyn Any>).downcast().ok());
        let run: Rc<TypedRun<T, C>> = spare.unwrap_or_default();
        (run.clone(), self.add_with(move |value, context| run.hear(turn, value, context)))
    }

    fn trace(&self, name: &Rc<str>, tracer: &Rc<Tracer>) -> [Subscription; 2] {
        let (name, first, last) = (name.clone(), tracer.clone(), tracer.clone());
        [
            self.add(move |value| first.begin_dispatch(&name, value)).with_priority(i32::MIN),
            self.add(move |_| last.end_dispatch()).with_priority(i32::MAX),
        ]
    }

    fn remember(&self, memory: Rc<Memory<C>>, slot: &Rc<Slot<C>>) -> Subscription {
        // The game can clear the plain signal, which must not end the remembering.
        let slot = Rc::downgrade(slot);
        let comes_back = Finally(move || slot.upgrade().iter().for_each(Slot::mend_helpers));
        let handler = self.add_with(move |value, context| {
            let _owned = &comes_back;
            memory.set(value);
            memory.tell_observers(value, context);
        });
        handler.with_priority(i32::MIN + 1)
    }

    fn dispatch(&self, value: &dyn Any, context: &mut C::Of<'_>) {
        if let Some(value) = value.downcast_ref() {
            self.dispatch_with(value, context);
        }
    }

    fn sender(&self, value: Rc<dyn Value>) -> Option<Sender<C>> {
        let (signal, value) = (self.clone(), (value as Rc<dyn Any>).downcast::<T>().ok()?);
        Some(Rc::new(move |context| signal.dispatch_with(&value, context)))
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
