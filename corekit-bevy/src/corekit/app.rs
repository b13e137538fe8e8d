//! The rules that hold for every entity, declared as the app is built.

use bevy_app::App;
use bevy_ecs::entity::MapEntities;
use serde::{Serialize, de::DeserializeOwned};

use super::{GameEvent, Handler, HandlerSystem, Kit, ModifierSystem, OnBus, event::game_for};

/// Adds an app's handlers, modifiers and saved events. Each method panics if it has no
/// [`CoreKitPlugin`](super::CoreKitPlugin) yet.
pub trait GameApp: std::borrow::BorrowMut<App> {
    /// Runs `system` for every `E`. See [`Handler::new`].
    fn add_handler<E: GameEvent, M>(&mut self, system: impl HandlerSystem<E, M>) -> &mut Self {
        Handler::new(system).subscribe(self.borrow_mut().world_mut()).detach();
        self
    }

    /// Lets `system` change or cancel every `E`. See [`Handler::modifier`].
    fn add_modifier<E: GameEvent, M>(&mut self, system: impl ModifierSystem<E, M>) -> &mut Self {
        Handler::modifier(system).subscribe(self.borrow_mut().world_mut()).detach();
        self
    }

    /// Lets a save hold queued and delayed events of this type, under a name that outlasts changes
    /// to the code. Derive `MapEntities`, and mark each entity with `#[entities]`.
    ///
    /// # Panics
    /// If another type has that name.
    #[track_caller]
    fn add_saved_event<E>(&mut self, name: &'static str) -> &mut Self
    where
        E: GameEvent + MapEntities + Serialize + DeserializeOwned,
    {
        let world = self.borrow_mut().world();
        let remap = Kit::of(world).remap.clone();
        let map = move |OnBus(event): &mut OnBus<E>| remap.borrow_mut().apply(event);
        game_for::<E>(world).events().save_as_mapped(name, map);
        self
    }
}

impl GameApp for App {}
