//! What the game offers to the files and needs from them, declared as the app is built.

use std::borrow::BorrowMut;

use bevy_app::App;
use bevy_ecs::{prelude::*, system::IntoObserverSystem};
use corekit_game::assets::{Payload, StoredPayload};

use super::{Heard, SignalListener, SignalWorld, plugin::when_loaded, signals};
use crate::callback::Callback;

/// What an action's system may take first: `In<T>` or nothing.
pub trait ActionInput: SystemInput + 'static {
    /// The type of the value that the files pass.
    type Payload: Payload;

    #[doc(hidden)]
    fn of(payload: &Self::Payload) -> Self::Inner<'_>;
}

impl ActionInput for () {
    type Payload = ();

    fn of((): &()) {}
}

impl<T: Payload + Clone> ActionInput for In<T> {
    type Payload = T;

    fn of(payload: &T) -> T {
        payload.clone()
    }
}

/// Connects an app to its signal files. Each method panics if it has no
/// [`CarrotPlugin`](super::CarrotPlugin) yet.
pub trait SignalApp: BorrowMut<App> {
    /// Offers `system` to the files as the action `name`. Its commands run before the next response.
    ///
    /// # Panics
    /// If `name` starts with `carrot.`, or is already an action with another input.
    #[track_caller]
    fn add_action<I: ActionInput, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<I, (), M>,
    ) -> &mut Self {
        let callback = Callback::new(system);
        let action = move |value: &_, world: &mut World| _ = callback.run(I::of(value), world);
        self.borrow_mut().world().signal_library().register_action_with(name, action).detach();
        self
    }

    /// Offers a type of the game's own to the files, as the payload `name`.
    ///
    /// # Panics
    /// If the name or the type is taken.
    #[track_caller]
    fn add_payload<T: StoredPayload>(&mut self, name: &str) -> &mut Self {
        let added = self.borrow_mut().world().signal_library().register_stored_payload::<T>(name);
        added.unwrap_or_else(|error| panic!("cannot add the payload `{name}`: {error}"));
        self
    }

    /// Lets any system read the value that the signal `name` remembers, from
    /// [`Signals`](super::Signals). A wrong name or type is reported as the files load.
    fn add_remembered<T: StoredPayload + Send + Sync>(&mut self, name: &str) -> &mut Self {
        let name = name.to_owned();
        when_loaded(self.borrow_mut().world_mut(), move |world| signals::copy::<T>(world, name));
        self
    }

    /// Runs `observer` each time that the signal `name` is dispatched, after the files' listeners.
    fn add_signal_observer<T: Payload + Clone + Send + Sync, M>(
        &mut self,
        name: &str,
        observer: impl IntoObserverSystem<Heard<T>, (), M>,
    ) -> &mut Self {
        self.borrow_mut().world_mut().spawn(SignalListener::<T>::new(name)).observe(observer);
        self
    }
}

impl SignalApp for App {}
