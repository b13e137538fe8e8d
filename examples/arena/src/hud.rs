//! What the HUD shows. The actions in `wiring.rs` change it, and it animates in real time.

use corekit_game::prelude::*;

use crate::world::World;

const TOAST_SECONDS: f32 = 4.0;

#[derive(Default)]
pub struct Hud {
    pub health: Gauge,
    pub score: Gauge,
    pub toast: String,
    /// This and the next two fade from 1 to 0.
    pub toast_glow: f32,
    pub flash: f32,
    pub shake: f32,
}

/// A number that glides to its value.
#[derive(Default)]
pub struct Gauge {
    pub value: i32,
    pub shown: f32,
}

impl Hud {
    /// A weaker shake does not cut a stronger one short.
    pub fn shake(&mut self, strength: f32) {
        self.shake = self.shake.max(strength).min(1.0);
    }

    pub fn show_toast(&mut self, text: &str) {
        text.clone_into(&mut self.toast);
        self.toast_glow = 1.0;
    }
}

pub fn install(world: &World) {
    world.ticker.schedule_fn(Schedule::LATE, animate).detach();
}

fn animate(tick: &mut Tick<World>) {
    let seconds = tick.real_delta_secs();
    let Hud { health, score, toast_glow, flash, shake, .. } = &mut tick.context.hud;
    for gauge in [health, score] {
        gauge.shown += (gauge.value as f32 - gauge.shown) * (8.0 * seconds).min(1.0);
    }
    for (glow, fade_seconds) in [(toast_glow, TOAST_SECONDS), (flash, 0.6), (shake, 0.5)] {
        *glow = (*glow - seconds / fade_seconds).max(0.0);
    }
}
