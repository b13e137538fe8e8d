//! An emitter: a signal and the value to send on it.

use std::{
    any::Any,
    cell::{Cell, RefCell},
    fmt,
    panic::Location,
    rc::{Rc, Weak},
};

use callback_core::{Context, NoContext};

use super::{
    asset::AnySignal,
    handle::{Asset, Handle},
    library::Core,
    observe::Sender,
    signal::LiveSignal,
};
use crate::{EmitterDef, Payload, SignalAsset};

pub(crate) struct Emitter<C: Context + ?Sized> {
    pub name: Rc<str>,
    pub signal: RefCell<Rc<LiveSignal<C>>>,
    /// `None` while the files lack it.
    pub value: RefCell<Option<Rc<dyn Any>>>,
    /// Whether it sends the remembered value plus its own.
    adds: Cell<bool>,
    library: Weak<Core<C>>,
    /// If it was made in code: its key in the registry, and its hold on its signal.
    coded: Option<(u64, AnySignal<C>)>,
    handles: Cell<usize>,
}

impl<C: Context + ?Sized> Emitter<C> {
    pub fn new(name: Rc<str>, signal: &Rc<LiveSignal<C>>, key: Option<u64>) -> Rc<Self> {
        Rc::new(Self {
            name,
            signal: signal.clone().into(),
            value: None.into(),
            adds: false.into(),
            library: signal.library.clone(),
            coded: key.map(|key| (key, AnySignal::of(signal.clone()))),
            handles: 0.into(),
        })
    }

    /// `def` must have passed the check.
    pub fn define(&self, def: &EmitterDef, signal: Rc<LiveSignal<C>>) {
        self.value.replace(match def.add.as_ref().or(def.value.as_ref()) {
            Some(literal) => (signal.payload.value_type.decode)(literal).ok(),
            None => Some(Rc::new(())),
        });
        self.adds.set(def.add.is_some());
        self.signal.replace(signal);
    }

    pub fn dispatch(&self, sender: Sender<'_>, context: &mut C::Of<'_>) {
        let is_running = self.library.upgrade().is_some_and(|library| library.is_running());
        let Some(value) = self.value.borrow().clone().filter(|_| is_running) else { return };
        let (signal, emitter) = (self.signal.borrow().clone(), Some(&self.name));
        if self.adds.get() {
            signal.add(&*value, Sender { emitter, ..sender }, context);
        } else {
            signal.send(&*value, Sender { emitter, ..sender }, context);
        }
    }
}

impl<C: Context + ?Sized> Asset for Emitter<C> {
    fn handles(&self) -> &Cell<usize> {
        &self.handles
    }

    fn release(&self) {
        if let (Some((key, _)), Some(library)) = (&self.coded, self.library.upgrade()) {
            library.emitters.borrow_mut().coded.remove(key);
            library.touch();
        }
    }
}

/// Dispatches one signal with a set value, so that its caller need know neither.
///
/// A handle to one from the files follows reloads. It does nothing outside play mode, while the
/// library is suspended, or while the files lack it.
pub struct SignalEmitter<C: Context + ?Sized + 'static = ()>(pub(crate) Handle<Emitter<C>>);

impl<C: Context + ?Sized> SignalEmitter<C> {
    /// Dispatches the signal.
    #[inline]
    #[track_caller]
    pub fn dispatch(&self)
    where
        (): NoContext<C>,
    {
        self.dispatch_with(&mut <()>::nothing());
    }

    /// An emitter of `value`. `name` is only a label, and need not be unique.
    pub fn new<T: Payload>(name: &str, signal: &SignalAsset<T, C>, value: T) -> Self {
        let signal = &signal.as_ref().0;
        let library = signal.library.upgrade();
        let key = library.as_ref().map_or(0, |library| library.next_number());
        let emitter = Emitter::new(name.into(), signal, Some(key));
        emitter.value.replace(Some(Rc::new(value)));
        if let Some(library) = library {
            library.emitters.borrow_mut().coded.insert(key, emitter.clone());
            library.touch();
        }
        Self::of(emitter)
    }

    pub(super) fn of(emitter: Rc<Emitter<C>>) -> Self {
        Self(Handle::new(emitter))
    }

    /// Dispatches the signal, lending `context` to its handlers.
    #[inline]
    #[track_caller]
    pub fn dispatch_with(&self, context: &mut C::Of<'_>) {
        self.dispatch_from(Location::caller(), context);
    }

    /// [`dispatch_with`](Self::dispatch_with) for an engine's command, which the log should put down
    /// to the `caller` that queued it.
    #[inline]
    pub fn dispatch_from(&self, caller: &'static Location<'static>, context: &mut C::Of<'_>) {
        self.0.dispatch(Sender::at(caller), context);
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Whether it comes from the files rather than from code.
    pub fn is_authored(&self) -> bool {
        self.0.coded.is_none()
    }

    /// The signal that it dispatches.
    pub fn signal(&self) -> AnySignal<C> {
        AnySignal::of(self.0.signal.borrow().clone())
    }
}

impl<C: Context + ?Sized> Clone for SignalEmitter<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: Context + ?Sized> fmt::Debug for SignalEmitter<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignalEmitter")
            .field("name", &self.name())
            .field("signal", &self.signal().name())
            .finish()
    }
}
