//! Callbacks cannot be saved. A load adds them again, and the game's state brings back what waits.

use std::error::Error;

use corekit_game::prelude::*;
use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::{
    combat::{self, Enemy},
    fight::Fight,
    hero,
};

#[derive(Serialize, Deserialize)]
struct Save {
    game: GameState,
    health: i32,
    has_health_bar: bool,
    enemies: Vec<(Entity, Enemy)>,
    /// So that later spawns get the same ids.
    free_ids: Vec<Entity>,
}

impl Fight {
    pub fn save(&self) -> Result<String, Box<dyn Error>> {
        if self.cutscene.is_active() {
            return Err("a script cannot be saved, so wait for the cutscene to end".into());
        }
        Ok(ron::to_string(&Save {
            game: self.game.state()?,
            health: self.health.get(),
            has_health_bar: !self.screen.health_bar.is_empty(),
            enemies: combat::enemies(&self.world),
            free_ids: self.world.freelist().collect(),
        })?)
    }

    pub fn load(file: &str) -> Result<Self, Box<dyn Error>> {
        let (save, mut fight) = (ron::from_str::<Save>(file)?, Self::empty());
        fight.game.restore(&save.game)?;

        let frame = &mut fight.lend().1;
        frame.health.set_with(save.health, frame);
        if save.has_health_bar {
            hero::open_health_bar(frame);
        }
        for (entity, enemy) in save.enemies {
            combat::spawn(frame, entity, enemy);
        }
        frame.world.set_freelist(&save.free_ids);
        Ok(fight)
    }
}
