//! The composition root.

use std::{path::Path, time::Duration};

use corekit_game::prelude::*;

use crate::{
    Command, Controls, Summary, audio, combat, crowd, hud, level, pause, player, slow_motion,
    sparks,
    wiring::{self, Signals},
    world::World,
};

/// The whole game, without its window.
pub struct Arena {
    pub(crate) world: World,
    game: Game<World>,
}

impl Arena {
    /// A game at the start of its first level, with its HUD wired by the files in `signals`.
    ///
    /// # Errors
    /// If those files cannot be read, or have errors.
    pub fn new(seed: u64, signals: impl AsRef<Path>) -> anyhow::Result<Self> {
        let game = Game::default();
        let mut world = World::new(&game, Signals::load(signals.as_ref())?, seed);
        // What these add lasts as long as the game, so they detach their guards.
        audio::install(&world)?;
        combat::install(&mut world);
        crowd::install(&world);
        hud::install(&world);
        level::install(&world);
        pause::install(&world);
        player::install(&mut world);
        slow_motion::install(&world);
        sparks::install(&world);
        wiring::install(&world);

        world.fire(&Command::Restart);
        Ok(Self { world, game })
    }

    /// Logs each fault and plays on, as a shipped game should. Until this is called a fault is a
    /// panic, so that a test or a headless run cannot pass over one.
    pub fn report_faults(&self) {
        self.game.set_fault_hook(Fault::report);
    }

    /// Plays one frame that covers `delta` of real time.
    pub fn advance(&mut self, delta: Duration, controls: Controls) {
        self.world.controls = controls;
        self.game.advance_with(delta, &mut self.world);
    }

    /// Acts on a key press or a menu choice.
    pub fn command(&mut self, command: Command) {
        self.world.fire(&command);
    }

    /// The locker that stops the fight.
    pub fn gameplay(&self) -> &ServiceLocker {
        &self.world.gameplay
    }

    /// The signals that the game sends, and their wiring.
    pub fn signals(&self) -> &SignalLibrary<impl Sized + use<>> {
        &self.world.signals.library
    }

    /// Where the game stands.
    pub fn summary(&self) -> Summary {
        Summary::of(&self.world)
    }
}

impl std::fmt::Debug for Arena {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.summary().fmt(f)
    }
}
