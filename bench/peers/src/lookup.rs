//! Finding one service among 40 types and 8 tags, and counting on it.

use std::{
    any::{Any, TypeId},
    rc::Rc,
};

use ahash::AHashMap;
use bevy_ecs::prelude::{Resource, World};

use crate::{Case, Counter, Peer, common::SyncCounter, forty};

/// The tags that are registered.
pub const TAGS: [&str; 8] =
    ["music", "effects", "voice", "ambience", "menu", "radio", "alerts", "crowd"];

/// Lends a reference, and has no tags.
pub const BEVY: Peer<()> = ("bevy resource", bevy_resource);
/// Keyed by type and tag. Like ours, it hands out an `Rc`.
pub const AHASH: Peer<&str> = ("ahash map", ahash_map);

#[derive(Resource, Default)]
struct Service<const KIND: u64>(SyncCounter);

fn bevy_resource((): ()) -> Case {
    let mut world = World::new();
    forty!(K => world.init_resource::<Service<K>>());
    Case::new(1, world, |world| world.resource::<Service<7>>().0.add(1))
}

fn ahash_map(tag: &'static str) -> Case {
    let mut map = AHashMap::<_, Rc<dyn Any>>::new();
    forty!(K => map.insert((TypeId::of::<Service<K>>(), None), Rc::new(Service::<K>::default())));
    for tag in TAGS {
        map.insert((TypeId::of::<Counter>(), Some(tag)), Rc::new(Counter::default()));
    }
    Case::new(1, (map, tag), |(map, tag)| {
        let found = map[&(TypeId::of::<Counter>(), Some(*tag))].clone();
        found.downcast::<Counter>().unwrap().add(1);
    })
}
