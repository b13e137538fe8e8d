//! Handles to a named signal.

use std::{
    any::{Any, type_name},
    fmt,
    ops::Deref,
    panic::Location,
    rc::Rc,
};

use callback_core::{Context, NoContext};
use carrot_signals::Signal;

use super::{handle::Handle, library::Core, observe::Sender, signal::LiveSignal};
use crate::{Error, Literal, Payload};

/// Where a signal comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A file declares it.
    Files,
    /// The game made it.
    Code,
    /// The game holds it and no file declares it. It keeps its subscribers for when one does.
    Missing,
}

/// A named signal of a [`SignalLibrary`](crate::SignalLibrary), whose type has been checked.
///
/// It dereferences to its [`Signal`], for `add` and `once`. The handle and its
/// subscribers survive reloads.
pub struct SignalAsset<T: 'static = (), C: Context + ?Sized + 'static = ()> {
    signal: Signal<T, C>,
    any: AnySignal<C>,
}

impl<T, C: Context + ?Sized> SignalAsset<T, C> {
    /// Calls the listeners and handlers with `value`.
    #[inline]
    #[track_caller]
    pub fn dispatch(&self, value: &T)
    where
        (): NoContext<C>,
    {
        self.dispatch_with(value, &mut <()>::nothing());
    }

    /// Calls the listeners and handlers with `value`, lending each one `context`. It differs from
    /// the plain signal's only in that observers are told where it was called.
    #[inline]
    #[track_caller]
    pub fn dispatch_with(&self, value: &T, context: &mut C::Of<'_>) {
        self.dispatch_from(Location::caller(), value, context);
    }

    /// [`dispatch_with`](Self::dispatch_with) for an engine's command, which the log should put down
    /// to the `caller` that queued it.
    #[inline]
    #[track_caller]
    pub fn dispatch_from(
        &self,
        caller: &'static Location<'static>,
        value: &T,
        context: &mut C::Of<'_>,
    ) {
        let (live, sender) = (&self.any.0, Sender::at(caller));
        let _dispatch = live.log.is_on().then(|| live.log_sending(value, sender));
        self.signal.dispatch_with(value, context);
    }

    /// The signal itself. Its first handler is the library's own, which stands for all the
    /// listeners from files.
    #[inline]
    pub fn signal(&self) -> &Signal<T, C> {
        &self.signal
    }

    /// Its name.
    pub fn name(&self) -> &str {
        self.any.name()
    }

    /// What its author says of it.
    pub fn description(&self) -> Rc<str> {
        self.any.description()
    }

    /// Where it comes from.
    pub fn origin(&self) -> Origin {
        self.any.origin()
    }

    /// How many connected listeners and code subscribers it has.
    pub fn listener_count(&self) -> usize {
        self.any.listener_count()
    }

    /// Removes the handlers and observers that the game has added. Listeners from files stay, and
    /// those made in code connect again when they are next enabled, or at the next load.
    pub fn clear(&self) {
        self.any.0.clear();
    }
}

impl<T, C> SignalAsset<T, C> {
    /// Dispatches an asset that is stored inside the context which its handlers are lent.
    ///
    /// ```
    /// use carrot_signals_assets::{SignalAsset, SignalLibrary};
    ///
    /// struct World { scored: SignalAsset<i32, World>, score: i32 }
    ///
    /// let library = SignalLibrary::<World>::default();
    /// let mut world = World { scored: library.create_signal("scored", "").unwrap(), score: 0 };
    /// world.scored.add_with(|points, world| world.score += points).detach();
    /// SignalAsset::dispatch_in(&mut world, |world| &world.scored, &5);
    /// assert_eq!(world.score, 5);
    /// ```
    #[inline]
    #[track_caller]
    pub fn dispatch_in(context: &mut C, find: impl FnOnce(&C) -> &Self, value: &T) {
        find(context).clone().dispatch_with(value, context);
    }
}

impl<T, C: Context + ?Sized> Deref for SignalAsset<T, C> {
    type Target = Signal<T, C>;

    #[inline]
    fn deref(&self) -> &Signal<T, C> {
        &self.signal
    }
}

