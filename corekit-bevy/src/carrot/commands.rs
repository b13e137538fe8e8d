//! Dispatching from any system.

use std::{borrow::Cow, fmt::Display, panic::Location};

use bevy_ecs::prelude::*;
use corekit_game::assets::Payload;

use super::{SignalEmitter, loaded_library};
use crate::command::{Submit, problem_at};

/// Sends signals, from `Commands` or at once from a `World`.
///
/// A wrong name or type goes to the app's error handler, which logs it by default. So does a call
/// before the files have loaded, which nothing would hear.
pub trait SignalCommands: Submit {
    /// Dispatches the signal `name` with `value`, which is `()` if it has no payload.
    #[track_caller]
    fn dispatch<T: Payload + Send>(&mut self, name: impl Into<Cow<'static, str>>, value: T) {
        let (name, caller) = (name.into(), Location::caller());
        self.submit(move |world| {
            let fail = |cause: &dyn Display| refusal(caller, "dispatch", &name, cause);
            let library = loaded_library(world).map_err(|cause| fail(&cause))?;
            let signal = library.signal::<T>(&name).map_err(|cause| fail(&cause))?;
            signal.dispatch_from(caller, &value, world);
            Ok(())
        });
    }

    /// Fires the emitter that the files call `name`.
    #[track_caller]
    fn emit(&mut self, name: impl Into<Cow<'static, str>>) {
        let (name, caller) = (name.into(), Location::caller());
        self.submit(move |world| emit(world, &name, caller));
    }
}

impl SignalCommands for Commands<'_, '_> {}
impl SignalCommands for World {}

/// Fires an entity's [`SignalEmitter`].
pub trait SignalEntityCommands {
    /// Fires it, or reports that the entity has none.
    fn emit(&mut self) -> &mut Self;
}

impl SignalEntityCommands for EntityCommands<'_> {
    #[track_caller]
    fn emit(&mut self) -> &mut Self {
        let (entity, caller) = (self.id(), Location::caller());
        self.commands().submit(move |world| {
            let none = || problem_at(caller, format_args!("{entity} has no `SignalEmitter`"));
            let name = world.get::<SignalEmitter>(entity).ok_or_else(none)?.0.clone();
            emit(world, &name, caller)
        });
        self
    }
}

fn emit(world: &mut World, name: &str, caller: &'static Location<'static>) -> Result {
    let fail = |cause: &dyn Display| refusal(caller, "fire", name, cause);
    let library = loaded_library(world).map_err(|cause| fail(&cause))?;
    library.emitter(name).map_err(|cause| fail(&cause))?.dispatch_from(caller, world);
    Ok(())
}

fn refusal(caller: &Location<'_>, verb: &str, name: &str, cause: &dyn Display) -> BevyError {
    problem_at(caller, format_args!("cannot {verb} `{name}`: {cause}"))
}
