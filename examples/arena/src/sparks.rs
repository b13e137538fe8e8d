//! What is left of an enemy. Sparks touch nothing, so one service moves them all.

use std::f32::consts::TAU;

use corekit_game::prelude::*;
use egui::{Pos2, Vec2};

use crate::{combat::Killed, world::World};

pub const MOST_SPARKS: usize = 3000;
const FADE_SECONDS: f32 = 0.6;

pub struct Spark {
    pub position: Pos2,
    pub velocity: Vec2,
    /// From 1 down to 0.
    pub glow: f32,
}

pub fn install(world: &World) {
    world.events.subscribe_with(scatter).detach();
    world.ticker.register_fn(drift).detach();
}

fn scatter(killed: &Killed, world: &mut World) {
    let World { sparks, rng, .. } = world;
    let radius = killed.kind.stats().radius;
    let count = ((radius * radius / 8.0) as usize).min(MOST_SPARKS - sparks.len());
    sparks.extend((0..count).map(|_| Spark {
        position: killed.position,
        velocity: Vec2::angled(TAU * rng.f32()) * radius * (8.0 + 24.0 * rng.f32()),
        glow: 1.0,
    }));
}

fn drift(tick: &mut Tick<World>) {
    let seconds = tick.delta_secs();
    tick.context.sparks.retain_mut(|spark| {
        spark.position += spark.velocity * spark.glow * seconds;
        spark.glow -= seconds / FADE_SECONDS;
        spark.glow > 0.0
    });
}
