//! The state that every service, handler and action is lent.

use corekit_game::prelude::*;
use fastrand::Rng;

use crate::{
    crowd::Crowd,
    hud::Hud,
    input::Controls,
    level::Level,
    pause::Pauses,
    player::Player,
    sparks::{MOST_SPARKS, Spark},
    wiring::Signals,
};

/// Plain data, and handles to the modules, so that no callback has to capture anything.
pub struct World {
    pub events: EventBus<World>,
    pub ticker: TickService<World>,
    pub services: ServiceProvider,
    pub signals: Signals,
    /// Locked while the fight stands still, for whatever reason.
    pub gameplay: ServiceLocker,

    pub controls: Controls,
    pub pauses: Pauses,
    pub player: Player,
    pub level: Level,
    pub crowd: Crowd,
    pub sparks: Vec<Spark>,
    pub hud: Hud,
    pub score: i32,
    /// How far to draw each body between its last two positions.
    pub blend: f32,
    pub rng: Rng,
}

impl World {
    pub fn new(game: &Game<Self>, signals: Signals, seed: u64) -> Self {
        Self {
            events: game.events().clone(),
            ticker: game.ticker().clone(),
            services: game.services().clone(),
            signals,
            gameplay: ServiceLocker::new(),
            controls: Controls::default(),
            pauses: Pauses::default(),
            player: Player::default(),
            level: Level::new(1, game.services()),
            crowd: Crowd::default(),
            sparks: Vec::with_capacity(MOST_SPARKS),
            hud: Hud::default(),
            score: 0,
            blend: 0.0,
            rng: Rng::with_seed(seed),
        }
    }

    pub fn fire(&mut self, event: &impl Event) {
        EventBus::fire_in(self, |world| &world.events, event);
    }
}
