//! Rooms of ten doors. Which lever opens which, and when, is in `assets/signals/doors.signals.ron`.

use crate::model::*;
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use corekit_bevy::prelude::*;

#[derive(Component)]
pub struct Room(pub u64);

/// Outlasts the doors' entities.
#[derive(Resource, Default)]
pub struct Opened(pub Vec<u64>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Opened>().add_action("door.open", open);
    for room in 0..3 {
        app.world_mut().spawn((Room(room), SignalGroup::new(format!("room {room}")), Disabled));
    }
}

fn open(
    In(id): In<EntityId>,
    mut doors: Query<&mut Door>,
    mut opened: ResMut<Opened>,
    mut log: ResMut<Log>,
) {
    doors.iter_mut().filter(|door| door.id == id.0).for_each(|mut door| door.is_open = true);
    opened.0.push(id.0);
    log.say(format!("door {}", id.0));
}

/// Streams these rooms in, and the others out.
pub fn stream(
    In(wanted): In<Vec<u64>>,
    rooms: Query<(Entity, &Room, Has<Disabled>)>,
    opened: Res<Opened>,
    mut commands: Commands,
) {
    for (entity, &Room(room), is_out) in &rooms {
        if !wanted.contains(&room) {
            commands.entity(entity).despawn_children().insert(Disabled);
        } else if is_out {
            commands.entity(entity).remove::<Disabled>();
            for id in room * 10..room * 10 + 10 {
                commands.spawn((Door { id, is_open: opened.0.contains(&id) }, ChildOf(entity)));
            }
        }
    }
}
