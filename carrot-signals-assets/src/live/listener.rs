//! A listener: a signal, a list of responses and a switch.

use std::{
    cell::{Cell, RefCell},
    fmt,
    rc::Rc,
};

use carrot_signals::Subscription;

use super::{
    asset::AnySignal,
    library::Core,
    response::{Script, Step},
    slot::Slot,
};
use crate::{Error, Response};

pub(super) struct Listener<C: 'static> {
    pub script: Rc<Script<C>>,
    pub signal: RefCell<Rc<Slot<C>>>,
    pub is_enabled: Cell<bool>,
    pub role: RefCell<Role<C>>,
    subscription: RefCell<Subscription>,
}

pub(super) enum Role<C: 'static> {
    /// What the file says, which the game may since have overridden.
    Authored { signal: Rc<Slot<C>>, is_enabled: bool, group: Option<Rc<str>> },
    /// It has left the files.
    Missing,
    /// Made in code, with this key in the registry.
    Coded(u64),
}

impl<C> Listener<C> {
    pub fn new(
        library: &Rc<Core<C>>,
        name: Rc<str>,
        signal: Rc<Slot<C>>,
        steps: Rc<[Step<C>]>,
    ) -> Self {
        let (library, tracer) = (Rc::downgrade(library), library.tracer.clone());
        let script =
            Script { name, steps: steps.into(), connection: Cell::new(0), library, tracer };
        Self {
            script: script.into(),
            signal: signal.into(),
            is_enabled: Cell::new(true),
            role: Role::Missing.into(),
            subscription: RefCell::default(),
        }
    }

    pub fn is_connected(&self) -> bool {
        self.subscription.borrow().is_active()
    }

    pub fn group(&self) -> Option<Rc<str>> {
        if let Role::Authored { group, .. } = &*self.role.borrow() { group.clone() } else { None }
    }

    /// Connects or disconnects, as the switches now stand.
    pub fn refresh(&self, library: &Core<C>) {
        let is_wanted = library.is_playing.get()
            && self.is_enabled.get()
            && !matches!(*self.role.borrow(), Role::Missing)
            && self.group().is_none_or(|group| library.groups.borrow().contains_key(&group));
        if !is_wanted {
            self.disconnect();
        } else if !self.is_connected() {
            let connection = library.next_number();
            self.script.connection.set(connection);
            let subscription = self.signal.borrow().signal.connect(self.script.clone(), connection);
            drop(self.subscription.replace(subscription));
        }
    }

    pub fn disconnect(&self) {
        self.script.connection.set(0);
        self.subscription.take().unsubscribe();
    }

    /// Leaves it disconnected if that is a change.
    pub fn point_at(&self, signal: &Rc<Slot<C>>) {
        if !Rc::ptr_eq(&self.signal.replace(signal.clone()), signal) {
            self.disconnect();
        }
    }

    /// Forgets what the game has overridden.
    pub fn reset(&self) {
        let signal = match &*self.role.borrow() {
            Role::Authored { signal, is_enabled, .. } => {
                self.is_enabled.set(*is_enabled);
                signal.clone()
            }
            _ => return,
        };
        self.point_at(&signal);
    }
}

impl<C> Drop for Listener<C> {
    fn drop(&mut self) {
        self.disconnect();
        if let (Role::Coded(key), Some(library)) =
            (self.role.get_mut(), self.script.library.upgrade())
        {
            library.listeners.borrow_mut().coded.remove(key);
            library.touch();
        }
    }
}

/// Calls actions, in order, when its signal is dispatched.
///
/// It is connected while it is enabled, its group is on and the library is playing. Once it is
/// disconnected it calls nothing more, even in a dispatch under way or halfway through its responses.
///
/// A clone is another handle. One made in code goes with its last handle, and one from the files
/// lives as long as they declare it.
#[must_use = "a listener made in code stops listening when it is dropped"]
pub struct SignalListener<C: 'static = ()>(pub(super) Rc<Listener<C>>);

