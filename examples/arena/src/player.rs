//! The player's ship.

use std::{f32::consts::TAU, time::Duration};

use corekit_game::prelude::*;

use crate::{
    Command,
    body::{Body, FIELD},
    bullet::{self, Shot},
    combat::{Damage, PLAYER},
    pause,
    world::World,
};

pub const RADIUS: f32 = 10.0;
pub const FULL_HEALTH: i32 = 100;
const SPEED: f32 = 260.0;
const BOLTS_PER_STEP: u32 = 9;
const NOVA_SHARDS: u16 = 1800;
const NOVA_CHARGE_SECONDS: f32 = 6.0;
const SHIELD_TIME: Duration = Duration::from_millis(600);

pub struct Player {
    pub body: Body,
    pub facing: f32,
    /// From 0 to 1.
    pub nova_charge: f32,
    /// What is left of slow motion, from 0 to 1.
    pub focus: f32,
    /// A timer, which is active for as long as the shield is up.
    shield: Subscription,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            body: Body::default(),
            facing: 0.0,
            nova_charge: 1.0,
            focus: 1.0,
            shield: Subscription::default(),
        }
    }
}

impl Player {
    pub fn is_shielded(&self) -> bool {
        self.shield.is_active()
    }
}

pub fn install(world: &mut World) {
    world.health.clone().observe_with(world, announce_health).detach();
    let World { events, ticker, gameplay, .. } = world;
    ticker.schedule_fn(Schedule::FIXED, fly).with_priority(-10).detach();
    ticker.schedule_fn(Schedule::FIXED, shoot).with_priority(-10).detach();
    events.at(PLAYER).intercept_with(absorb).detach();
    events.at(PLAYER).subscribe_with(hurt).detach();
    events.subscribe_with(fire_nova).gated_by(gameplay).detach();
}

fn fly(tick: &mut Tick<World>) {
    let seconds = tick.delta_secs();
    let World { player, controls, .. } = tick.context;
    player.body.steer(controls.movement.normalized() * SPEED, 10.0 * seconds);
    player.body.step(seconds);
    player.body.position = FIELD.shrink(RADIUS).clamp(player.body.position);
    player.facing = (controls.aim - player.body.position).angle();
    player.nova_charge = (player.nova_charge + seconds / NOVA_CHARGE_SECONDS).min(1.0);
}

fn shoot(tick: &mut Tick<World>) {
    let world = &mut *tick.context;
    for _ in 0..BOLTS_PER_STEP {
        let angle = world.player.facing + (world.rng.f32() - world.rng.f32()) * 0.4;
        bullet::spawn(world, Shot::Bolt, world.player.body.position, angle);
    }
}

fn fire_nova(command: &Command, world: &mut World) {
    if *command == Command::Nova && world.player.nova_charge >= 1.0 {
        world.player.nova_charge = 0.0;
        for shard in 0..NOVA_SHARDS {
            let angle = TAU * f32::from(shard) / f32::from(NOVA_SHARDS);
            bullet::spawn(world, Shot::Shard, world.player.body.position, angle);
        }
        SignalAsset::dispatch_in(world, |world| &world.signals.nova_fired, &());
    }
}

fn absorb(_: &Damage, world: &mut World) -> Flow {
    Flow::consumed_if(world.player.is_shielded())
}

fn hurt(damage: &Damage, world: &mut World) {
    world.player.shield = world.ticker.after(SHIELD_TIME, |_| {}).into();
    SignalAsset::dispatch_in(world, |world| &world.signals.player_hurt, &damage.amount);
    world.health.clone().set_with((world.health.get() - damage.amount).max(0), world);
}

fn announce_health(health: &i32, world: &mut World) {
    SignalAsset::dispatch_in(world, |world| &world.signals.health_changed, health);
    if *health == 0 {
        pause::end_game(world);
    }
}
