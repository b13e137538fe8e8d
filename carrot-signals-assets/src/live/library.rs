//! The library, and looking things up in it.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    fmt,
    rc::{Rc, Weak},
};

use foldhash::HashMap;

use super::{
    action::Action,
    asset::AnySignal,
    emitter::{Emitter, SignalEmitter},
    listener::{Listener, SignalListener},
    registry::Registry,
    slot::{PayloadType, PayloadTypes, Slot},
    trace::Tracer,
};
use crate::{
    Catalogue, Documents, Error, Kind, Origin, Payload, SignalAsset,
    payload::{PayloadSink, ValueType},
    suggestion::Names,
};

/// Named signals, and the listeners and emitters that files wire to them.
///
/// `C` is the context that a dispatch lends to actions. A clone is another handle to the same library.
/// Dropping the last one clears every signal's handlers. Dispatches may nest 128 deep across all its
/// signals together, and panic past that.
pub struct SignalLibrary<C: 'static = ()>(pub(super) Rc<Core<C>>);

pub(super) struct Core<C: 'static> {
    pub payloads: RefCell<PayloadTypes<C>>,
    pub actions: RefCell<HashMap<Rc<str>, Rc<Action<C>>>>,
    pub signals: RefCell<HashMap<Rc<str>, Rc<Slot<C>>>>,
    pub listeners: RefCell<Registry<Listener<C>>>,
    pub emitters: RefCell<Registry<Emitter<C>>>,
    /// The listeners whose handles have been turned into guards.
    pub guarded: RefCell<BTreeMap<u64, SignalListener<C>>>,
    /// How many guards keep each group on.
    pub groups: RefCell<HashMap<Rc<str>, usize>>,
    /// Each group's listeners, in the files' order.
    pub members: RefCell<HashMap<Rc<str>, Members<C>>>,
    pub is_playing: Cell<bool>,
    pub tracer: Rc<Tracer>,
    pub documents: RefCell<Documents>,
    pub is_current: Cell<bool>,
    pub dry_run: Option<DryRun>,
    revision: Cell<u64>,
    last_number: Cell<u64>,
}

/// Weak, because a strong handle beyond the registry's counts as the game's.
type Members<C> = Vec<Weak<Listener<C>>>;

pub(super) struct DryRun {
    pub catalogue: Option<Catalogue>,
}

impl SignalLibrary {
    /// An empty library in play mode. For one with a context, use `default()`.
    pub fn new() -> Self {
        Self::default()
    }

    /// A library that runs wiring without the game, for tools.
    ///
    /// It checks files as [`Documents::check`] does with `catalogue`, and carries the game's own
    /// payloads as text. An [observer](Self::observe) sees the actions that would be called.
    pub fn dry_run(catalogue: Option<Catalogue>) -> Self {
        Self::build(Some(DryRun { catalogue }))
    }
}

impl<C> SignalLibrary<C> {
    fn build(dry_run: Option<DryRun>) -> Self {
        let mut payloads = PayloadTypes::default();
        payloads.add_built_ins();
        Self(Rc::new(Core {
            payloads: payloads.into(),
            actions: RefCell::default(),
            signals: RefCell::default(),
            listeners: RefCell::default(),
            emitters: RefCell::default(),
            guarded: RefCell::default(),
            groups: RefCell::default(),
            members: RefCell::default(),
            is_playing: Cell::new(true),
            tracer: Rc::default(),
            documents: RefCell::default(),
            is_current: Cell::new(true),
            dry_run,
            revision: Cell::new(0),
            last_number: Cell::new(0),
        }))
    }

    /// The signal of this name. Keep the handle, which spares each dispatch the lookup.
    ///
    /// # Errors
    /// If there is none, or its payload is not a `T`.
    pub fn signal<T: Payload>(&self, name: &str) -> Result<SignalAsset<T, C>, Error> {
        let signals = self.0.signals.borrow();
        let not_found = || Names::new(signals.keys().map(|it| &**it)).not_found(Kind::Signal, name);
        self.any_signal(name).ok_or_else(not_found)?.typed()
    }

    /// [`signal`](Self::signal), also if the files have yet to load, or failed to.
    ///
    /// Until a file declares it, it is [`Origin::Missing`] and each load warns of it.
    ///
    /// # Errors
    /// If `T` is not a registered payload, or not this signal's.
    pub fn reserve_signal<T: Payload>(&self, name: &str) -> Result<SignalAsset<T, C>, Error> {
        self.any_signal(name)
            .map_or_else(|| self.add_signal(name, "", Origin::Missing), |it| it.typed())
    }

    /// Makes a signal in code. Files can use it without declaring it, and it outlasts every reload.
    ///
    /// # Errors
    /// If the name is taken, or `T` is not a registered payload.
    pub fn create_signal<T: Payload>(
        &self,
        name: &str,
        description: &str,
    ) -> Result<SignalAsset<T, C>, Error> {
        match self.any_signal(name) {
            Some(_) => Err(Error::NameTaken(Kind::Signal, name.into())),
            None => self.add_signal(name, description, Origin::Code),
        }
    }