impl<C> SignalListener<C> {
    /// An enabled listener for a game object to own. `name` is only a label, and need not be unique.
    ///
    /// # Errors
    /// If a response does not fit the action that it names, or a built-in one has no target.
    pub fn new(
        name: &str,
        signal: &impl AsRef<AnySignal<C>>,
        responses: impl IntoIterator<Item = Response>,
    ) -> Result<Self, Error> {
        let (library, slot) = (signal.as_ref().library()?, &signal.as_ref().0);
        let steps = responses.into_iter().map(|it| Step::coded(&library, it, &slot.payload));
        let steps = steps.collect::<Result<_, _>>()?;
        let listener = Rc::new(Listener::new(&library, name.into(), slot.clone(), steps));
        let key = library.next_number();
        listener.role.replace(Role::Coded(key));
        library.listeners.borrow_mut().coded.insert(key, Rc::downgrade(&listener));
        library.touch();
        listener.refresh(&library);
        Ok(Self(listener))
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.script.name
    }

    /// Whether it comes from the files rather than from code.
    pub fn is_authored(&self) -> bool {
        !matches!(*self.0.role.borrow(), Role::Coded(_))
    }

    /// The group that must be on for it to respond.
    pub fn group(&self) -> Option<Rc<str>> {
        self.0.group()
    }

    /// The actions of its responses, in order.
    pub fn actions(&self) -> Vec<Rc<str>> {
        self.0.script.steps.borrow().iter().map(|step| step.action_name().clone()).collect()
    }

    /// Whether its own switch is on.
    pub fn is_enabled(&self) -> bool {
        self.0.is_enabled.get()
    }

    /// Whether it would respond now.
    pub fn is_connected(&self) -> bool {
        self.0.is_connected()
    }

    /// Turns its own switch. It connects after the handlers that its signal already has.
    ///
    /// A reload keeps this, unless the file's `enabled` has changed.
    pub fn set_enabled(&self, is_enabled: bool) {
        self.0.is_enabled.set(is_enabled);
        self.0.script.library.upgrade().iter().for_each(|library| self.0.refresh(library));
    }

    /// The signal that it listens to.
    pub fn signal(&self) -> AnySignal<C> {
        AnySignal(self.0.signal.borrow().clone())
    }

    /// Points it at another signal. A reload keeps this, unless the file's `signal` has changed.
    ///
    /// # Errors
    /// If that has another payload, or belongs to another library.
    pub fn set_signal(&self, signal: &impl AsRef<AnySignal<C>>) -> Result<(), Error> {
        let (old, new) = (self.signal(), signal.as_ref());
        let library = new.library()?;
        if !old.0.library.ptr_eq(&new.0.library) {
            return Err(Error::OtherLibrary(new.name().into()));
        }
        if old.payload() != new.payload() {
            let (has, wanted) = (new.payload().into(), old.payload().into());
            return Err(Error::WrongPayload { name: new.name().into(), has, wanted });
        }
        self.0.point_at(&new.0);
        self.0.refresh(&library);
        library.touch();
        Ok(())
    }
}

impl<C> Clone for SignalListener<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// So that a scene can keep its listeners among its other guards.
impl<C> From<SignalListener<C>> for Subscription {
    fn from(listener: SignalListener<C>) -> Self {
        // The library holds it for the guard, so that a detached one lasts just as long as the library.
        let weak = listener.0.script.library.clone();
        let Some(library) = weak.upgrade() else { return Self::default() };
        let key = library.next_number();
        library.guarded.borrow_mut().insert(key, listener);
        Self::on_drop(move || {
            drop(weak.upgrade().and_then(|library| library.guarded.borrow_mut().remove(&key)));
        })
    }
}

impl<C> fmt::Debug for SignalListener<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignalListener")
            .field("name", &self.name())
            .field("signal", &self.signal().name())
            .field("is_connected", &self.is_connected())
            .finish()
    }
}
