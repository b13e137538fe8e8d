//! The library, and looking things up in it.

use std::{
    cell::{Cell, OnceCell, RefCell},
    collections::{BTreeMap, BTreeSet},
    fmt,
    rc::{Rc, Weak},
};

use callback_core::Context;
use foldhash::HashMap;

use super::{
    action::Action,
    asset::AnySignal,
    catalogue::Offer,
    clock::Clock,
    emitter::{Emitter, SignalEmitter},
    group::Group,
    guard::Guards,
    listener::Listener,
    memory::Memory,
    registry::Registry,
    slot::Slot,
    stored::{PayloadTypes, built_in_payloads},
    tracer::Tracer,
};
use crate::{
    Catalogue, Documents, Error, Kind, Origin, Payload, SignalAsset, SignalListener, Uses,
    payload::ValueType, suggestion::Names,
};

/// Named signals, and the listeners and emitters that files wire to them.
///
/// `C` is the context that a dispatch lends to actions. A clone is another handle to the same library.
/// Dropping the last one clears every signal's handlers.
pub struct SignalLibrary<C: Context + ?Sized + 'static = ()>(pub(super) Rc<Core<C>>);

pub(super) type Slots<C> = HashMap<Rc<str>, Rc<Slot<C>>>;

pub(super) struct Core<C: Context + ?Sized> {
    pub payloads: RefCell<PayloadTypes<C>>,
    pub actions: RefCell<HashMap<Rc<str>, Weak<Action<C>>>>,
    pub signals: RefCell<Slots<C>>,
    /// Made by the first lookup of a signal that fails.
    pub signal_names: RefCell<OnceCell<Names>>,
    /// The values of signals that the files lack for now, or have left without an `initial`.
    pub absent_memories: RefCell<HashMap<Rc<str>, Rc<Memory<C>>>>,
    pub listeners: RefCell<Registry<Listener<C>>>,
    pub emitters: RefCell<Registry<Emitter<C>>>,
    pub groups: RefCell<HashMap<Rc<str>, Rc<Group<C>>>>,
    pub guards: Rc<Guards>,
    pub clock: Clock<C>,
    pub tracer: Rc<Tracer>,

    pub is_playing: Cell<bool>,
    pub is_suspended: Cell<bool>,
    /// Playing and not suspended. Emitters share it.
    pub is_running: Rc<Cell<bool>>,
    /// The turn in which the files' listeners were connected, or 0.
    pub turn: Cell<u64>,

    pub documents: RefCell<Documents>,
    pub is_current: Cell<bool>,
    /// The last files that had no errors.
    pub wired: RefCell<Documents>,
    pub uses: RefCell<Uses>,
    pub first_offer: OnceCell<Offer>,
    /// What the game says its actions do.
    pub descriptions: RefCell<BTreeMap<String, String>>,
    pub dry_run: Option<DryRun>,
    revision: Cell<u64>,
    last_number: Cell<u64>,
}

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

impl<C: Context + ?Sized> SignalLibrary<C> {
    fn build(dry_run: Option<DryRun>) -> Self {
        Self(Rc::new(Core {
            payloads: built_in_payloads().into(),
            actions: RefCell::default(),
            signals: RefCell::default(),
            listeners: RefCell::default(),
            emitters: RefCell::default(),
            signal_names: RefCell::default(),
            absent_memories: RefCell::default(),
            guards: Rc::default(),
            clock: Clock::default(),
            groups: RefCell::default(),
            uses: RefCell::default(),
            first_offer: OnceCell::new(),
            descriptions: RefCell::default(),
            is_suspended: Cell::new(false),
            is_running: Rc::new(Cell::new(true)),
            turn: Cell::new(0),
            is_playing: Cell::new(true),
            tracer: Rc::default(),
            documents: RefCell::default(),
            is_current: Cell::new(true),
            wired: RefCell::default(),
            dry_run,
            revision: Cell::new(0),
            last_number: Cell::new(0),
        }))
    }

