//! The bullets of both sides. Each is a tick service of its own.

use corekit_game::prelude::*;
use egui::{Pos2, Vec2};

use crate::{
    body::{Body, FIELD},
    combat::{Damage, Target},
    player,
    world::World,
};

pub const MOST_BULLETS: usize = 3000;
const RADIUS: f32 = 4.0;

slotmap::new_key_type! { pub struct BulletId; }

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shot {
    /// From the player's gun.
    Bolt,
    /// From the player's nova.
    Shard,
    /// From a spitter.
    Spit,
}

impl Shot {
    fn speed(self) -> f32 {
        match self {
            Self::Bolt => 520.0,
            Self::Shard => 380.0,
            Self::Spit => 150.0,
        }
    }

    fn damage(self) -> i32 {
        match self {
            Self::Bolt => 1,
            Self::Shard => 2,
            Self::Spit => 5,
        }
    }
}

pub struct Bullet {
    pub shot: Shot,
    pub body: Body,
    _flight: Registration,
}

pub fn spawn(world: &mut World, shot: Shot, from: Pos2, angle: f32) {
    if world.level.bullets.len() < MOST_BULLETS {
        let speed = shot.speed() * (0.85 + 0.3 * world.rng.f32());
        world.level.bullets.insert_with_key(|id| Bullet {
            shot,
            body: Body::new(from, Vec2::angled(angle) * speed),
            _flight: world.ticker.register(Flight(id)),
        });
    }
}

struct Flight(BulletId);

impl Tickable<World> for Flight {
    fn schedule(&self) -> Schedule {
        Schedule::FIXED.batched()
    }

    fn tick(&mut self, tick: &mut Tick<World>) {
        let world = &mut *tick.context;
        let bullet = &mut world.level.bullets[self.0];
        bullet.body.step(tick.time.delta_secs());

        let (shot, position) = (bullet.shot, bullet.body.position);
        let struck = target_at(world, shot, position);
        if struck.is_some() || !FIELD.contains(position) {
            world.level.bullets.remove(self.0);
        }
        if let Some(target) = struck {
            world.fire(&Damage { target, amount: shot.damage() });
        }
    }
}

fn target_at(world: &World, shot: Shot, position: Pos2) -> Option<Target> {
    if shot == Shot::Spit {
        let is_hit = world.player.body.is_within(player::RADIUS + RADIUS, position);
        return is_hit.then_some(Target::Player);
    }
    let mut near = world.crowd.touching(position, RADIUS).map(|it| it.id);
    near.find(|id| world.level.enemies.contains_key(*id)).map(Target::Enemy)
}
