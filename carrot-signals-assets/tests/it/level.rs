//! A game with a clock, for the tests of the running wiring.

use std::{ops::Deref, time::Duration};

use carrot_signals_assets::SignalClock;

use crate::support::{Game, Log, logged};

pub struct Level {
    game: Game,
    pub clock: SignalClock<Log>,
}

/// A file with these listeners, and signals and emitters of several kinds for them to use.
pub fn wiring(listeners: &str) -> String {
    format!(
        r#"(
    signals: [
        (name: "go"), (name: "tick"), (name: "hp", payload: "int"), (name: "low", payload: "int"),
        (name: "count", payload: "int", initial: 0), (name: "heat", payload: "float", initial: 0.5),
        (name: "quiet", payload: "bool", initial: false), (name: "word", payload: "string"),
    ],
    listeners: [{listeners}],
    emitters: [
        (name: "tick", signal: "tick"), (name: "up", signal: "count", add: 1),
        (name: "down", signal: "count", add: -1), (name: "blaze", signal: "heat", add: 3e38),
    ],
)"#
    )
}

impl Level {
    pub fn empty() -> Self {
        let game = Game::empty();
        Self { clock: game.library.clock(), game }
    }

    #[track_caller]
    pub fn new(listeners: &str) -> Self {
        let level = Self::empty();
        level.reload(listeners);
        level
    }

    #[track_caller]
    pub fn reload(&self, listeners: &str) {
        self.load(&wiring(listeners)).unwrap();
    }

    pub fn go(&self) -> String {
        self.dispatch("go", ())
    }

    pub fn wait(&self, millis: u64) -> String {
        logged(|log| self.clock.advance_with(Duration::from_millis(millis), log))
    }
}

impl Deref for Level {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}