    /// The signal of this name. Keep the handle, which spares each dispatch the lookup.
    ///
    /// From now on no load can take the signal away or change its payload, and the
    /// [catalogue](Self::catalogue) says that the game needs it.
    ///
    /// ```
    /// let library = carrot_signals_assets::SignalLibrary::new();
    /// let file = r#"(signals: [(name: "damage", payload: "int")])"#;
    /// library.load_strs([("combat.signals.ron", file)]).unwrap();
    /// let damage = library.signal::<i32>("damage").unwrap();
    /// let _bar = damage.add(|amount| println!("-{amount}"));
    /// damage.dispatch(&5);
    /// ```
    ///
    /// # Errors
    /// If there is none, or its payload is not a `T`.
    pub fn signal<T: Payload>(&self, name: &str) -> Result<SignalAsset<T, C>, Error> {
        let asset = AnySignal::of(self.0.find_signal(name)?).typed()?;
        note_signal(&mut self.0.uses.borrow_mut().signals, asset.as_ref());
        Ok(asset)
    }

    /// [`signal`](Self::signal), also if the files have yet to load, or failed to.
    ///
    /// Until a file declares it, it is [`Origin::Missing`] and each load warns of it.
    ///
    /// # Errors
    /// If `T` is not a registered payload, or not this signal's.
    pub fn reserve_signal<T: Payload>(&self, name: &str) -> Result<SignalAsset<T, C>, Error> {
        let found = self.any_signal(name);
        let asset =
            found.map_or_else(|| self.add_signal(name, "", Origin::Missing), |it| it.typed())?;
        note_signal(&mut self.0.uses.borrow_mut().reserved, asset.as_ref());
        Ok(asset)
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
        let slot = Slot::new(&self.0, name.into(), payload);
        slot.description.replace(description.into());
        slot.origin.set(origin);
        self.0.signal_names.take();
        self.0.signals.borrow_mut().insert(slot.name.clone(), slot.clone());
        self.0.touch();
        AnySignal::of(slot).typed()
    }

    /// The signal of this name, whatever its payload. It is for tools, and leaves the catalogue alone.
    pub fn any_signal(&self, name: &str) -> Option<AnySignal<C>> {
        self.0.signals.borrow().get(name).cloned().map(AnySignal::of)
    }

    /// The listener that the files give this name.
    ///
    /// ```
    /// let library = carrot_signals_assets::SignalLibrary::new();
    /// let file = r#"(signals: [(name: "hit")], listeners: [(name: "hint", signal: "hit")])"#;
    /// library.load_strs([("hints.signals.ron", file)]).unwrap();
    /// library.listener("hint").unwrap().set_enabled(false);
    /// ```
    ///
    /// # Errors
    /// If there is none.
    pub fn listener(&self, name: &str) -> Result<SignalListener<C>, Error> {
        self.0.use_listener(name).map(SignalListener::of)
    }

    /// [`listener`](Self::listener) for tools, which leaves the catalogue alone.
    pub fn any_listener(&self, name: &str) -> Option<SignalListener<C>> {
        self.0.listeners.borrow().get(name).map(SignalListener::of)
    }

    /// The emitter that the files give this name.
    ///
    /// ```
    /// let library = carrot_signals_assets::SignalLibrary::new();
    /// let file = r#"(signals: [(name: "quit")], emitters: [(name: "button", signal: "quit")])"#;
    /// library.load_strs([("menu.signals.ron", file)]).unwrap();
    /// library.emitter("button").unwrap().dispatch();
    /// ```
    ///
    /// # Errors
    /// If there is none.
    pub fn emitter(&self, name: &str) -> Result<SignalEmitter<C>, Error> {
        self.0.use_emitter(name).map(SignalEmitter::of)
    }

