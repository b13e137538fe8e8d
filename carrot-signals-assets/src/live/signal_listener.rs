//! The game's handle to a listener.

use std::{fmt, rc::Rc, time::Duration};

use callback_core::Context;
use carrot_signals::Subscription;

use super::{
    asset::AnySignal,
    definition::Definition,
    guard::{Guarded, count_block},
    handle::Handle,
    listener::{Listener, Source},
};
use crate::{Error, Response};

/// Calls actions, in order, when its signal is dispatched.
///
/// It is connected while it is enabled, its group is on and the library is playing. Once it is
/// disconnected it calls nothing more, even halfway through its responses, and one that is connected
/// during a dispatch misses it. Responses that are waiting out a `delay` still run.
///
/// A clone is another handle. One made in code goes with its last handle, and one from the files
/// lives as long as they declare it. Turn a handle into a [`Subscription`] to block it or gate it,
/// which also stops its time, or to give one that is made in code a priority.
#[must_use = "a listener made in code stops listening when it is dropped"]
pub struct SignalListener<C: Context + ?Sized + 'static = ()>(pub(crate) Handle<Listener<C>>);

impl<C: Context + ?Sized> SignalListener<C> {
    /// An enabled listener for a game object to own. `name` is only a label, and need not be unique.
    ///
    /// ```
    /// use carrot_signals_assets::{Response, SignalLibrary, SignalListener};
    ///
    /// let library = SignalLibrary::new();
    /// let alarm = library.create_signal::<()>("alarm", "").unwrap();
    /// let door = SignalListener::new("door", &alarm, [Response::action("door.shut")]).unwrap();
    /// assert!(door.is_connected());
    /// ```
    ///
    /// # Errors
    /// If a response does not fit the action that it names, or a built-in one has no target.
    pub fn new(
        name: &str,
        signal: &impl AsRef<AnySignal<C>>,
        responses: impl IntoIterator<Item = Response>,
    ) -> Result<Self, Error> {
        let (library, signal) = (signal.as_ref().library()?, &*signal.as_ref().0);
        let responses = responses.into_iter().map(|it| it.into_live(&library, &signal.payload));
        let definition = Definition::plain(signal.clone(), responses.collect::<Result<_, _>>()?);
        let key = library.next_number();
        let listener = Listener::new(name.into(), Source::Code(key), definition.into());
        library.listeners.borrow_mut().coded.insert(key, listener.clone());
        library.touch();
        listener.move_to(Some(signal));
        listener.refresh(&library);
        Ok(Self::of(listener))
    }

    pub(crate) fn of(listener: Rc<Listener<C>>) -> Self {
        Self(Handle::new(listener))
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Whether it comes from the files rather than from code.
    pub fn is_authored(&self) -> bool {
        !self.0.is_coded()
    }

    /// The group that must be on for it to respond.
    pub fn group(&self) -> Option<Rc<str>> {
        self.0.definition().group.as_ref().map(|group| group.name.clone())
    }

    /// The actions of its responses, in order.
    pub fn actions(&self) -> Vec<Rc<str>> {
        self.0.definition().responses.iter().map(|it| it.action.clone()).collect()
    }

    /// Whether its own switch is on.
    pub fn is_enabled(&self) -> bool {
        self.0.is_enabled.get()
    }

    /// Whether it hears its signal and is not spent. A condition, a cooldown or a block may still
    /// keep it silent.
    pub fn is_connected(&self) -> bool {
        self.0.is_on() && !self.is_spent()
    }

    /// Whether it has `once` and has responded.
    pub fn is_spent(&self) -> bool {
        self.0.is_spent()
    }

    /// Whether a guard of its own or of its group is blocked, or the library is suspended.
    pub fn is_blocked(&self) -> bool {
        self.0.is_blocked.get() || self.0.library.upgrade().is_some_and(|it| it.is_suspended())
    }

    /// How much of its cooldown is left.
    pub fn cooldown_left(&self) -> Duration {
        self.0
            .library
            .upgrade()
            .map_or(Duration::ZERO, |it| self.0.time().cooldown_left(&it.delays))
    }

    /// How many of its responses are waiting out a delay.
    pub fn pending_delays(&self) -> usize {
        self.0.time().pending.get()
    }

    /// Turns its own switch. Enabling a spent listener lets it respond once more.
    ///
    /// A reload keeps this, unless the file's `enabled` has changed.
    pub fn set_enabled(&self, is_enabled: bool) {
        self.0.library.upgrade().iter().for_each(|library| self.0.set_enabled(library, is_enabled));
    }

    /// The signal that it listens to.
    pub fn signal(&self) -> AnySignal<C> {
        AnySignal::of(self.0.signal())
    }

    /// Points it at another signal. A saved state holds this. A reload keeps it, unless the file's `signal` has changed or
    /// its responses no longer fit.
    ///
    /// # Errors
    /// If that belongs to another library, or has another payload and the listener uses its payload.
    pub fn set_signal(&self, signal: &impl AsRef<AnySignal<C>>) -> Result<(), Error> {
        let (old, new) = (self.0.signal(), signal.as_ref());
        let library = new.library()?;
        if !old.library.ptr_eq(&new.0.library) {
            return Err(Error::OtherLibrary(new.name().into()));
        }
        if !self.0.definition().accepts(&library, &new.0.payload) {
            let (has, wanted) = (new.payload().into(), old.payload.name.to_string());
            return Err(Error::WrongPayload { name: new.name().into(), has, wanted });
        }
        self.0.move_to(Some(&new.0));
        self.0.refresh(&library);
        library.touch();
        Ok(())
    }
}

impl<C: Context + ?Sized> Clone for SignalListener<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// So that a scene can keep its listeners among its other guards.
impl<C: Context + ?Sized> From<SignalListener<C>> for Subscription {
    fn from(listener: SignalListener<C>) -> Self {
        listener.0.library.upgrade().map(|it| it.guards.add(listener.0)).unwrap_or_default()
    }
}

impl<C: Context + ?Sized> Guarded for Handle<Listener<C>> {
    fn set_blocked(&self, is_blocked: bool) {
        count_block(&self.blocks, is_blocked);
        self.library.upgrade().iter().for_each(|library| self.refresh_time(library));
    }

    fn set_priority(&self, priority: i32) {
        Listener::set_priority(self, priority);
    }
}

impl<C: Context + ?Sized> fmt::Debug for SignalListener<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignalListener")
            .field("name", &self.name())
            .field("signal", &self.signal().name())
            .field("is_connected", &self.is_connected())
            .finish()
    }
}
