//! What any system may read of the wiring.

use std::{
    any::{Any, type_name},
    collections::BTreeMap,
};

use bevy_ecs::prelude::*;
use corekit_game::assets::StoredPayload;

use super::SignalWorld;
use crate::command::problem;

/// Whether the files have loaded, and the values that signals remember.
///
/// The library cannot leave the main thread, so this holds copies. Each is updated before any
/// listener hears of the change.
#[derive(Resource, Debug, Default)]
pub struct Signals {
    pub(super) is_loaded: bool,
    /// Each with the name of its type.
    values: BTreeMap<String, (Box<dyn Any + Send + Sync>, &'static str)>,
}

impl Signals {
    /// The value that a signal remembers.
    ///
    /// # Errors
    /// If the files have not loaded, or the app has not called
    /// [`add_remembered::<T>(name)`](super::SignalApp::add_remembered).
    pub fn get<T: 'static>(&self, name: &str) -> Result<&T> {
        let wanted = type_name::<T>();
        let fail = |cause: &str| problem(format_args!("cannot read `{name}`: {cause}"));
        self.check_loaded().map_err(fail)?;
        let (value, has) = self.values.get(name).ok_or_else(|| {
            let known = Vec::from_iter(self.values.keys());
            fail(&format!("it needs `add_remembered::<{wanted}>({name:?})`; the app has {known:?}"))
        })?;
        value.downcast_ref().ok_or_else(|| fail(&format!("it holds `{has}`, not `{wanted}`")))
    }

    pub(super) fn check_loaded(&self) -> Result<(), &'static str> {
        let advice = "the signal files have not loaded; wait for `signals_loaded`, or mend the \
                      errors in the log";
        self.is_loaded.then_some(()).ok_or(advice)
    }
}

/// A run condition that holds once the files have first loaded without errors.
pub fn signals_loaded(signals: Res<Signals>) -> bool {
    signals.is_loaded
}

/// Keeps a copy of the signal's value in [`Signals`] from now on.
pub(super) fn copy<T: StoredPayload + Send + Sync>(world: &mut World, name: String) -> Result {
    let property = world.signal_library().property::<T>(&name).map_err(problem)?;
    let store = move |value: &T, world: &mut World| {
        let values = &mut world.resource_mut::<Signals>().into_inner().values;
        match values.get_mut(&name).and_then(|(copy, _)| copy.downcast_mut::<T>()) {
            Some(copy) => copy.clone_from(value),
            None => _ = values.insert(name.clone(), (Box::new(value.clone()), type_name::<T>())),
        }
    };
    property.observe_with(world, store).detach();
    Ok(())
}
