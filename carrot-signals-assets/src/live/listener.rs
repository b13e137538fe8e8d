//! A listener's switches, and how it hears a dispatch.

use std::{
    any::Any,
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
    time::Duration,
};

use callback_core::Context;
use carrot_signals::Subscription;

use super::{
    definition::Definition,
    delays::ListenerTime,
    handle::{Asset, Handle},
    library::Core,
    memory::Memory,
    response::LiveResponse,
    signal::LiveSignal,
    silence::Silence,
};
use crate::Kind;

/// Later than any dispatch begins.
const NEVER: u64 = u64::MAX;

/// Where a listener comes from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    /// It has this position among the listeners of the files.
    Files(usize),
    /// The game holds it, and the files lack it.
    Missing,
    /// It has this key in the registry.
    Code(u64),
}

pub(crate) struct Listener<C: Context + ?Sized> {
    pub name: Rc<str>,
    pub library: Weak<Core<C>>,
    pub source: Cell<Source>,
    pub definition: RefCell<Rc<Definition<C>>>,
    /// The signal that the game has pointed it at.
    pub moved_to: RefCell<Option<Handle<LiveSignal<C>>>>,
    pub is_enabled: Cell<bool>,
    /// How many of its own guards are blocked.
    pub blocks: Cell<u32>,
    /// By those, or by its group's guards.
    pub is_blocked: Cell<bool>,
    /// It hears the dispatches that begin from this number of the library's on.
    on_since: Cell<u64>,
    /// The same, for its `once`.
    armed_since: Cell<u64>,
    time: RefCell<Rc<ListenerTime>>,
    /// Only one that is made in code has these.
    handler: RefCell<Subscription>,
    priority: Cell<i32>,
    handles: Cell<usize>,
}

/// A dispatch, as its listeners see it.
pub(super) struct Dispatch<'a, C: Context + ?Sized> {
    pub library: &'a Core<C>,
    pub signal: &'a LiveSignal<C>,
    pub value: &'a dyn Any,
    pub memory: Option<&'a Memory<C>>,
    /// The library's last number when it began.
    pub began: u64,
    /// Whether the log leaves out the listeners that are for another payload.
    pub hides_others: bool,
}

impl<C: Context + ?Sized> Dispatch<'_, C> {
    /// The signal's memory, if that has been sent another value since this dispatch began.
    #[inline]
    fn overtaken(&self) -> Option<&Memory<C>> {
        self.memory.filter(|memory| !memory.value().is_same(self.value))
    }
}

impl<C: Context + ?Sized> Listener<C> {
    /// It is off until it is [refreshed](Self::refresh).
    pub fn new(name: Rc<str>, source: Source, definition: Rc<Definition<C>>) -> Rc<Self> {
        Rc::new(Self {
            library: definition.signal.library.clone(),
            source: source.into(),
            is_enabled: definition.is_enabled.into(),
            definition: definition.into(),
            moved_to: None.into(),
            blocks: 0.into(),
            is_blocked: false.into(),
            on_since: NEVER.into(),
            armed_since: 0.into(),
            time: ListenerTime::new(name.clone()).into(),
            handler: RefCell::default(),
            priority: 0.into(),
            handles: 0.into(),
            name,
        })
    }

    #[inline]
    pub fn definition(&self) -> Rc<Definition<C>> {
        self.definition.borrow().clone()
    }

    pub fn signal(&self) -> Rc<LiveSignal<C>> {
        let moved_to = self.moved_to.borrow();
        moved_to.as_deref().unwrap_or(&self.definition.borrow().signal).clone()
    }

    pub fn time(&self) -> Rc<ListenerTime> {
        self.time.borrow().clone()
    }

    pub fn is_coded(&self) -> bool {
        matches!(self.source.get(), Source::Code(_))
    }

    pub fn is_on(&self) -> bool {
        self.on_since.get() != NEVER && (!self.is_coded() || self.handler.borrow().is_active())
    }

    pub fn is_spent(&self) -> bool {
        self.armed_since.get() == NEVER
    }

