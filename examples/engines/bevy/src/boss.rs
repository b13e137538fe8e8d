//! A boss whose coming moves are delayed events, so a save holds them and a stun cancels them.

use crate::{model::*, status::Hit};
use bevy::prelude::*;
use corekit_bevy::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Step {
    Windup,
    Slam,
    Bolt,
}

#[derive(EntityEvent, Clone, MapEntities, Serialize, Deserialize)]
struct Move {
    #[entities]
    entity: Entity,
    step: Step,
}

pub fn plugin(app: &mut App) {
    app.add_saved_event::<Move>("boss move").add_handler(act);
}

/// Drops what the boss was about to do, and has it begin after `millis`. A new boss is stunned for 0.
pub fn stun(commands: &mut Commands, entity: Entity, millis: u64) {
    commands.entity(entity).cancel_delayed::<Move>();
    commands.enqueue_after(ms(millis), Move { entity, step: Step::Windup });
    commands.enqueue_after(ms(millis + 300), Move { entity, step: Step::Bolt });
}

fn act(
    InRef(&Move { entity: boss, step }): InRef<Move>,
    health: Query<&Hp>,
    actors: Query<(Entity, &Uid)>,
    mut log: ResMut<Log>,
    mut commands: Commands,
) {
    let is_enraged = health.get(boss).is_ok_and(|hp| hp.0 <= 100);
    let (next, wait, strike) = match step {
        Step::Windup => (Step::Slam, 700, None),
        Step::Slam => (Step::Windup, 900, Some((1, if is_enraged { 8 } else { 6 }))),
        Step::Bolt => (Step::Bolt, 300, is_enraged.then_some((2, 1))),
    };
    commands.enqueue_after(ms(wait), Move { entity: boss, step: next });
    if let Step::Windup = step {
        log.say("windup");
    } else if let Some((hero, amount)) = strike
        && let Some(entity) = find(&actors, hero)
    {
        commands.propose(Hit { entity, by: Some(boss), amount });
    }
}
