//! Bevy's events on the bus, and on to Bevy's observers.

use std::{any::TypeId, rc::Rc};

use bevy_ecs::{
    event::{EntityTrigger, GlobalTrigger, PropagateEntityTrigger},
    prelude::*,
    traversal::Traversal,
};
use corekit_game::{Game, events};
use serde::{Deserialize, Serialize};

use super::Kit;

/// Any type that derives `Clone` and Bevy's `Event` or `EntityEvent`. There is nothing to implement.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a game event",
    note = "derive `Clone`, and `Event` or `EntityEvent`"
)]
pub trait GameEvent: Event + Clone {
    /// The entity that an `EntityEvent` is about.
    fn target(&self) -> Option<Entity>;

    #[doc(hidden)]
    fn trigger(self, world: &mut World);
}

impl<E: Event + Clone> GameEvent for E
where
    for<'a> E::Trigger<'a>: Targeting<E> + Default,
{
    #[inline]
    fn target(&self) -> Option<Entity> {
        <E::Trigger<'static>>::target(self)
    }

    fn trigger(self, world: &mut World) {
        world.trigger(self);
    }
}

/// Tells an `EntityEvent` from any other by its trigger, which two blanket impls could not.
pub trait Targeting<E> {
    fn target(event: &E) -> Option<Entity>;
}

impl<E> Targeting<E> for GlobalTrigger {
    fn target(_: &E) -> Option<Entity> {
        None
    }
}

impl<E: EntityEvent> Targeting<E> for EntityTrigger {
    fn target(event: &E) -> Option<Entity> {
        Some(event.event_target())
    }
}

impl<const AUTO: bool, E: EntityEvent, T: Traversal<E>> Targeting<E>
    for PropagateEntityTrigger<AUTO, E, T>
{
    fn target(event: &E) -> Option<Entity> {
        Some(event.event_target())
    }
}

/// A [`GameEvent`] as the bus knows it, for those who use the bus directly. Its target there is the
/// entity's `to_bits()`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct OnBus<E>(pub E);

impl<E: GameEvent> events::Event for OnBus<E> {
    #[inline]
    fn target(&self) -> Option<u64> {
        self.0.target().map(Entity::to_bits)
    }
}

/// The game, once its bus passes each `E` on to observers.
#[track_caller]
pub(super) fn game_for<E: GameEvent>(world: &World) -> Rc<Game<World>> {
    let Kit { game, bridges, .. } = Kit::of(world);
    let mut bridges = bridges.borrow_mut();
    let bridge = bridges.entry(TypeId::of::<E>()).or_default();
    if !bridge.is_active() {
        // First, so that an entity's observers hear of the blow that despawns it.
        *bridge = game.events().subscribe_with(tell_observers::<E>).with_priority(i32::MIN);
    }
    game.clone()
}

fn tell_observers<E: GameEvent>(event: &OnBus<E>, world: &mut World) {
    if world.event_key::<E>().is_some() {
        event.0.clone().trigger(world);
        world.flush();
    }
}