    fn add_signal<T: Payload>(
        &self,
        name: &str,
        description: &str,
        origin: Origin,
    ) -> Result<SignalAsset<T, C>, Error> {
        let payload = self.0.payload_of(ValueType::of::<T>())?;
        let slot = self.0.new_slot(name.into(), payload, description.into(), origin);
        self.0.signals.borrow_mut().insert(slot.name.clone(), slot.clone());
        self.0.touch();
        AnySignal(slot).typed()
    }

    /// The signal of this name, whatever its payload.
    pub fn any_signal(&self, name: &str) -> Option<AnySignal<C>> {
        self.0.signals.borrow().get(name).cloned().map(AnySignal)
    }

    /// The listener that the files give this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn listener(&self, name: &str) -> Result<SignalListener<C>, Error> {
        self.0.listeners.borrow().find(Kind::Listener, name).map(SignalListener)
    }

    /// The emitter that the files give this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn emitter(&self, name: &str) -> Result<SignalEmitter<C>, Error> {
        self.0.emitters.borrow().find(Kind::Emitter, name).map(SignalEmitter)
    }

    /// Every signal, sorted by name.
    pub fn signals(&self) -> Vec<AnySignal<C>> {
        self.0.slots(|_| true).into_iter().map(AnySignal).collect()
    }

    /// The listeners of the files in their order there, then those made in code.
    pub fn listeners(&self) -> Vec<SignalListener<C>> {
        self.0.listeners.borrow().all().into_iter().map(SignalListener).collect()
    }

    /// The emitters of the files in their order there, then those made in code.
    pub fn emitters(&self) -> Vec<SignalEmitter<C>> {
        self.0.emitters.borrow().all().into_iter().map(SignalEmitter).collect()
    }

    /// Changes with each load, and when an asset, action or payload type comes or goes or a listener
    /// moves, so that a tool knows when to look again.
    pub fn revision(&self) -> u64 {
        self.0.revision.get()
    }

    /// A handle that does not keep the library alive, for its own actions and handlers to hold.
    pub fn downgrade(&self) -> WeakLibrary<C> {
        WeakLibrary(Rc::downgrade(&self.0))
    }
}

impl<C> Core<C> {
    pub fn touch(&self) {
        self.revision.update(|revision| revision + 1);
    }

    /// Greater than any before it, and than 0.
    pub fn next_number(&self) -> u64 {
        self.last_number.update(|number| number + 1);
        self.last_number.get()
    }

    /// Sorted, so that the order in which handlers are dropped is the same on every run.
    pub fn slots(&self, is_wanted: impl Fn(&Slot<C>) -> bool) -> Vec<Rc<Slot<C>>> {
        let mut slots: Vec<_> =
            self.signals.borrow().values().filter(|it| is_wanted(it)).cloned().collect();
        slots.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        slots
    }

    pub fn clear_signals(&self) {
        self.slots(|slot| slot.signal.listener_count() > 0).iter().for_each(|slot| slot.clear());
    }

    pub fn payload_of(&self, value_type: ValueType) -> Result<Rc<PayloadType<C>>, Error> {
        let payloads = self.payloads.borrow();
        let found = payloads.values().find(|it| it.value_type.id == value_type.id);
        found.cloned().ok_or(Error::UnregisteredPayload(value_type.rust_name))
    }

    pub fn new_slot(
        self: &Rc<Self>,
        name: Rc<str>,
        payload: Rc<PayloadType<C>>,
        description: Rc<str>,
        origin: Origin,
    ) -> Rc<Slot<C>> {
        let blank = Slot {
            name,
            payload,
            description: description.into(),
            origin: origin.into(),
            library: Rc::downgrade(self),
            tap: RefCell::default(),
            in_order_until: Cell::new(0),
            signal: (),
        };
        let slot = (blank.payload.new_slot)(blank, &self.tracer.group);
        slot.update_tap(&self.tracer);
        slot
    }
}

impl<C> Drop for Core<C> {
    fn drop(&mut self) {
        let listeners = self.listeners.get_mut().all();
        listeners.iter().for_each(|listener| listener.disconnect());
        // A signal that only its own handlers hold would otherwise never be freed.
        self.clear_signals();
        self.actions.get_mut().values().for_each(|action| action.functions.clear());
    }
}

impl<C> Default for SignalLibrary<C> {
    fn default() -> Self {
        Self::build(None)
    }
}

impl<C> Clone for SignalLibrary<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C> fmt::Debug for SignalLibrary<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignalLibrary")
            .field("signals", &self.0.signals.borrow().len())
            .field("is_playing", &self.is_playing())
            .finish_non_exhaustive()
    }
}

/// A handle that does not keep its [`SignalLibrary`] alive.
pub struct WeakLibrary<C: 'static = ()>(Weak<Core<C>>);

impl<C> WeakLibrary<C> {
    /// The library, unless its last strong handle is gone.
    pub fn upgrade(&self) -> Option<SignalLibrary<C>> {
        self.0.upgrade().map(SignalLibrary)
    }
}

impl<C> Clone for WeakLibrary<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C> fmt::Debug for WeakLibrary<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("WeakLibrary")
    }
}
