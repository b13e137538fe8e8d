//! Despawning an entity later, and ending what the bus keeps for it.

use bevy_ecs::{entity::MapEntities, lifecycle::HookContext, prelude::*, world::DeferredWorld};
use corekit_game::events::Handlers;
use serde::{Deserialize, Serialize};

use super::GameWorld;

/// The delayed event behind `despawn_after`.
#[derive(EntityEvent, Clone, MapEntities, Serialize, Deserialize)]
pub(super) struct Expired(#[entities] pub Entity);

pub(super) fn expire(InRef(&Expired(entity)): InRef<Expired>, mut commands: Commands) {
    commands.entity(entity).try_despawn();
}

/// Marks the entities that the bus keeps something for, so that other despawns cost nothing. Sparse,
/// so that marking one does not move its components or reorder a query's results.
#[derive(Component)]
#[component(storage = "SparseSet", on_remove = clear)]
struct Target;

fn clear(mut world: DeferredWorld, hook: HookContext) {
    let target = hook.entity.to_bits();
    world.commands().queue(move |world: &mut World| world.game().events().at(target).clear());
}

/// The entity's place on the bus, which its despawn will clear. `None` if it has despawned already.
pub(super) fn place_of(world: &mut World, entity: Entity) -> Option<Handlers<World>> {
    let mut found = world.get_entity_mut(entity).ok()?;
    if !found.contains::<Target>() {
        found.insert(Target);
    }
    Some(world.game().events().at(entity.to_bits()))
}