impl<T, C: Context + ?Sized> AsRef<AnySignal<C>> for SignalAsset<T, C> {
    fn as_ref(&self) -> &AnySignal<C> {
        &self.any
    }
}

impl<T, C: Context + ?Sized> Clone for SignalAsset<T, C> {
    fn clone(&self) -> Self {
        Self { signal: self.signal.clone(), any: self.any.clone() }
    }
}

impl<T, C: Context + ?Sized> fmt::Debug for SignalAsset<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.any.fmt(f)
    }
}

/// A named signal of any payload type, for tools.
pub struct AnySignal<C: Context + ?Sized + 'static = ()>(pub(crate) Handle<LiveSignal<C>>);

impl<C: Context + ?Sized> AnySignal<C> {
    pub(crate) fn of(signal: Rc<LiveSignal<C>>) -> Self {
        Self(Handle::new(signal))
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its payload's name.
    pub fn payload(&self) -> &str {
        &self.0.payload.name
    }

    /// What its author says of it.
    pub fn description(&self) -> Rc<str> {
        self.0.description.borrow().clone()
    }

    /// Where it comes from.
    pub fn origin(&self) -> Origin {
        self.0.origin.get()
    }

    /// How many connected listeners and code subscribers it has.
    pub fn listener_count(&self) -> usize {
        self.0.listener_count()
    }

    /// The value that it remembers, as the log shows it, if it has an `initial`.
    pub fn value_text(&self) -> Option<String> {
        self.0.memory().map(|memory| self.0.payload.show(&*memory.value()).to_string())
    }

    /// Where each code subscriber was added, in the order that they run. Listeners are left out.
    #[cfg(feature = "call-sites")]
    pub fn call_sites(&self) -> Vec<carrot_signals::CallSite> {
        self.0.call_sites()
    }

    /// The typed handle.
    ///
    /// # Errors
    /// If its payload is not a `T`.
    pub fn typed<T: Payload>(&self) -> Result<SignalAsset<T, C>, Error> {
        match (&*self.0.plain as &dyn Any).downcast_ref::<Signal<T, C>>() {
            Some(signal) => {
                self.0.is_looked_up.set(true);
                Ok(SignalAsset { signal: signal.clone(), any: self.clone() })
            }
            None => Err(Error::WrongPayload {
                name: self.name().into(),
                has: format!("{} ({})", self.payload(), self.0.payload.value_type.rust_name),
                wanted: type_name::<T>().into(),
            }),
        }
    }

    /// Whether [`dispatch_text`](Self::dispatch_text) would accept `ron`.
    ///
    /// # Errors
    /// Saying why not.
    pub fn check_text(&self, ron: &str) -> Result<(), Error> {
        self.decode(ron).map(drop)
    }

    /// Dispatches the value that `ron` spells, which the log puts down to a tool. Blank text stands for no payload.
    ///
    /// # Errors
    /// If it is not a value of the payload's type.
    pub fn dispatch_text(&self, ron: &str, context: &mut C::Of<'_>) -> Result<(), Error> {
        self.0.send(&*self.decode(ron)?, Sender::TOOL, context);
        Ok(())
    }

    fn decode(&self, ron: &str) -> Result<Rc<dyn Any>, Error> {
        let value_type = self.0.payload.value_type;
        let is_nothing = value_type.is::<()>() && ron.trim().is_empty();
        (value_type.decode)(&Literal::new(if is_nothing { "()" } else { ron })?)
    }

    pub(super) fn library(&self) -> Result<Rc<Core<C>>, Error> {
        let gone = || Error::LibraryGone(self.name().into());
        self.0.library.upgrade().ok_or_else(gone)
    }
}

impl<C: Context + ?Sized> AsRef<Self> for AnySignal<C> {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl<C: Context + ?Sized> Clone for AnySignal<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: Context + ?Sized> fmt::Debug for AnySignal<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignalAsset")
            .field("name", &self.name())
            .field("payload", &self.payload())
            .field("listener_count", &self.listener_count())
            .finish()
    }
}
