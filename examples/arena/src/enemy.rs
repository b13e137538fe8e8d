//! The enemies. Each is a tick service of its own.

use corekit_game::prelude::*;
use egui::{Pos2, Vec2};

use crate::{
    body::Body,
    bullet::{self, Shot},
    combat::{Damage, Target},
    player,
    world::World,
};

pub const MOST_ENEMIES: usize = 4000;
const SPITS_PER_SECOND: f32 = 0.25;

slotmap::new_key_type! { pub struct EnemyId; }

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Comes in thousands.
    Mite,
    /// Circles at a distance and shoots.
    Spitter,
    /// Slow and tough, and bursts into mites.
    Brute,
}

pub struct Stats {
    pub radius: f32,
    pub points: i32,
    health: i32,
    bite: i32,
    speed: f32,
}

impl Kind {
    pub fn stats(self) -> Stats {
        match self {
            Self::Mite => Stats { radius: 6.0, points: 1, health: 4, bite: 4, speed: 70.0 },
            Self::Spitter => Stats { radius: 9.0, points: 10, health: 14, bite: 6, speed: 55.0 },
            Self::Brute => Stats { radius: 14.0, points: 50, health: 120, bite: 15, speed: 40.0 },
        }
    }
}

pub struct Enemy {
    pub kind: Kind,
    pub body: Body,
    pub health: i32,
    /// Removing the enemy from its level drops this, which takes its service out of the loop.
    _chase: Registration,
}

pub fn spawn(world: &mut World, kind: Kind, body: Body) {
    if world.level.enemies.len() < MOST_ENEMIES {
        world.level.enemies.insert_with_key(|id| Enemy {
            kind,
            body,
            health: kind.stats().health,
            _chase: world.ticker.register(Chase(id)),
        });
    }
}

struct Chase(EnemyId);

impl Tickable<World> for Chase {
    fn schedule(&self) -> Schedule {
        Schedule::FIXED.batched()
    }

    fn tick(&mut self, tick: &mut Tick<World>) {
        let (world, seconds) = (&mut *tick.context, tick.time.delta_secs());
        let prey = world.player.body.position;
        let Enemy { kind, body, .. } = &mut world.level.enemies[self.0];
        let (kind, stats) = (*kind, kind.stats());

        let others = world.crowd.touching(body.position, stats.radius * 1.6);
        let elbow_room =
            others.fold(Vec2::ZERO, |sum, it| sum + (body.position - it.position).normalized());
        let heading = course(kind, body.position, prey) + elbow_room * 0.7;
        body.steer(heading * stats.speed, 3.0 * seconds);
        body.step(seconds);

        let body = *body;
        if body.is_within(stats.radius + player::RADIUS, prey) {
            world.fire(&Damage { target: Target::Player, amount: stats.bite });
            world.fire(&Damage { target: Target::Enemy(self.0), amount: stats.health });
        } else if kind == Kind::Spitter && world.rng.f32() < SPITS_PER_SECOND * seconds {
            bullet::spawn(world, Shot::Spit, body.position, (prey - body.position).angle());
        }
    }
}

/// Everything comes in at a slant, which winds the swarm into a spiral.
fn course(kind: Kind, position: Pos2, prey: Pos2) -> Vec2 {
    let inward = (prey - position).normalized();
    match kind {
        Kind::Mite => inward * 0.7 + inward.rot90() * 0.7,
        Kind::Spitter if position.distance(prey) < 340.0 => -inward.rot90(),
        Kind::Spitter | Kind::Brute => inward,
    }
}
