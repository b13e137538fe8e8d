//! A listener, an emitter and a group on an entity.

use std::{borrow::Cow, marker::PhantomData};

use bevy_ecs::{lifecycle::HookContext, prelude::*, world::DeferredWorld};
use corekit_game::assets::Payload;

use super::{SignalWorld, plugin::when_loaded};
use crate::{attached, command::problem};

/// Triggers [`Heard<T>`] on its entity when a signal is dispatched, unless the entity is `Disabled`.
///
/// Insert another to change the signal. It may be spawned before the files have loaded.
#[derive(Component, Clone, Debug)]
#[component(immutable, on_insert = listen::<T>, on_remove = attached::on_remove::<Self>)]
pub struct SignalListener<T: Payload + Clone + Send + Sync = ()>(String, PhantomData<T>);

impl<T: Payload + Clone + Send + Sync> SignalListener<T> {
    /// A listener to the signal of this name, whose payload is a `T`.
    pub fn new(signal: impl Into<String>) -> Self {
        Self(signal.into(), PhantomData)
    }

    fn connect(world: &mut World, entity: Entity) -> Result {
        attached::detach::<Self>(world, entity);
        let Some(Self(name, _)) = world.get(entity) else { return Ok(()) };
        let signal = world.signal_library().signal::<T>(name);
        let signal = signal.map_err(|it| problem(format_args!("{entity} cannot listen: {it}")))?;
        let guard = signal.add_with(move |value, world| {
            // A dispatch under way still calls a handler that has been removed.
            if world.get::<Self>(entity).is_some() {
                world.trigger(Heard { entity, value: value.clone() });
                world.flush();
            }
        });
        attached::attach::<Self>(world, entity, guard);
        Ok(())
    }
}

fn listen<T: Payload + Clone + Send + Sync>(mut world: DeferredWorld, hook: HookContext) {
    let connect = move |world: &mut World| SignalListener::<T>::connect(world, hook.entity);
    world.commands().queue(move |world: &mut World| when_loaded(world, connect));
}

/// A dispatch, as the observers of an entity with a [`SignalListener<T>`] hear it.
#[derive(EntityEvent, Clone, Debug)]
pub struct Heard<T: Send + Sync + 'static = ()> {
    /// The listener's entity.
    pub entity: Entity,
    /// The signal's payload.
    pub value: T,
}

/// Names the emitter that `commands.entity(..).emit()` fires, so that one system serves every lever
/// and button.
#[derive(Component, Clone, Debug)]
pub struct SignalEmitter(pub(super) Cow<'static, str>);

impl SignalEmitter {
    /// The emitter that the files give this name.
    pub fn new(emitter: impl Into<Cow<'static, str>>) -> Self {
        Self(emitter.into())
    }
}

/// Keeps a group's listeners on. When its last entity goes, the group starts afresh.
///
/// While an entity that has it is `Disabled`, the group sleeps: it is silent, and its time stands still.
#[derive(Component, Clone, Debug)]
#[component(immutable, on_insert = enable, on_remove = attached::on_remove::<Self>)]
pub struct SignalGroup(String);

impl SignalGroup {
    /// The group of this name.
    pub fn new(group: impl Into<String>) -> Self {
        Self(group.into())
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0
    }
}

fn enable(mut world: DeferredWorld, hook: HookContext) {
    world.commands().queue(move |world: &mut World| {
        if let Some(SignalGroup(name)) = world.get(hook.entity) {
            let guard = world.signal_library().enable_group(name);
            attached::attach::<SignalGroup>(world, hook.entity, guard);
        }
    });
}
