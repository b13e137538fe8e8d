//! The player's ship.

use std::{f32::consts::TAU, time::Duration};

use corekit_game::prelude::*;

use crate::{
    Command,
    body::{Body, FIELD},
    bullet::{self, Shot},
    combat::{Damage, Target},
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
    pub health: i32,
    /// From 0 to 1.
    pub nova_charge: f32,
    /// What is left of slow motion, from 0 to 1.
    pub focus: f32,
    /// A timer, which is active for as long as the shield is up.
    shield: Subscription,
    died: Signal<(), World>,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            body: Body::default(),
            facing: 0.0,
            health: FULL_HEALTH,
            nova_charge: 1.0,
            focus: 1.0,
            shield: Subscription::default(),
            died: Signal::default(),
        }
    }
}

impl Player {
    /// Others can listen, but only the player can say that it died.
    pub fn on_died(&self) -> &SignalView<(), World> {
        &self.died
    }

    pub fn is_shielded(&self) -> bool {
        self.shield.is_active()
    }
}

pub fn install(world: &World) {
    let World { events, ticker, gameplay, .. } = world;
    ticker.schedule_fn(Schedule::FIXED, fly).with_priority(-10).gated_by(gameplay).detach();
    ticker.schedule_fn(Schedule::FIXED, shoot).with_priority(-10).gated_by(gameplay).detach();
    events.intercept_with(absorb).with_priority(-1).detach();
    events.subscribe_with(hurt).detach();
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

fn absorb(damage: &Damage, world: &mut World) -> Flow {
    Flow::consumed_if(damage.target == Target::Player && world.player.is_shielded())
}

fn hurt(damage: &Damage, world: &mut World) {
    if damage.target != Target::Player {
        return;
    }
    world.player.shield =
        world.ticker.after(SHIELD_TIME, shield_down).gated_by(&world.gameplay).into();
    SignalAsset::dispatch_in(world, |world| &world.signals.player_hurt, &damage.amount);
    set_health(world, world.player.health - damage.amount);
    if world.player.health == 0 {
        Signal::dispatch_in(world, |world| &world.player.died, &());
    }
}

fn shield_down(_: &mut Tick<World>) {}

pub fn set_health(world: &mut World, health: i32) {
    let health = health.max(0);
    world.player.health = health;
    SignalAsset::dispatch_in(world, |world| &world.signals.health_changed, &health);
}
