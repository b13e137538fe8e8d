//! Saving and restoring both plugins together.

use std::time::Duration;

use bevy_ecs::{entity::EntityHashMap, prelude::*};
use bevy_time::{Fixed, Time};
use corekit_game::{GameState, assets::WiringState};
use serde::{Deserialize, Serialize};

use crate::{
    Signals,
    carrot::loaded_library,
    command::problem,
    corekit::{self, Kit, unsaved},
};

/// The state of the plugins that an app has, as plain data to serialise beside its entities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedState {
    wiring: Option<WiringState>,
    game: Option<GameState>,
    /// How far Bevy is into its next fixed step, so that steps fall in the same frames after a load.
    overstep: Duration,
}

/// Saves and restores the plugins.
pub trait SaveWorld {
    /// The wiring's state, the game's clock, and its queued and delayed events. Handlers, scripts and
    /// timers are code, and are not in it.
    ///
    /// # Errors
    /// If the signal files have not loaded, or an event is waiting that has no
    /// [`add_saved_event`](crate::GameApp::add_saved_event).
    fn save_state(&self) -> Result<SavedState>;

    /// Replaces all that with `state`. Call it once the saved entities have been spawned.
    ///
    /// `entities` gives the new id for each old one. Any other counts as despawned. What the signal
    /// files no longer have is left out, with a warning in the log.
    ///
    /// # Errors
    /// If the signal files have not loaded, the app lacks a plugin that the state has, or an event
    /// cannot be read.
    fn restore_state(&mut self, state: &SavedState, entities: &EntityHashMap<Entity>) -> Result;
}

impl SaveWorld for World {
    fn save_state(&self) -> Result<SavedState> {
        let library = self.contains_resource::<Signals>().then(|| loaded_library(self));
        let library = library.transpose().map_err(problem)?;
        let game = self.get_non_send::<Kit>().map(|kit| kit.game.state().map_err(unsaved));
        Ok(SavedState {
            wiring: library.map(|it| it.state()).transpose().map_err(problem)?,
            game: game.transpose()?,
            overstep: self.resource::<Time<Fixed>>().overstep(),
        })
    }

    fn restore_state(&mut self, state: &SavedState, entities: &EntityHashMap<Entity>) -> Result {
        // What spawning and despawning have set off must not land on top of the restored state.
        self.flush();
        let library = state.wiring.as_ref().map(|_| loaded_library(self));
        let library = library.transpose().map_err(problem)?;
        if let Some(game) = &state.game {
            corekit::restore(self, game, entities)?;
        }
        if let Some((library, wiring)) = library.zip(state.wiring.as_ref()) {
            let warnings = library.restore_with(wiring, self);
            if !warnings.is_empty() {
                tracing::warn!("part of the saved wiring was left out:\n{warnings}");
            }
        }
        let mut time = self.resource_mut::<Time<Fixed>>();
        time.discard_overstep(Duration::MAX);
        time.accumulate_overstep(state.overstep);
        Ok(())
    }
}
