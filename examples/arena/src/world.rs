//! The state that every service, handler and action is lent.

use corekit_game::prelude::*;
use fastrand::Rng;

use crate::{
    crowd::Crowd,
    hud::Hud,
    input::Controls,
    level::Level,
    pause::Pauses,
    player::{FULL_HEALTH, Player},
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
    pub health: Property<i32, World>,
    pub score: Property<i32, World>,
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
            health: FULL_HEALTH.into(),
            score: 0.into(),
            rng: Rng::with_seed(seed),
        }
    }

    /// How far to draw each body between its last two positions.
    pub fn blend(&self) -> f32 {
        self.ticker.time().interpolation()
    }

    pub fn fire(&mut self, event: &impl Event) {
        EventBus::fire_in(self, |world| &world.events, event);
    }
}
