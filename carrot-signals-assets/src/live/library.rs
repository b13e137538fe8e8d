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
    chance::Chance,
    delays::Delays,
    emitter::{Emitter, SignalEmitter},
    group::Group,
    guard::Guards,
    listener::Listener,
    observe::Log,
    registry::Registry,
    signal::LiveSignal,
    stored::{PayloadType, PayloadTypes, built_in_payloads},
};
use crate::{
    Documents, Error, Kind, Origin, Payload, SignalAsset, SignalListener, Uses, payload::ValueType,
    suggestion::Names,
};

/// Named signals, and the listeners and emitters that files wire to them.
///
/// `C` is the context that a dispatch lends to actions. A clone is another handle to the same library.
/// Dropping the last one clears every signal's handlers.
pub struct SignalLibrary<C: Context + ?Sized + 'static = ()>(pub(crate) Rc<Core<C>>);

pub(crate) type Signals<C> = HashMap<Rc<str>, Rc<LiveSignal<C>>>;

/// The present name for each one that an asset has had.
pub(crate) type Renames = HashMap<(Kind, Rc<str>), Rc<str>>;

pub(crate) struct Core<C: Context + ?Sized> {
    pub payloads: RefCell<PayloadTypes<C>>,
    pub actions: RefCell<HashMap<Rc<str>, Weak<Action<C>>>>,
    pub signals: RefCell<Signals<C>>,
    /// Made by the first lookup of a signal that fails.
    pub signal_names: RefCell<OnceCell<Names>>,
    pub renames: RefCell<Renames>,
    pub listeners: RefCell<Registry<Listener<C>>>,
    pub emitters: RefCell<Registry<Emitter<C>>>,
    pub groups: RefCell<HashMap<Rc<str>, Rc<Group<C>>>>,
    pub guards: Rc<Guards>,
    pub delays: Delays<C>,
    pub chance: Chance,
    pub log: Rc<Log>,

    pub is_playing: Cell<bool>,
    pub is_suspended_by_game: Cell<bool>,
    /// The number of the tool that has suspended it.
    pub suspended_by_tool: Cell<Option<u64>>,

    pub documents: RefCell<Documents>,
    pub is_current: Cell<bool>,
    pub uses: RefCell<Uses>,
    pub first_offer: OnceCell<Offer>,
    /// What the game says its actions do.
    pub descriptions: RefCell<BTreeMap<String, String>>,
    revision: Cell<u64>,
    last_number: Cell<u64>,
}