    pub fn set_enabled(self: &Rc<Self>, library: &Core<C>, is_enabled: bool) {
        self.is_enabled.set(is_enabled);
        if is_enabled && self.is_spent() {
            self.armed_since.set(library.next_number());
        }
        self.refresh(library);
    }

    /// Does nothing to one from the files, whose place those decide.
    pub fn set_priority(&self, priority: i32) {
        self.priority.set(priority);
        self.handler.borrow().set_priority(priority);
    }

    /// Gives it as much of this state as its definition allows for.
    pub fn set_limits(&self, library: &Core<C>, is_spent: bool, cooldown_left: Duration) {
        let definition = self.definition();
        self.armed_since.set(if is_spent && definition.is_once { NEVER } else { 0 });
        let cooldown = definition.cooldown.unwrap_or_default();
        self.time().cool_down(&library.delays, cooldown_left.min(cooldown));
    }

    /// Points it at `signal`, or back at its own. It stays off until it is refreshed.
    pub fn move_to(self: &Rc<Self>, signal: Option<&Rc<LiveSignal<C>>>) {
        let old = self.signal();
        let is_elsewhere = |it: &&Rc<_>| !Rc::ptr_eq(it, &self.definition.borrow().signal);
        let signal = signal.filter(|it| self.is_coded() || is_elsewhere(it));
        self.moved_to.replace(signal.cloned().map(Handle::new));
        let new = self.signal();
        if Rc::ptr_eq(&old, &new) {
            return;
        }
        self.switch_off();
        if let Source::Files(_) = self.source.get() {
            Rc::make_mut(&mut old.listeners.borrow_mut()).retain(|it| !Rc::ptr_eq(it, self));
            let mut listeners = new.listeners.borrow_mut();
            let position = listeners.partition_point(|it| it.source.get() < self.source.get());
            Rc::make_mut(&mut listeners).insert(position, self.clone());
        }
    }

    /// Switches it on or off, as its own switch, its group and the library stand.
    pub fn refresh(self: &Rc<Self>, library: &Core<C>) {
        self.refresh_time(library);
        let is_wanted = self.is_enabled.get()
            && self.source.get() != Source::Missing
            && self.definition.borrow().is_group_on()
            && library.is_playing.get();
        if !is_wanted {
            self.switch_off();
        } else if !self.is_on() {
            self.on_since.set(library.next_number());
            if self.is_coded() {
                let plain = &self.signal().plain;
                let handler = plain.add_listener(Rc::downgrade(self), self.on_since.get());
                drop(self.handler.replace(handler.with_priority(self.priority.get())));
            }
        }
    }

    /// Its time stands still while it is blocked or its group is off.
    pub fn refresh_time(&self, library: &Core<C>) {
        let definition = self.definition();
        let by_group = definition.group.as_ref().is_some_and(|group| group.blocks.get() > 0);
        self.is_blocked.set(by_group || self.blocks.get() > 0);
        let is_stopped = self.is_blocked.get() || !definition.is_group_on();
        self.time().set_stopped(&library.delays, is_stopped);
    }

    pub fn switch_off(&self) {
        self.on_since.set(NEVER);
        drop(self.handler.take());
    }

    /// Puts one from the files back as they have it. It misses the rest of any dispatch under way.
    pub fn reset(self: &Rc<Self>, library: &Core<C>) {
        self.switch_off();
        self.move_to(None);
        self.is_enabled.set(self.definition.borrow().is_enabled);
        self.set_limits(library, false, Duration::ZERO);
        library.delays.cancel(&self.time());
        self.refresh(library);
    }

    /// What the game has overridden stays, unless the designer has changed that very field.
    pub fn redefine(&self, library: &Core<C>, new: Rc<Definition<C>>) {
        let (heard, old) = (self.signal(), self.definition.replace(new.clone()));
        if old.is_enabled != new.is_enabled {
            self.is_enabled.set(new.is_enabled);
        }
        let is_repointed = library.present_name(Kind::Signal, &old.signal.name) != new.signal.name;
        let moved_to = self.moved_to.take().and_then(|it| library.signal_once_named(&it.name));
        let moved_to = moved_to.filter(|it| !is_repointed && new.accepts(library, &it.payload));
        self.moved_to.replace(moved_to.map(Handle::new));
        if !Rc::ptr_eq(&heard, &self.signal()) {
            self.switch_off();
        }
        self.set_limits(library, self.is_spent(), self.time().cooldown_left(&library.delays));
    }

