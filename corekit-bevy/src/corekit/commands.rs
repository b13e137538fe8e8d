//! Sending events from any system.

use std::{panic::Location, time::Duration};

use bevy_ecs::prelude::*;

use super::{GameEvent, OnBus, despawn::place_of, event::game_for};
use crate::command::{Submit, problem_at};

/// Sends events, from `Commands` or at once from a `World`.
///
/// Each goes to the modifiers, and unless one cancels it, to Bevy's observers and then the handlers.
/// A full queue is an error for the app's error handler.
pub trait GameCommands: Submit {
    /// Sends `event` as the command runs.
    fn propose<E: GameEvent>(&mut self, event: E) {
        self.submit(move |world| {
            game_for::<E>(world).events().propose_with(&mut OnBus(event), world);
            Ok(())
        });
    }

    /// Sends `event` in the next fixed step or frame, also while time is paused. A chain of these
    /// can be of any length, where proposals nest only 256 deep.
    #[track_caller]
    fn enqueue<E: GameEvent>(&mut self, event: E) {
        let caller = Location::caller();
        self.submit(move |world| {
            game_for::<E>(world).events().enqueue(OnBus(event)).map_err(|it| problem_at(caller, it))
        });
    }

    /// Sends `event` in the first fixed step by which `delay` has passed, unless its entity has
    /// despawned. Unlike a timer, it can be [saved](super::GameApp::add_saved_event).
    #[track_caller]
    fn enqueue_after<E: GameEvent>(&mut self, delay: Duration, event: E) {
        let caller = Location::caller();
        self.submit(move |world| {
            if event.target().is_some_and(|entity| place_of(world, entity).is_none()) {
                return Ok(());
            }
            let outcome = game_for::<E>(world).events().enqueue_after(delay, OnBus(event));
            outcome.map_err(|it| problem_at(caller, it))
        });
    }
}

impl GameCommands for Commands<'_, '_> {}
impl GameCommands for World {}
