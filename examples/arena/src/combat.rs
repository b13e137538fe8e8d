//! Damage, which goes over the bus so that what deals it knows nothing of what follows.

use std::f32::consts::TAU;

use corekit_game::prelude::*;
use egui::{Pos2, Vec2};

use crate::{
    body::Body,
    enemy::{self, EnemyId, Kind},
    world::World,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Player,
    Enemy(EnemyId),
}

/// Fired at once, so that two bullets are not spent on one kill.
pub struct Damage {
    pub target: Target,
    pub amount: i32,
}

/// Queued until the end of the frame.
pub struct Killed {
    pub kind: Kind,
    pub position: Pos2,
}

/// The player's id on the bus. The enemies share one handler, so they need none.
pub const PLAYER: u64 = 0;

impl Event for Damage {
    fn target(&self) -> Option<u64> {
        (self.target == Target::Player).then_some(PLAYER)
    }
}

impl Event for Killed {}

pub fn install(world: &mut World) {
    world.score.clone().observe_with(world, announce_score).detach();
    world.events.subscribe_with(hurt_enemy).detach();
    world.events.subscribe_with(award_points).detach();
    world.events.subscribe_with(burst_brute).detach();
}

fn hurt_enemy(damage: &Damage, world: &mut World) {
    let Target::Enemy(id) = damage.target else { return };
    let enemy = &mut world.level.enemies[id];
    enemy.health -= damage.amount;
    if enemy.health <= 0 {
        let killed = Killed { kind: enemy.kind, position: enemy.body.position };
        world.events.enqueue(killed).expect("the queue is far longer than the list of enemies");
        world.level.enemies.remove(id);
    }
}

fn award_points(killed: &Killed, world: &mut World) {
    let score = world.score.clone();
    score.set_with(score.get().saturating_add(killed.kind.stats().points), world);
}

fn announce_score(score: &i32, world: &mut World) {
    SignalAsset::dispatch_in(world, |world| &world.signals.score_changed, score);
}

fn burst_brute(killed: &Killed, world: &mut World) {
    const BROOD: u8 = 16;
    if killed.kind == Kind::Brute {
        for mite in 0..BROOD {
            let outward = Vec2::angled(TAU * f32::from(mite) / f32::from(BROOD));
            let body = Body::new(killed.position + outward * 10.0, outward * 160.0);
            enemy::spawn(world, Kind::Mite, body);
        }
        SignalAsset::dispatch_in(world, |world| &world.signals.brute_burst, &());
    }
}
