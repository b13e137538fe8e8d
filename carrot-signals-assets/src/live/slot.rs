//! The one live signal behind a name, with its type erased.

use std::{
    any::Any,
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use carrot_signals::{Signal, SignalGroup, Subscription};
use foldhash::HashMap;

use super::{library::Core, response::Script, trace::Tracer};
use crate::{
    Origin, Payload,
    payload::{PayloadSink, Value, ValueType},
};

/// The call site of the library's own handlers.
#[cfg(feature = "call-sites")]
pub(super) const FILE: &str = file!();

pub(super) struct Slot<C: 'static, S: ?Sized = dyn Erased<C>> {
    pub name: Rc<str>,
    pub payload: Rc<PayloadType<C>>,
    pub description: RefCell<Rc<str>>,
    pub origin: Cell<Origin>,
    pub library: Weak<Core<C>>,
    /// The handler that reports to observers, while there are any.
    pub tap: RefCell<Subscription>,
    /// During a load, the connection of the last listener that was found to be in order.
    pub in_order_until: Cell<u64>,
    pub signal: S,
}

impl<C> Slot<C> {
    pub fn listener_count(&self) -> usize {
        self.signal.listener_count() - usize::from(self.tap.borrow().is_active())
    }

    pub fn update_tap(&self, tracer: &Rc<Tracer>) {
        if tracer.is_on() != self.tap.borrow().is_active() {
            let tap = tracer.is_on().then(|| self.signal.tap(self.name.clone(), tracer.clone()));
            drop(self.tap.replace(tap.unwrap_or_default()));
        }
    }

    pub fn clear(&self) {
        self.signal.clear();
        if let Some(library) = self.library.upgrade() {
            self.update_tap(&library.tracer);
        }
    }
}

pub(super) trait Erased<C>: Any {
    fn connect(&self, script: Rc<Script<C>>, connection: u64) -> Subscription;
    fn tap(&self, name: Rc<str>, tracer: Rc<Tracer>) -> Subscription;
    fn dispatch(&self, value: &dyn Value, context: &mut C);
    fn listener_count(&self) -> usize;
    fn handle_count(&self) -> usize;
    fn clear(&self);
    #[cfg(feature = "call-sites")]
    fn call_sites(&self) -> Vec<carrot_signals::CallSite>;
}

impl<T: Payload, C> Erased<C> for Signal<T, C> {
    fn connect(&self, script: Rc<Script<C>>, connection: u64) -> Subscription {
        self.add_with(move |value, context| script.run(connection, value, context))
    }

    fn tap(&self, name: Rc<str>, tracer: Rc<Tracer>) -> Subscription {
        self.add(move |value| tracer.dispatch(&name, value)).with_priority(i32::MIN)
    }

    fn dispatch(&self, value: &dyn Value, context: &mut C) {
        let value = (value as &dyn Any).downcast_ref();
        self.dispatch_with(value.expect("values are decoded as their signal's type"), context);
    }

    fn listener_count(&self) -> usize {
        (**self).listener_count()
    }

    fn handle_count(&self) -> usize {
        Signal::handle_count(self)
    }

    fn clear(&self) {
        Signal::clear(self);
    }

    #[cfg(feature = "call-sites")]
    fn call_sites(&self) -> Vec<carrot_signals::CallSite> {
        (**self).call_sites()
    }
}

/// A payload type under its name in the files.
pub(super) struct PayloadType<C: 'static> {
    pub name: Rc<str>,
    pub value_type: ValueType,
    pub new_slot: NewSlot<C>,
}

type NewSlot<C> = fn(Slot<C, ()>, &SignalGroup) -> Rc<Slot<C>>;

impl<C> PayloadType<C> {
    pub fn of<T: Payload>(name: &str) -> Rc<Self> {
        let new_slot: NewSlot<C> = |blank, group| {
            let Slot { name, payload, description, origin, library, tap, in_order_until, .. } =
                blank;
            let signal = Signal::<T, C>::in_group(group);
            Rc::new(Slot {
                name,
                payload,
                description,
                origin,
                library,
                tap,
                in_order_until,
                signal,
            })
        };
        Rc::new(Self { name: name.into(), value_type: ValueType::of::<T>(), new_slot })
    }
}

pub(super) type PayloadTypes<C> = HashMap<Rc<str>, Rc<PayloadType<C>>>;

impl<C> PayloadSink for PayloadTypes<C> {
    fn add<T: Payload>(&mut self, name: &str) {
        self.insert(name.into(), PayloadType::of::<T>(name));
    }
}
