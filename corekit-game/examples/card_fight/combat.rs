//! Hits and deaths. Each event says whom it is about, so a handler can listen to one entity.

use std::time::Duration;

use corekit_game::prelude::*;
use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::fight::{Frame, Lent};

pub const TURN: Duration = Duration::from_millis(1500);

/// Components are plain data: what listens to an entity is kept by the bus.
#[derive(Clone, Serialize, Deserialize)]
pub struct Enemy {
    pub name: String,
    pub health: i32,
    pub attack: i32,
    /// Each doubles the damage that it takes.
    pub exposures: u32,
    /// Whom it bursts over as it dies.
    pub neighbour: Option<Entity>,
}

#[derive(Serialize, Deserialize)]
pub struct Hit {
    pub attacker: Option<Entity>,
    pub victim: Entity,
    pub amount: i32,
}

struct Died(Entity);

#[derive(Serialize, Deserialize)]
pub struct EnemyTurn;

impl Event for EnemyTurn {}

impl Event for Hit {
    fn target(&self) -> Option<u64> {
        Some(id(self.victim))
    }
}

impl Event for Died {
    fn target(&self) -> Option<u64> {
        Some(id(self.0))
    }
}

pub fn id(entity: Entity) -> u64 {
    entity.to_bits().get()
}

pub fn install(events: &EventBus<Lent>) {
    events.save_as::<Hit>("hit");
    events.save_as::<EnemyTurn>("enemy turn");
    events.subscribe_with(enemies_attack).detach();
    // Last, so that the dead entity's own handlers still find it.
    events.subscribe_with(|died: &Died, frame| despawn(frame, died.0)).with_priority(1).detach();
}

/// Gives `entity` a body and its handlers, in a new game or a loaded one.
pub fn spawn(frame: &mut Frame, entity: Entity, enemy: Enemy) {
    let its = frame.events.at(id(entity));
    its.modify_with(expose).detach();
    its.subscribe_with(wound).detach();
    if let Some(victim) = enemy.neighbour {
        // Delayed, not fired, so a chain of any length nests no deeper than one link.
        let burst = Hit { attacker: None, victim, amount: 3 };
        its.once_with(|_: &Died, frame| frame.delay(Duration::ZERO, burst)).detach();
    }
    frame.world.spawn_at(entity, (enemy,));
}

pub fn despawn(frame: &mut Frame, entity: Entity) {
    frame.events.at(id(entity)).clear();
    frame.world.despawn(entity).expect("an entity dies once");
}

pub fn enemy<'a>(frame: &'a mut Frame, entity: Entity) -> &'a mut Enemy {
    frame.world.query_one_mut::<&mut Enemy>(entity).expect("cleared on despawn")
}

fn expose(hit: &mut Hit, frame: &mut Frame) -> Flow {
    hit.amount <<= enemy(frame, hit.victim).exposures;
    Flow::Continue
}

fn wound(hit: &Hit, frame: &mut Frame) {
    let enemy = enemy(frame, hit.victim);
    enemy.health -= hit.amount;
    let Enemy { name, health, .. } = enemy.clone();
    if health > 0 {
        frame.say(format!("the {name} takes {} and has {health} left", hit.amount));
    } else {
        frame.say(format!("the {name} takes {} and dies", hit.amount));
        frame.events.fire_with(&Died(hit.victim), frame);
    }
}

fn enemies_attack(_: &EnemyTurn, frame: &mut Frame) {
    frame.delay(TURN, EnemyTurn);
    if frame.fighting.is_locked() {
        return;
    }
    for (attacker, enemy) in enemies(frame.world).into_iter().filter(|(_, it)| it.attack > 0) {
        frame.delay(
            Duration::ZERO,
            Hit { attacker: Some(attacker), victim: frame.hero, amount: enemy.attack },
        );
    }
}

/// By id, since the order of a query does not survive a save.
pub fn enemies(world: &hecs::World) -> Vec<(Entity, Enemy)> {
    let mut query = world.query::<(Entity, &Enemy)>();
    let mut all: Vec<_> = query.iter().map(|(entity, enemy)| (entity, enemy.clone())).collect();
    all.sort_by_key(|(entity, _)| entity.id());
    all
}
