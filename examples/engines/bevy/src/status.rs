//! Hits, and the effects that change them. An effect is a child of its owner, and so ends with it.

use crate::model::*;
use bevy::prelude::*;
use corekit_bevy::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(EntityEvent, Clone, MapEntities, Serialize, Deserialize)]
pub struct Hit {
    #[entities]
    pub entity: Entity,
    #[entities]
    pub by: Option<Entity>,
    pub amount: i32,
}

pub fn plugin(app: &mut App) {
    app.add_saved_event::<Hit>("hit").add_observer(take_hold).add_handler(land);
}

pub fn afflict(commands: &mut Commands, entity: Entity, status: Status, millis: u64) {
    commands.spawn((status, ChildOf(entity))).despawn_after(ms(millis));
    if let Status::Poison(amount) = status {
        let hit = Hit { entity, by: None, amount };
        (1..=millis / 500).for_each(|beat| commands.enqueue_after(ms(500 * beat), hit.clone()));
    }
}

/// Runs for a loaded effect as for a new one.
fn take_hold(add: On<Add, Status>, effects: Query<(&Status, &ChildOf)>, mut commands: Commands) {
    let Ok((&status, &ChildOf(owner))) = effects.get(add.entity) else { return };
    let handler = match status {
        Status::Poison(_) => return,
        Status::Shield => Handler::modifier(halve),
        Status::Thorns(amount) => Handler::new(move |hit: InRef<Hit>, mut commands: Commands| {
            hit.by.into_iter().for_each(|entity| commands.propose(Hit { entity, by: None, amount }))
        }),
    };
    // Ahead of `land`, so that thorns answer a killing blow.
    commands.entity(add.entity).insert(handler.at(owner).with_priority(-1));
}

fn halve(mut hit: InMut<Hit>) -> Flow {
    hit.amount /= 2;
    Flow::consumed_if(hit.amount == 0)
}

fn land(
    hit: InRef<Hit>,
    mut actors: Query<(&mut Hp, &Uid, &Kind)>,
    mut log: ResMut<Log>,
    mut commands: Commands,
) {
    let Ok((mut hp, uid, &kind)) = actors.get_mut(hit.entity) else { return };
    hp.0 -= hit.amount;
    log.say(format!("hit {} for {}", uid.0, hit.amount));
    if hp.0 <= 0 {
        commands.entity(hit.entity).despawn();
        commands.dispatch("died", kind);
    }
}
