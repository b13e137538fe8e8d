//! Callbacks cannot be saved. A load adds them again, and gives each wait the time that it had left.

use std::error::Error;

use corekit_game::prelude::*;
use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::{
    combat::{self, Enemy},
    fight::Fight,
    hero,
    status::{self, Curse, Status},
};

#[derive(Serialize, Deserialize)]
struct Save {
    clock: SavedClock,
    until_enemy_turn: Wait,
    health: i32,
    has_health_bar: bool,
    enemies: Vec<(Entity, Enemy)>,
    /// So that later spawns get the same ids.
    free_ids: Vec<Entity>,
    curses: Vec<SavedCurse>,
}

#[derive(Serialize, Deserialize)]
struct SavedCurse {
    status: Status,
    victim: Entity,
    until_expiry: Wait,
    until_burn: Option<Wait>,
}

impl SavedCurse {
    fn of(curse: &Curse) -> Option<Self> {
        let until_burn = curse.burn.as_ref().and_then(Registration::remaining);
        let until_expiry = curse.expiry.remaining()?;
        Some(Self { status: curse.status, victim: curse.victim, until_expiry, until_burn })
    }
}

impl Fight {
    pub fn save(&self) -> Result<String, Box<dyn Error>> {
        if self.scene.cutscene.is_active() {
            return Err("a script cannot be saved, so wait for the cutscene to end".into());
        }
        Ok(ron::to_string(&Save {
            clock: self.game.ticker().clock(),
            until_enemy_turn: self.enemy_turn.remaining().ok_or("the enemies have no turn")?,
            health: self.health.get(),
            has_health_bar: !self.screen.health_bar.is_empty(),
            enemies: combat::enemies(&self.world),
            free_ids: self.world.freelist().collect(),
            curses: self.scene.curses.iter().filter_map(SavedCurse::of).collect(),
        })?)
    }

    pub fn load(file: &str) -> Result<Self, Box<dyn Error>> {
        let (save, mut fight) = (ron::from_str::<Save>(file)?, Self::empty());
        fight.game.ticker().set_clock(save.clock)?;
        fight.enemy_turn.set_remaining(save.until_enemy_turn)?;

        let frame = &mut fight.lend().1;
        frame.health.set_with(save.health, frame);
        if save.has_health_bar {
            hero::open_health_bar(frame);
        }
        for (entity, enemy) in save.enemies {
            combat::spawn(frame, entity, enemy);
        }
        frame.world.set_freelist(&save.free_ids);
        for saved in save.curses {
            let curse = status::curse(frame, saved.victim, saved.status, saved.until_expiry);
            if let (Some(burn), Some(wait)) = (&curse.burn, saved.until_burn) {
                burn.set_remaining(wait)?;
            }
        }
        Ok(fight)
    }
}
