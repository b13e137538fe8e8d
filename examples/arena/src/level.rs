//! Levels. One owns its enemies, its services and its script, so replacing it is all the clean-up.

use std::{f32::consts::TAU, time::Duration};

use corekit_game::prelude::*;
use egui::{Pos2, Vec2};
use slotmap::SlotMap;

use crate::{
    Command, audio,
    body::{Body, FIELD},
    bullet::{Bullet, BulletId, MOST_BULLETS},
    enemy::{self, Enemy, EnemyId, Kind, MOST_ENEMIES},
    pause::{self, Pauses},
    player::{FULL_HEALTH, Player},
    world::World,
};

const LENGTH: Duration = Duration::from_secs(30);
const UNTIL_SURGE: Duration = Duration::from_secs(14);
const SPAWN_INTERVAL: Duration = Duration::from_millis(100);

pub struct Stage {
    pub name: &'static str,
    caption: &'static str,
    beats_per_minute: f32,
}

static STAGES: [Stage; 3] = [
    Stage { name: "The Shallows", caption: "Hold out for thirty seconds", beats_per_minute: 96.0 },
    Stage { name: "The Undertow", caption: "They know the way now", beats_per_minute: 124.0 },
    Stage { name: "The Maelstrom", caption: "Keep moving", beats_per_minute: 150.0 },
];

pub struct Level {
    /// Counts from 1. The stages come round again, with more enemies.
    pub number: u32,
    pub stage: &'static Stage,
    pub enemies: SlotMap<EnemyId, Enemy>,
    pub bullets: SlotMap<BulletId, Bullet>,
    /// The level's own scope, which falls back to the game's.
    pub services: ServiceProvider,
    played: Duration,
    guards: Vec<Subscription>,
}

impl Level {
    pub fn new(number: u32, game_services: &ServiceProvider) -> Self {
        Self {
            number,
            stage: &STAGES[(number as usize - 1) % STAGES.len()],
            enemies: SlotMap::with_capacity_and_key(MOST_ENEMIES),
            bullets: SlotMap::with_capacity_and_key(MOST_BULLETS),
            services: game_services.child(),
            played: Duration::ZERO,
            guards: Vec::new(),
        }
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.played.div_duration_f32(LENGTH)
    }

    /// Where the enemies come in. The gates creep round the edge of the field.
    pub fn gates(&self) -> impl Iterator<Item = Pos2> + use<> {
        let (count, turn) = (self.number + 4, self.played.as_secs_f32() * 0.05);
        (0..count).map(move |gate| on_edge(turn + TAU * gate as f32 / count as f32))
    }
}

fn on_edge(angle: f32) -> Pos2 {
    let direction = Vec2::angled(angle);
    (direction * (FIELD.max.to_vec2() / direction.abs()).min_elem()).to_pos2()
}

pub fn install(world: &World) {
    world.events.subscribe_with(restart).detach();
}

fn restart(command: &Command, world: &mut World) {
    if *command == Command::Restart {
        world.pauses = Pauses::default();
        world.player = Player::default();
        world.signals.library.clone().restore_with(&WiringState::default(), world);
        world.score.clone().set_with(0, world);
        start(world, 1);
    }
}

fn start(world: &mut World, number: u32) {
    world.level = Level::new(number, &world.services);
    world.sparks.clear();

    let stage = world.level.stage;
    world.level.guards = vec![
        world.signals.library.enable_group(&format!("level {number}")),
        world.ticker.schedule_fn(Schedule::FIXED.every(SPAWN_INTERVAL), spawn).into(),
        world.ticker.spawn(direct).into(),
        audio::play_music(world, stage.name, stage.beats_per_minute).into(),
    ];

    world.health.clone().set_with(FULL_HEALTH, world);
    pause::play_cutscene(world, stage.name, stage.caption);
    SignalAsset::dispatch_in(world, |world| &world.signals.level_started, &());
}

async fn direct(script: Script<World>) {
    script.wait(UNTIL_SURGE).await;
    script.with(surge).await;
    script.wait(LENGTH - UNTIL_SURGE).await;
    script.with(|world| start(world, world.level.number + 1)).await;
}

fn spawn(tick: &mut Tick<World>) {
    let world = &mut *tick.context;
    world.level.played += tick.time.delta();
    for gate in world.level.gates() {
        for _ in 0..3 {
            let kind = match world.rng.u32(..300) {
                0 => Kind::Brute,
                1..4 => Kind::Spitter,
                _ => Kind::Mite,
            };
            enter(world, kind, gate);
        }
    }
}

fn surge(world: &mut World) {
    for _ in 0..600 + 200 * world.level.number {
        let place = on_edge(TAU * world.rng.f32());
        enter(world, Kind::Mite, place);
    }
    pause::play_cutscene(world, "Surge", "From every side");
    SignalAsset::dispatch_in(world, |world| &world.signals.surge_began, &());
}

fn enter(world: &mut World, kind: Kind, near: Pos2) {
    let scatter = Vec2::angled(TAU * world.rng.f32()) * 24.0 * world.rng.f32();
    enemy::spawn(world, kind, Body::new(near + scatter, -near.to_vec2().normalized() * 140.0));
}
