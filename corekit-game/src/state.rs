//! Saving a game's clock and waiting events together.

use core::fmt;

use callback_core::Context;
use serde::{Deserialize, Serialize};

use crate::{
    Game,
    events::{BusState, SaveError},
    ticking::{SavedClock, TimeError},
};

/// The part of a [`Game`] that is plain data, to serialise beside the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameState {
    clock: SavedClock,
    events: BusState,
}

/// Why a [`GameState`] was refused. Nothing changed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RestoreError {
    /// Its clock has a setting that a loop refuses.
    Clock(TimeError),
    /// One of its events cannot be read.
    Events(SaveError),
}

impl<C: Context + ?Sized> Game<C> {
    /// The clock, and the queued and delayed events.
    ///
    /// # Errors
    /// If a waiting event has no [`save_as`](crate::events::EventBus::save_as), naming its type, or
    /// if a delayed event's callback calls this in the middle of a step.
    pub fn state(&self) -> Result<GameState, SaveError> {
        Ok(GameState { clock: self.ticker().clock(), events: self.events().state()? })
    }

    /// Replaces the clock and the waiting events with those of `state`. Callbacks stay as they are.
    ///
    /// # Errors
    /// If the clock is invalid, or an event has no `save_as` or no longer parses. Nothing changes.
    pub fn restore(&self, state: &GameState) -> Result<(), RestoreError> {
        state.clock.check().map_err(RestoreError::Clock)?;
        self.events().restore(&state.events).map_err(RestoreError::Events)?;
        self.ticker().set_clock(state.clock).map_err(RestoreError::Clock)
    }
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clock(error) => write!(f, "the saved clock is invalid: {error}"),
            Self::Events(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for RestoreError {}
