//! A saved game: our entities, and the plugins' state for all that is under way.

use crate::{doors::*, model::*};
use bevy::prelude::*;
use corekit_bevy::prelude::*;

type Actor = (Entity, (Uid, Hp, Kind), Vec<(Entity, Status)>);
/// The actors with their effects, the rooms that are in, and the doors that are open.
type Save = (Vec<Actor>, Vec<u64>, Vec<u64>, SavedState);

pub fn save(world: &mut World) -> Result<String> {
    let rooms = world.query::<&Room>().iter(world).map(|room| room.0).collect();
    let mut actors = world.query::<(Entity, &Uid, &Hp, &Kind, Option<&Children>)>();
    let actors = actors.iter(world).map(|(id, &uid, &hp, &kind, children)| {
        let effects = children.into_iter().flatten().filter_map(|&it| Some((it, *world.get(it)?)));
        (id, (uid, hp, kind), effects.collect())
    });
    let opened = world.resource::<Opened>().0.clone();
    Ok(ron::to_string::<Save>(&(actors.collect(), rooms, opened, world.save_state()?))?)
}

pub fn load(world: &mut World, text: &str) -> Result {
    let (actors, rooms, opened, state): Save = ron::from_str(text)?;
    let mut ids = EntityHashMap::new();
    for (old, actor, effects) in actors {
        let new = world.spawn(actor).id();
        ids.insert(old, new);
        ids.extend(effects.iter().map(|&(old, it)| (old, world.spawn((it, ChildOf(new))).id())));
    }
    world.insert_resource(Opened(opened));
    world.run_system_cached_with(stream, rooms)?;
    world.restore_state(&state, &ids)
}