    /// [`emitter`](Self::emitter) for tools, which leaves the catalogue alone.
    pub fn any_emitter(&self, name: &str) -> Option<SignalEmitter<C>> {
        self.0.emitters.borrow().get(name).map(SignalEmitter::of)
    }

    /// Every signal, sorted by name.
    pub fn signals(&self) -> Vec<AnySignal<C>> {
        self.0.slots(|_| true).into_iter().map(AnySignal::of).collect()
    }

    /// The listeners of the files in their order there, then those made in code.
    pub fn listeners(&self) -> Vec<SignalListener<C>> {
        self.0.listeners.borrow().all().cloned().map(SignalListener::of).collect()
    }

    /// The emitters of the files in their order there, then those made in code.
    pub fn emitters(&self) -> Vec<SignalEmitter<C>> {
        self.0.emitters.borrow().all().cloned().map(SignalEmitter::of).collect()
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

impl<C: Context + ?Sized> Core<C> {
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

    pub fn find_signal(&self, name: &str) -> Result<Rc<Slot<C>>, Error> {
        let signals = self.signals.borrow();
        let names = || Names::new(signals.keys().map(|name| &**name));
        let not_found =
            || self.signal_names.borrow().get_or_init(names).not_found(Kind::Signal, name);
        signals.get(name).cloned().ok_or_else(not_found)
    }

    /// Finds it, and notes that the game needs it.
    pub fn use_listener(&self, name: &str) -> Result<Rc<Listener<C>>, Error> {
        let listener = self.listeners.borrow().find(Kind::Listener, name)?;
        note(&mut self.uses.borrow_mut().listeners, name);
        Ok(listener)
    }

    /// Finds it, and notes that the game needs it.
    pub fn use_emitter(&self, name: &str) -> Result<Rc<Emitter<C>>, Error> {
        let emitter = self.emitters.borrow().find(Kind::Emitter, name)?;
        note(&mut self.uses.borrow_mut().emitters, name);
        Ok(emitter)
    }
}

/// Allocates only the first time, since a game may look a name up in every frame.
fn note(names: &mut BTreeSet<String>, name: &str) {
    if !names.contains(name) {
        names.insert(name.into());
    }
}

fn note_signal<C: Context + ?Sized>(
    payloads: &mut BTreeMap<String, String>,
    signal: &AnySignal<C>,
) {
    if payloads.get(signal.name()).is_none_or(|payload| payload != signal.payload()) {
        payloads.insert(signal.name().into(), signal.payload().into());
    }
}

impl<C: Context + ?Sized> Drop for Core<C> {
    fn drop(&mut self) {
        self.is_running.set(false);
        self.listeners.get_mut().all().for_each(|listener| listener.retire());
        self.signals.get_mut().values().for_each(|slot| slot.batches.clear());
        // A signal that only its own handlers hold would otherwise never be freed.
        self.slots(|slot| slot.signal.handler_count() > 0).iter().for_each(|slot| slot.clear());
    }
}

impl<C: Context + ?Sized> Default for SignalLibrary<C> {
    fn default() -> Self {
        Self::build(None)
    }
}

impl<C: Context + ?Sized> Clone for SignalLibrary<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: Context + ?Sized> fmt::Debug for SignalLibrary<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignalLibrary")
            .field("signals", &self.0.signals.borrow().len())
            .field("is_playing", &self.is_playing())
            .finish_non_exhaustive()
    }
}

/// A handle that does not keep its [`SignalLibrary`] alive.
pub struct WeakLibrary<C: Context + ?Sized + 'static = ()>(Weak<Core<C>>);

impl<C: Context + ?Sized> WeakLibrary<C> {
    /// The library, unless its last strong handle is gone.
    pub fn upgrade(&self) -> Option<SignalLibrary<C>> {
        self.0.upgrade().map(SignalLibrary)
    }
}

impl<C: Context + ?Sized> Clone for WeakLibrary<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: Context + ?Sized> fmt::Debug for WeakLibrary<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("WeakLibrary")
    }
}
