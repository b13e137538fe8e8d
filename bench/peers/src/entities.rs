//! Many entities, each with two unlike handlers of its own for being hit.

use std::{cell::RefCell, rc::Rc};

use ahash::AHashMap;
use bevy_ecs::prelude as bevy;
use evenio::prelude as ev;

use crate::{
    Case, Peer,
    common::{Handler, SafeList, Snapshot, Stats, bevy_world, evenio_world, rng},
};

/// Each entity holds its list.
pub const SAFE: Peer<Workload> = ("safe list", |it| case(it, OwnLists::default()));
/// The lists are found by id, as on a bus.
pub const SAFE_MAP: Peer<Workload> = ("safe lists in an ahash map", |it| case(it, Map::default()));
pub const BEVY: Peer<Workload> = ("bevy entity observers", |it| case(it, bevy_world()));
/// evenio has no handlers for one entity: two shared ones read the id from the target's component.
pub const EVENIO: Peer<Workload> = ("evenio targeted events", |it| case(it, evenio_handlers()));

/// What a step does, among how many entities.
#[derive(Clone, Copy)]
pub enum Workload {
    /// Hits one at random.
    Hit(usize),
    /// Despawns one at random, and spawns another.
    Replace(usize),
}

/// A way to give entities handlers, with the context that it lends.
pub trait Entities: 'static {
    /// What the game keeps for each entity.
    type Entity: 'static;

    /// An entity with the handlers [`hurt`] and [`flash`]. No `id` comes twice.
    fn spawn(&mut self, id: u64) -> Self::Entity;

    /// Frees its handlers. By default, dropping it does that.
    #[inline]
    fn despawn(&mut self, _entity: Self::Entity) {}

    /// Calls its handlers.
    fn hit(&mut self, entity: &Self::Entity, amount: u64);
}

/// An entity's first handler. Both count the id, so that hitting the wrong entity fails the case.
#[inline]
pub fn hurt(id: u64) -> impl Handler<u64> {
    move |amount: &u64, stats: &mut Stats| stats.add(0, amount + id)
}

/// An entity's second handler.
#[inline]
pub fn flash(id: u64) -> impl Handler<u64> {
    move |amount: &u64, stats: &mut Stats| stats.add(1, amount + 2 * id)
}

/// What a hit of 1 adds to the totals.
fn work(id: u64) -> u64 {
    2 + 3 * id
}

/// The workload, in an empty `world`.
pub fn case<W: Entities>(workload: Workload, mut world: W) -> Case {
    let (Workload::Hit(size) | Workload::Replace(size)) = workload;
    let entities: Vec<_> = (0..size as u64).map(|id| world.spawn(id)).collect();
    let picks = move |steps| {
        let mut replay = rng();
        (0..steps).map(move |_| replay.usize(..size))
    };
    match workload {
        Workload::Hit(_) => Case::expecting(
            (world, entities, rng(), 1),
            move |(world, entities, rng, amount)| world.hit(&entities[rng.usize(..size)], *amount),
            move |_, steps| picks(steps).map(|id| work(id as u64)).sum(),
        ),
        Workload::Replace(_) => Case::expecting(
            (world, entities, rng(), size as u64),
            move |(world, entities, rng, next_id)| {
                let new = world.spawn(*next_id);
                world.despawn(std::mem::replace(&mut entities[rng.usize(..size)], new));
                *next_id += 1;
            },
            move |(world, entities, ..), steps| {
                entities.iter().for_each(|entity| world.hit(entity, 1));
                let mut ids: Vec<_> = (0..size as u64).collect();
                picks(steps).zip(size as u64..).for_each(|(slot, id)| ids[slot] = id);
                ids.into_iter().map(work).sum()
            },
        ),
    }
}

/// One entity's list.
#[inline]
pub fn safe_list(id: u64) -> SafeList<u64> {
    let list = SafeList::default();
    list.add(hurt(id));
    list.add(flash(id));
    list
}

#[derive(Default)]
struct OwnLists(Stats);

impl Entities for OwnLists {
    type Entity = SafeList<u64>;

    fn spawn(&mut self, id: u64) -> SafeList<u64> {
        safe_list(id)
    }

    #[inline]
    fn hit(&mut self, list: &SafeList<u64>, amount: u64) {
        list.dispatch(&amount, &mut self.0);
    }
}

#[derive(Default)]
struct Map {
    lists: RefCell<AHashMap<u64, Snapshot<u64>>>,
    stats: Stats,
}

impl Map {
    fn add(&self, id: u64, handler: impl Handler<u64>) {
        let mut lists = self.lists.borrow_mut();
        Rc::make_mut(lists.entry(id).or_default()).push(Rc::new(handler));
    }
}

impl Entities for Map {
    type Entity = u64;

    fn spawn(&mut self, id: u64) -> u64 {
        self.add(id, hurt(id));
        self.add(id, flash(id));
        id
    }

    fn despawn(&mut self, id: u64) {
        self.lists.get_mut().remove(&id);
    }

    #[inline]
    fn hit(&mut self, id: &u64, amount: u64) {
        let snapshot = self.lists.borrow().get(id).cloned();
        if let Some(snapshot) = snapshot {
            snapshot.iter().for_each(|handler| handler(&amount, &mut self.stats));
        }
    }
}

#[derive(bevy::EntityEvent)]
struct EntityHit {
    entity: bevy::Entity,
    amount: u64,
}

fn observe(entity: &mut bevy::EntityWorldMut, handler: impl Handler<u64>) {
    entity.observe(move |hit: bevy::On<EntityHit>, mut stats: bevy::ResMut<Stats>| {
        handler(&hit.amount, &mut stats);
    });
}

impl Entities for bevy::World {
    type Entity = bevy::Entity;

    fn spawn(&mut self, id: u64) -> bevy::Entity {
        let mut entity = self.spawn_empty();
        observe(&mut entity, hurt(id));
        observe(&mut entity, flash(id));
        entity.id()
    }

    fn despawn(&mut self, entity: bevy::Entity) {
        assert!(bevy::World::despawn(self, entity));
    }

    #[inline]
    fn hit(&mut self, &entity: &bevy::Entity, amount: u64) {
        self.trigger(EntityHit { entity, amount });
    }
}

#[derive(ev::TargetedEvent)]
struct TargetedHit(u64);

#[derive(ev::Component)]
struct Id(u64);

fn evenio_handlers() -> ev::World {
    let mut world = evenio_world();
    world.add_handler(|hit: ev::Receiver<TargetedHit, &Id>, stats: ev::Single<&mut Stats>| {
        hurt(hit.query.0)(&hit.event.0, stats.0);
    });
    world.add_handler(|hit: ev::Receiver<TargetedHit, &Id>, stats: ev::Single<&mut Stats>| {
        flash(hit.query.0)(&hit.event.0, stats.0);
    });
    world
}

impl Entities for ev::World {
    type Entity = ev::EntityId;

    fn spawn(&mut self, id: u64) -> ev::EntityId {
        let entity = ev::World::spawn(self);
        self.insert(entity, Id(id));
        entity
    }

    fn despawn(&mut self, entity: ev::EntityId) {
        ev::World::despawn(self, entity);
    }

    #[inline]
    fn hit(&mut self, &entity: &ev::EntityId, amount: u64) {
        self.send_to(entity, TargetedHit(amount));
    }
}
