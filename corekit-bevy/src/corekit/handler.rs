//! Systems as handlers and modifiers.

use std::fmt;

use bevy_ecs::{lifecycle::HookContext, prelude::*, world::DeferredWorld};
use bevy_platform::cell::SyncCell;
use corekit_game::{
    callbacks::Subscription,
    events::{Flow, Handlers},
};

use super::{GameEvent, GameWorld, OnBus, despawn::place_of};
use crate::{attached, callback::Callback};

/// A system that takes `InRef<E>` first, and returns nothing or a `Result`.
#[diagnostic::on_unimplemented(
    message = "a handler is a system that takes `InRef<YourEvent>` first"
)]
pub trait HandlerSystem<E: 'static, M>: IntoSystem<InRef<'static, E>, (), M> {}
impl<E: 'static, M, S: IntoSystem<InRef<'static, E>, (), M>> HandlerSystem<E, M> for S {}

/// A system that takes `InMut<E>` first, and returns a `Flow` or a `Result<Flow>`.
#[diagnostic::on_unimplemented(message = "a modifier takes `InMut<YourEvent>` and returns `Flow`")]
pub trait ModifierSystem<E: 'static, M>: IntoSystem<InMut<'static, E>, Flow, M> {}
impl<E: 'static, M, S: IntoSystem<InMut<'static, E>, Flow, M>> ModifierSystem<E, M> for S {}

type Subscribe = Box<dyn FnOnce(&Handlers<World>) -> Subscription + Send>;

/// A handler or modifier that lasts while it is on an entity, and sleeps while that is `Disabled`.
///
/// It is to [`add_handler`](super::GameApp::add_handler) what `Observer` is to `add_observer`. Use it
/// for a priority, or for an effect that ends before the entity that it is about.
#[derive(Component)]
#[component(on_insert = connect, on_remove = attached::on_remove::<Self>)]
pub struct Handler {
    /// Taken when it is inserted.
    subscribe: SyncCell<Option<Subscribe>>,
    target: Option<Entity>,
    priority: i32,
}

impl Handler {
    /// Runs `system` for each `E` that the modifiers let through. Its commands run before the next
    /// handler.
    pub fn new<E: GameEvent, M>(system: impl HandlerSystem<E, M>) -> Self {
        let callback = Callback::new(system);
        Self::of(Box::new(|place| {
            place.subscribe_with(move |OnBus(event), world| _ = callback.run(event, world))
        }))
    }

    /// Lets `system` change each `E`, or cancel it by returning `Flow::Consumed`.
    pub fn modifier<E: GameEvent, M>(system: impl ModifierSystem<E, M>) -> Self {
        let callback = Callback::new(system);
        Self::of(Box::new(|place| {
            place.modify_with(move |OnBus(event), world| {
                callback.run(event, world).unwrap_or(Flow::Continue)
            })
        }))
    }

    fn of(subscribe: Subscribe) -> Self {
        Self { subscribe: SyncCell::new(Some(subscribe)), target: None, priority: 0 }
    }

    /// Limits it to the events about `entity`, whose despawn also ends it.
    pub fn at(self, entity: Entity) -> Self {
        Self { target: Some(entity), ..self }
    }

    /// Lower runs first, and the default is 0. On a tie, those for every entity come first, and then
    /// the oldest.
    pub fn with_priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// The guard is empty if its target has despawned.
    pub(super) fn subscribe(mut self, world: &mut World) -> Subscription {
        let subscribe = self.subscribe.get().take();
        let subscribe = subscribe.expect("a `Handler` cannot be inserted twice; make a new one");
        let guard = match self.target {
            Some(entity) => place_of(world, entity).map(|it| subscribe(&it)).unwrap_or_default(),
            None => subscribe(world.game().events()),
        };
        guard.with_priority(self.priority)
    }
}

fn connect(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(mut inserted) = world.get_mut::<Handler>(entity) else { return };
    let handler =
        Handler { subscribe: SyncCell::new(inserted.subscribe.get().take()), ..*inserted };
    world.commands().queue(move |world: &mut World| {
        if world.get::<Handler>(entity).is_some() {
            let guard = handler.subscribe(world);
            attached::attach::<Handler>(world, entity, guard);
        }
    });
}

impl fmt::Debug for Handler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Handler");
        fields.field("target", &self.target).field("priority", &self.priority).finish()
    }
}
