//! Guards that follow a component: kept while it is on its entity, and blocked while that is
//! disabled. They are not `Send`, so they live here and not in the component.

use std::any::TypeId;

use bevy_app::App;
use bevy_ecs::{
    entity::EntityHashMap, entity_disabling::Disabled, lifecycle::HookContext, prelude::*,
    world::DeferredWorld,
};
use corekit_game::callbacks::{Block, Subscription};

#[derive(Default)]
struct Attached(EntityHashMap<Vec<Guard>>);

struct Guard {
    component: TypeId,
    subscription: Subscription,
    block: Option<Block>,
}

/// Both plugins call this.
pub(crate) fn install(app: &mut App) {
    if !app.world().contains_non_send::<Attached>() {
        app.init_non_send::<Attached>();
        app.add_observer(follow::<Add>).add_observer(follow::<Remove>);
    }
}

fn follow<E: EntityEvent>(change: On<E, Disabled>, mut commands: Commands) {
    let entity = change.event_target();
    commands.queue(move |world: &mut World| refresh(world, entity));
}

fn refresh(world: &mut World, entity: Entity) {
    let is_disabled = world.get::<Disabled>(entity).is_some();
    for guard in world.non_send_mut::<Attached>().0.get_mut(&entity).into_iter().flatten() {
        guard.block = is_disabled.then(|| guard.subscription.block());
    }
}

/// Keeps `subscription` for the entity's `C`. Any earlier one goes only afterwards, so that
/// inserting the same group again does not reset it.
pub(crate) fn attach<C: Component>(world: &mut World, entity: Entity, subscription: Subscription) {
    let _earlier = take::<C>(world, entity);
    let guard = Guard { component: TypeId::of::<C>(), subscription, block: None };
    world.non_send_mut::<Attached>().0.entry(entity).or_default().push(guard);
    refresh(world, entity);
}

/// Drops the guard of the entity's `C`.
pub(crate) fn detach<C: Component>(world: &mut World, entity: Entity) {
    take::<C>(world, entity);
}

/// The `on_remove` hook of a component that attaches a guard.
pub(crate) fn on_remove<C: Component>(mut world: DeferredWorld, hook: HookContext) {
    world.commands().queue(move |world: &mut World| detach::<C>(world, hook.entity));
}

fn take<C: Component>(world: &mut World, entity: Entity) -> Option<Guard> {
    let all = &mut world.get_non_send_mut::<Attached>()?.into_inner().0;
    let guards = all.get_mut(&entity)?;
    let guard = guards.remove(guards.iter().position(|it| it.component == TypeId::of::<C>())?);
    if guards.is_empty() {
        all.remove(&entity);
    }
    Some(guard)
}