    /// Goes on from the state of `old`, which it has been renamed from.
    pub fn take_over(&self, old: &Self) {
        self.definition.replace(old.definition());
        self.moved_to.swap(&old.moved_to);
        self.is_enabled.set(old.is_enabled.get());
        self.armed_since.set(old.armed_since.get());
        self.time.swap(&old.time);
        self.time().listener.swap(&old.time().listener);
    }

    /// The handler of one that is made in code. A signal still calls a removed handler in the
    /// dispatches under way, which `since` tells from the present one.
    pub(super) fn hear_alone(&self, since: u64, value: &dyn Any, context: &mut C::Of<'_>) {
        let (Some(library), signal) = (self.library.upgrade(), self.signal()) else { return };
        // Below priority 0, the signal has yet to take its value.
        let memory = signal.memory().filter(|_| self.priority.get() >= 0);
        let (library, signal, memory) = (&*library, &*signal, memory.as_deref());
        self.hear(
            &Dispatch { library, signal, value, memory, began: since, hides_others: false },
            context,
        );
    }

    #[inline]
    pub(super) fn hear(&self, dispatch: &Dispatch<'_, C>, context: &mut C::Of<'_>) {
        let is_on = || self.on_since.get() <= dispatch.began;
        if !is_on() {
            return dispatch.log_silence(self, Silence::Off);
        }
        let definition = self.definition();
        let responses = match self.judge(&definition, dispatch) {
            Ok(responses) => responses,
            Err(silence) => return dispatch.log_silence(self, silence),
        };
        for response in responses.iter().take_while(|_| is_on()) {
            match dispatch.overtaken() {
                None => response.start(dispatch, self, dispatch.value, context),
                Some(memory) => self.start_with_newer(response, dispatch, memory, context),
            }
        }
    }

    /// For a response that comes after one which has changed the signal's value.
    #[cold]
    fn start_with_newer(
        &self,
        response: &Rc<LiveResponse<C>>,
        dispatch: &Dispatch<'_, C>,
        memory: &Memory<C>,
        context: &mut C::Of<'_>,
    ) {
        let newer = dispatch.signal.payload.keep(&*memory.value());
        newer.iter().for_each(|newer| response.start(dispatch, self, newer.value(), context));
    }

    /// The responses to run. It is then spent or cooling down, so that those cannot set it off again.
    #[inline]
    fn judge<'a>(
        &self,
        definition: &'a Definition<C>,
        dispatch: &Dispatch<'_, C>,
    ) -> Result<&'a [Rc<LiveResponse<C>>], Silence<'a, C>> {
        if dispatch.library.is_suspended() {
            return Err(Silence::Suspended);
        } else if self.is_blocked.get() {
            return Err(Silence::Blocked);
        } else if self.armed_since.get() > dispatch.began {
            return Err(Silence::Spent);
        } else if dispatch.overtaken().is_some() {
            return Err(Silence::Overtaken);
        }
        let responses = definition.choose(dispatch)?;
        if definition.is_once || definition.cooldown.is_some() {
            let (time, delays) = (self.time(), &dispatch.library.delays);
            if !responses.is_empty() && responses.iter().all(|it| it.is_unregistered()) {
                return Err(Silence::Unregistered);
            } else if !time.cooldown_left(delays).is_zero() {
                return Err(Silence::CoolingDown);
            }
            self.set_limits(dispatch.library, true, Duration::MAX);
        }
        Ok(responses)
    }
}

impl<C: Context + ?Sized> Asset for Listener<C> {
    fn handles(&self) -> &Cell<usize> {
        &self.handles
    }

    fn release(&self) {
        if let (Source::Code(key), Some(library)) = (self.source.get(), self.library.upgrade()) {
            self.switch_off();
            self.moved_to.take();
            library.listeners.borrow_mut().coded.remove(&key);
            library.touch();
        }
    }
}
