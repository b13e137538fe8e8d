//! Restoring the game, with the entities in its events changed to their new ids.

use std::any::type_name;

use bevy_ecs::{
    entity::{EntityHashMap, MapEntities},
    prelude::*,
};
use corekit_game::GameState;

use super::{GameEvent, Kit, despawn::place_of};
use crate::command::problem;

/// The restore that is under way.
#[derive(Default)]
pub(super) struct Remap {
    entities: EntityHashMap<Entity>,
    /// Whom the events are about now.
    targets: Vec<Entity>,
    /// A type whose `MapEntities` passes its target over.
    unmapped: Option<&'static str>,
}

impl Remap {
    pub fn apply<E: GameEvent + MapEntities>(&mut self, event: &mut E) {
        let expected = event.target().map(|old| self.get_mapped(old));
        event.map_entities(self);
        if event.target() != expected {
            self.unmapped = Some(type_name::<E>());
        }
        self.targets.extend(event.target());
    }
}

impl EntityMapper for Remap {
    /// Left as it is, the id of an entity that was not saved could now be another's.
    fn get_mapped(&mut self, old: Entity) -> Entity {
        self.entities.get(&old).copied().unwrap_or(Entity::PLACEHOLDER)
    }

    fn set_mapped(&mut self, old: Entity, new: Entity) {
        self.entities.insert(old, new);
    }
}

pub(crate) fn restore(
    world: &mut World,
    state: &GameState,
    entities: &EntityHashMap<Entity>,
) -> Result {
    let none = || problem("the state is of an app with `CoreKitPlugin`; add that first");
    let Kit { game, remap, .. } = world.get_non_send().ok_or_else(none)?;
    let game = game.clone();
    remap.replace(Remap { entities: entities.clone(), ..Remap::default() });
    let outcome = game.restore(state);
    let Remap { targets, unmapped, .. } = remap.take();
    outcome.map_err(unsaved)?;
    if let Some(event) = unmapped {
        game.events().clear_queue();
        return Err(problem(format_args!("mark the entity of `{event}` with `#[entities]`")));
    }
    let restored = game.events().delayed_len();
    for entity in targets {
        if place_of(world, entity).is_none() {
            game.events().at(entity.to_bits()).clear();
        }
    }
    let lost = restored - game.events().delayed_len();
    if lost > 0 {
        tracing::warn!("delayed events left out, since their entities were not restored: {lost}");
    }
    Ok(())
}

/// The bus's own advice is to call `save_as`, which would leave the entities unmapped.
pub(crate) fn unsaved(error: impl ToString) -> BevyError {
    problem(error.to_string().replace("`save_as`", "`add_saved_event`"))
}
