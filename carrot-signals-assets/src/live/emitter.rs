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
    slot::{Sender, Slot},
    tracer::Tracer,
};
use crate::{EmitterDef, Payload, SignalAsset};

pub(super) struct Emitter<C: Context + ?Sized> {
    pub name: Rc<str>,
    pub signal: RefCell<Rc<Slot<C>>>,
    /// `None` once it has left the files.
    pub sender: RefCell<Option<Sender<C>>>,
    library: Weak<Core<C>>,
    is_running: Rc<Cell<bool>>,
    tracer: Rc<Tracer>,
    /// If it was made in code: its key in the registry, and its hold on its signal.
    coded: Option<(u64, AnySignal<C>)>,
    handles: Cell<usize>,
}

impl<C: Context + ?Sized> Emitter<C> {
    pub fn new(name: Rc<str>, signal: &Rc<Slot<C>>, key: Option<u64>) -> Rc<Self> {
        let shared = signal.library.upgrade().map(|it| (it.is_running.clone(), it.tracer.clone()));
        let (is_running, tracer) = shared.unwrap_or_default();
        Rc::new(Self {
            name,
            signal: signal.clone().into(),
            sender: None.into(),
            library: signal.library.clone(),
            is_running,
            tracer,
            coded: key.map(|key| (key, AnySignal::of(signal.clone()))),
            handles: 0.into(),
        })
    }

    /// `def` must have passed the check.
    pub fn define(&self, def: &EmitterDef, slot: &Rc<Slot<C>>) {
        let sender = match (&def.add, &def.value) {
            (Some(step), _) if slot.payload.value_type.is::<i32>() => step
                .parse()
                .ok()
                .and_then(|step| adder(slot, move |it: i32| it.saturating_add(step))),
            (Some(step), _) => step.parse().ok().and_then(|step: f32| {
                adder(slot, move |it: f32| (it + step).clamp(f32::MIN, f32::MAX))
            }),
            (None, Some(value)) => {
                (slot.payload.value_type.decode)(value).ok().and_then(|it| slot.signal.sender(it))
            }
            (None, None) => slot.signal.sender(Rc::new(())),
        };
        self.signal.replace(slot.clone());
        self.sender.replace(sender);
    }

    #[inline]
    pub fn dispatch(&self, location: Option<&'static Location<'static>>, context: &mut C::Of<'_>) {
        let Some(send) = self.sender.borrow().clone().filter(|_| self.is_running.get()) else {
            return;
        };
        self.tracer.sent_by(Some(&self.name), location);
        send(context);
    }
}

/// Sends what `add` makes of the value that the signal remembers.
fn adder<T: Payload + Copy, C: Context + ?Sized>(
    slot: &Rc<Slot<C>>,
    add: impl Fn(T) -> T + 'static,
) -> Option<Sender<C>> {
    let (slot, memory) = (slot.clone(), slot.memory()?);
    Some(Rc::new(move |context| {
        let value = (&**memory.value() as &dyn Any).downcast_ref().copied();
        value.into_iter().for_each(|value| slot.signal.dispatch(&add(value), context));
    }))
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
pub struct SignalEmitter<C: Context + ?Sized + 'static = ()>(Handle<Emitter<C>>);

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
        let slot = &signal.as_ref().0;
        let library = slot.library.upgrade();
        let key = library.as_ref().map_or(0, |library| library.next_number());
        let emitter = Emitter::new(name.into(), slot, Some(key));
        emitter.sender.replace(slot.signal.sender(Rc::new(value)));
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
        self.0.dispatch(Some(Location::caller()), context);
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
