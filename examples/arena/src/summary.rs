//! A game in a few numbers.

use std::{
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
};

use crate::world::World;

/// Where a game stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// How many frames have been played.
    pub frame: u64,
    /// The level, counting from 1.
    pub level: u32,
    /// How much of the level has been played, from 0 to 1.
    pub progress: f32,
    /// The living enemies.
    pub enemies: usize,
    /// The bullets in flight.
    pub bullets: usize,
    /// The player's health.
    pub health: i32,
    /// The score.
    pub score: i32,
    /// A hash of every body, the random state, and what the wiring told the HUD.
    pub checksum: u64,
}

impl Summary {
    pub(crate) fn of(world: &World) -> Self {
        let World { level, player, hud, .. } = world;
        let mut hasher = DefaultHasher::new();
        (world.rng.get_seed(), hud.health.value, hud.score.value, &hud.toast).hash(&mut hasher);
        let enemies = level.enemies.values().map(|enemy| enemy.body);
        let bullets = level.bullets.values().map(|bullet| bullet.body);
        for body in enemies.chain(bullets).chain([player.body]) {
            (body.position.x.to_bits(), body.position.y.to_bits()).hash(&mut hasher);
        }
        Self {
            frame: world.ticker.time().frame(),
            level: level.number,
            progress: level.progress(),
            enemies: level.enemies.len(),
            bullets: level.bullets.len(),
            health: world.health.get(),
            score: world.score.get(),
            checksum: hasher.finish(),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frame, level, enemies, bullets, health, score, checksum, .. } = self;
        write!(f, "frame {frame}, level {level}, {enemies} enemies, {bullets} bullets, ")?;
        write!(f, "health {health}, score {score}\nchecksum {checksum:016x}")
    }
}
