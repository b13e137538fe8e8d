//! An emitter: a signal and the value to send on it.

use std::{
    cell::RefCell,
    fmt,
    rc::{Rc, Weak},
};

use super::{asset::AnySignal, library::Core, slot::Slot};
use crate::{Payload, SignalAsset, payload::Value};

pub(super) struct Emitter<C: 'static> {
    pub name: Rc<str>,
    pub signal: RefCell<Rc<Slot<C>>>,
    /// `None` once it has left the files.
    pub value: RefCell<Option<Rc<dyn Value>>>,
    library: Weak<Core<C>>,
    /// Its key in the registry, if it was made in code.
    key: Option<u64>,
}

impl<C> Emitter<C> {
    pub fn new(name: Rc<str>, signal: &Rc<Slot<C>>, key: Option<u64>) -> Rc<Self> {
        let (library, signal) = (signal.library.clone(), signal.clone().into());
        Rc::new(Self { name, signal, value: None.into(), library, key })
    }

    pub fn dispatch(&self, context: &mut C) {
        let Some(library) = self.library.upgrade().filter(|it| it.is_playing.get()) else { return };
        let Some(value) = self.value.borrow().clone() else { return };
        let (slot, tracer) = (self.signal.borrow().clone(), &library.tracer);
        if tracer.is_on() {
            tracer.emitter.set(Some(self.name.clone()));
        }
        slot.signal.dispatch(&*value, context);
        // A runaway that is being stopped never reaches the tap, which would have taken it.
        tracer.emitter.set(None);
    }
}

impl<C> Drop for Emitter<C> {
    fn drop(&mut self) {
        if let (Some(key), Some(library)) = (self.key, self.library.upgrade()) {
            library.emitters.borrow_mut().coded.remove(&key);
            library.touch();
        }
    }
}

/// Dispatches one signal with a set value, so that its caller need know neither.
///
/// A handle to one from the files follows reloads. It does nothing outside play mode, or while the
/// files lack it.
pub struct SignalEmitter<C: 'static = ()>(pub(super) Rc<Emitter<C>>);

impl SignalEmitter {
    /// Dispatches the signal.
    pub fn dispatch(&self) {
        self.dispatch_with(&mut ());
    }
}

impl<C> SignalEmitter<C> {
    /// An emitter of `value`. `name` is only a label, and need not be unique.
    pub fn new<T: Payload>(name: &str, signal: &SignalAsset<T, C>, value: T) -> Self {
        let slot = &signal.as_ref().0;
        let library = slot.library.upgrade();
        let key = library.as_ref().map_or(0, |library| library.next_number());
        let emitter = Emitter::new(name.into(), slot, Some(key));
        emitter.value.replace(Some(Rc::new(value)));
        if let Some(library) = library {
            library.emitters.borrow_mut().coded.insert(key, Rc::downgrade(&emitter));
            library.touch();
        }
        Self(emitter)
    }

    /// Dispatches the signal, lending `context` to its handlers.
    pub fn dispatch_with(&self, context: &mut C) {
        self.0.dispatch(context);
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Whether it comes from the files rather than from code.
    pub fn is_authored(&self) -> bool {
        self.0.key.is_none()
    }

    /// The signal that it dispatches.
    pub fn signal(&self) -> AnySignal<C> {
        AnySignal(self.0.signal.borrow().clone())
    }
}

impl<C> Clone for SignalEmitter<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C> fmt::Debug for SignalEmitter<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignalEmitter")
            .field("name", &self.name())
            .field("signal", &self.signal().name())
            .field("value", &self.0.value.borrow())
            .finish()
    }
}