impl SignalLibrary {
    /// An empty library in play mode. For one with a context, use `default()`.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<C: Context + ?Sized> SignalLibrary<C> {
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
        self.0.note_signal(|uses| &mut uses.signals, asset.as_ref());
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
        self.0.note_signal(|uses| &mut uses.reserved, asset.as_ref());
        Ok(asset)
    }

    /// Makes a signal in code. Files can use it without declaring it, and it outlasts every reload.
    /// [`unload`](Self::unload) forgets it if no handle is left.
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
        let signal = self.0.add_signal(name, payload, origin);
        signal.description.replace(description.into());
        AnySignal::of(signal).typed()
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
        self.0.signals_where(|_| true).into_iter().map(AnySignal::of).collect()
    }

    /// The listeners of the files in their order there, then those made in code.
    pub fn listeners(&self) -> Vec<SignalListener<C>> {
        self.0.listeners.borrow().all().cloned().map(SignalListener::of).collect()
    }

    /// The emitters of the files in their order there, then those made in code.
    pub fn emitters(&self) -> Vec<SignalEmitter<C>> {
        self.0.emitters.borrow().all().cloned().map(SignalEmitter::of).collect()
    }

    /// Changes with each load, and when an asset, action or payload type comes or goes or the
    /// catalogue changes, so that a tool knows when to look again.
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

    #[inline]
    pub fn last_number(&self) -> u64 {
        self.last_number.get()
    }

    pub fn add_signal(
        self: &Rc<Self>,
        name: &str,
        payload: Rc<PayloadType<C>>,
        origin: Origin,
    ) -> Rc<LiveSignal<C>> {
        let signal = LiveSignal::new(self, name.into(), payload);
        signal.origin.set(origin);
        self.signal_names.take();
        self.signals.borrow_mut().insert(signal.name.clone(), signal.clone());
        self.touch();
        signal
    }

    /// Sorted, so that whatever is done to them is done in the same order on every run.
    pub fn signals_where(&self, wanted: impl Fn(&LiveSignal<C>) -> bool) -> Vec<Rc<LiveSignal<C>>> {
        let mut signals =
            Vec::from_iter(self.signals.borrow().values().filter(|it| wanted(it)).cloned());
        signals.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        signals
    }

    /// One that the check has found.
    pub fn declared_signal(&self, name: &str) -> Rc<LiveSignal<C>> {
        self.signals.borrow()[name].clone()
    }

    /// The name of the asset that has `name`, or else has had it.
    pub fn present_name(&self, kind: Kind, name: &Rc<str>) -> Rc<str> {
        self.renames.borrow().get(&(kind, name.clone())).unwrap_or(name).clone()
    }

    pub fn signal_once_named(&self, name: &Rc<str>) -> Option<Rc<LiveSignal<C>>> {
        self.signals.borrow().get(&self.present_name(Kind::Signal, name)).cloned()
    }

    pub fn find_signal(&self, name: &str) -> Result<Rc<LiveSignal<C>>, Error> {
        let signals = self.signals.borrow();
        let names = || Names::new(signals.keys().map(|name| &**name));
        let not_found =
            || self.signal_names.borrow().get_or_init(names).not_found(Kind::Signal, name);
        signals.get(name).cloned().ok_or_else(not_found)
    }

    /// Finds it, and notes that the game needs it.
    pub fn use_listener(&self, name: &str) -> Result<Rc<Listener<C>>, Error> {
        let listener = self.listeners.borrow().find(Kind::Listener, name)?;
        self.note(|uses| &mut uses.listeners, name);
        Ok(listener)
    }

    /// Finds it, and notes that the game needs it.
    pub fn use_emitter(&self, name: &str) -> Result<Rc<Emitter<C>>, Error> {
        let emitter = self.emitters.borrow().find(Kind::Emitter, name)?;
        self.note(|uses| &mut uses.emitters, name);
        Ok(emitter)
    }

    /// Puts `name` in a list of the catalogue. It allocates only the first time, since a game may
    /// look a name up in every frame.
    pub fn note(&self, list: fn(&mut Uses) -> &mut BTreeSet<String>, name: &str) {
        let uses = &mut *self.uses.borrow_mut();
        if !list(uses).contains(name) {
            list(uses).insert(name.into());
            self.touch();
        }
    }

    fn note_signal(
        &self,
        list: fn(&mut Uses) -> &mut BTreeMap<String, String>,
        signal: &AnySignal<C>,
    ) {
        let uses = &mut *self.uses.borrow_mut();
        if list(uses).get(signal.name()).is_none_or(|payload| payload != signal.payload()) {
            list(uses).insert(signal.name().into(), signal.payload().into());
            self.touch();
        }
    }
}

impl<C: Context + ?Sized> Drop for Core<C> {
    /// A signal and its listeners hold each other, as a signal and its handlers may.
    fn drop(&mut self) {
        self.listeners.get_mut().all().for_each(|listener| listener.switch_off());
        self.signals.get_mut().values().for_each(|signal| drop(signal.listeners.take()));
        self.signals_where(|signal| signal.is_looked_up.get()).iter().for_each(LiveSignal::clear);
    }
}

impl<C: Context + ?Sized> Default for SignalLibrary<C> {
    fn default() -> Self {
        Self(Rc::new(Core {
            payloads: built_in_payloads().into(),
            actions: RefCell::default(),
            signals: RefCell::default(),
            signal_names: RefCell::default(),
            renames: RefCell::default(),
            listeners: RefCell::default(),
            emitters: RefCell::default(),
            groups: RefCell::default(),
            guards: Rc::default(),
            delays: Delays::default(),
            chance: Chance::default(),
            log: Rc::default(),
            is_playing: true.into(),
            is_suspended_by_game: false.into(),
            suspended_by_tool: None.into(),
            documents: RefCell::default(),
            is_current: true.into(),
            uses: RefCell::default(),
            first_offer: OnceCell::new(),
            descriptions: RefCell::default(),
            revision: 0.into(),
            last_number: 0.into(),
        }))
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
