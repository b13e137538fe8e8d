//! A system that a bus, a signal or the loop calls.

use std::{
    any::type_name_of_val,
    cell::{Cell, RefCell},
};

use bevy_ecs::{prelude::*, system::RunSystemError};

use crate::command::{problem, report};

/// Owns the system, where a `SystemId` would cost each call several lookups.
pub(crate) struct Callback<S> {
    system: RefCell<S>,
    name: &'static str,
    is_initialized: Cell<bool>,
}

impl<S: System> Callback<S> {
    pub fn new<M>(system: impl IntoSystem<S::In, S::Out, M, System = S>) -> Self {
        let name = type_name_of_val(&system);
        Self { system: IntoSystem::into_system(system).into(), name, is_initialized: false.into() }
    }

    /// Runs the system and then its commands. Gives nothing if it was skipped or failed.
    pub fn run(&self, input: SystemIn<'_, S>, world: &mut World) -> Option<S::Out> {
        let Ok(mut system) = self.system.try_borrow_mut() else {
            let advice = "set itself off while it ran; give it `Commands` in place of `&mut World`";
            report(world, self.name, problem(format_args!("`{}` {advice}", self.name)));
            return None;
        };
        if !self.is_initialized.get() {
            system.initialize(world);
            self.is_initialized.set(true);
        }
        let outcome = system.run_without_applying_deferred(input, world);
        if system.has_deferred() {
            system.queue_deferred(world.into());
            // Its commands may call it again.
            drop(system);
            world.flush();
        }
        match outcome {
            Ok(output) => return Some(output),
            Err(RunSystemError::Failed(error)) => report(world, self.name, error),
            Err(RunSystemError::Skipped(_)) => {}
        }
        None
    }
}
