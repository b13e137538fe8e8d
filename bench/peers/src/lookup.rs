//! Finding one service among 16 types and 8 tags, and counting on it.

use std::{
    any::{Any, TypeId},
    rc::Rc,
};

use ahash::AHashMap;
use bevy_ecs::prelude::{Resource, World};
use harness::{Case, Counter, Peer};

use crate::{dispatch::SyncCounter, sixteen_times};

/// The tags that are registered.
pub const TAGS: [&str; 8] =
    ["music", "effects", "voice", "ambience", "menu", "radio", "alerts", LONG_TAG];
pub const LONG_TAG: &str = "levels/harbour/district-7/ambience";

/// The tag to look for, if any.
pub type Tag = Option<&'static str>;

/// Keyed by type and tag. Like ours, it hands out an `Rc`.
pub const AHASH: Peer<Tag> = ("ahash map", ahash_map);
/// The same, asked for a type that it lacks.
pub const AHASH_MISS: Peer<Tag> = ("ahash map", ahash_miss);
/// A map of tagged `Rc`s for each type, walked whole.
pub const ANYMAP_WALK: Peer<Tag> = ("Vec in anymap3", anymap_walk);
// These two have no tags, and lend a reference.
pub const ANYMAP: Peer<Tag> = ("anymap3", anymap);
pub const BEVY: Peer<Tag> = ("bevy resource", bevy_resource);

#[derive(Default)]
struct Service<const KIND: u64>(Counter);

type Map = AHashMap<(TypeId, Tag), Rc<dyn Any>>;

fn map() -> Map {
    let mut map = Map::new();
    sixteen_times!(K => map.insert((TypeId::of::<Service<K>>(), None), Rc::new(Service::<K>::default())));
    for tag in TAGS {
        map.insert((TypeId::of::<Service<7>>(), Some(tag)), Rc::new(Service::<7>::default()));
    }
    map
}

#[inline]
fn get<T: 'static>(map: &Map, tag: Tag) -> Option<Rc<T>> {
    map.get(&(TypeId::of::<T>(), tag))?.clone().downcast().ok()
}

fn ahash_map(tag: Tag) -> Case {
    match tag {
        None => Case::new(1, map(), |map| get::<Service<7>>(map, None).unwrap().0.add(1)),
        Some(tag) => Case::new(1, (map(), tag), |(map, tag)| {
            get::<Service<7>>(map, Some(tag)).unwrap().0.add(1);
        }),
    }
}

fn ahash_miss(_: Tag) -> Case {
    Case::new(1, (map(), Counter::default()), |(map, misses)| {
        misses.add(get::<Service<99>>(map, None).is_none().into());
    })
}

fn any_map() -> anymap3::AnyMap {
    let mut map = anymap3::AnyMap::new();
    sixteen_times!(K => _ = map.insert(Service::<K>::default()));
    map
}

fn anymap(_: Tag) -> Case {
    Case::new(1, any_map(), |map| map.get::<Service<7>>().unwrap().0.add(1))
}

fn anymap_walk(_: Tag) -> Case {
    let mut map = any_map();
    map.insert(TAGS.map(|tag| (tag, Rc::new(Service::<7>::default()))).to_vec());
    Case::new(TAGS.len() as u64, map, |map| {
        let tagged = map.get::<Vec<(&str, Rc<Service<7>>)>>().unwrap();
        tagged.iter().for_each(|(_, service)| service.0.add(1));
    })
}

#[derive(Resource, Default)]
struct Shared<const KIND: u64>(SyncCounter);

fn bevy_resource(_: Tag) -> Case {
    let mut world = World::new();
    sixteen_times!(K => _ = world.init_resource::<Shared<K>>());
    Case::new(1, world, |world| world.resource::<Shared<7>>().0.add(1))
}
