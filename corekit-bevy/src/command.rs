//! Running work from a system or from the world, and reporting what fails.

use std::{fmt::Display, panic::Location};

use bevy_ecs::{error::ErrorContext, prelude::*};

/// `Commands`, which runs work at its next sync point, or `World`, which runs it at once.
pub trait Submit {
    fn submit(&mut self, work: impl FnOnce(&mut World) -> Result + Send + 'static);
}

impl Submit for Commands<'_, '_> {
    fn submit(&mut self, work: impl FnOnce(&mut World) -> Result + Send + 'static) {
        self.queue(work);
    }
}

impl Submit for World {
    fn submit(&mut self, work: impl FnOnce(&mut World) -> Result + Send + 'static) {
        if let Err(error) = work(self) {
            report(self, "corekit_bevy", error);
        }
    }
}

/// An error that Bevy logs. Most would panic by default, but a designer's slip must not end the game.
pub(crate) fn problem(message: impl Display) -> BevyError {
    BevyError::error(message.to_string())
}

/// A [`problem`] that names the call which led to it, since a command runs long after that.
pub(crate) fn problem_at(caller: &Location<'_>, message: impl Display) -> BevyError {
    problem(format_args!("{caller}: {message}"))
}

/// Passes `error` to the app's error handler.
pub(crate) fn report(world: &World, culprit: &'static str, error: BevyError) {
    world.fallback_error_handler()(error, ErrorContext::Command { name: culprit.into() });
}
