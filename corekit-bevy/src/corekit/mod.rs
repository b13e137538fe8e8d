//! `CoreKitPlugin`: the bus and the loop in a Bevy app.

mod app;
mod commands;
mod despawn;
mod entity;
mod event;
mod handler;
mod plugin;
mod remap;

pub use app::GameApp;
pub use commands::GameCommands;
pub use entity::GameEntityCommands;
pub use event::{GameEvent, OnBus};
pub use handler::{Handler, HandlerSystem, ModifierSystem};
pub(crate) use plugin::Kit;
pub use plugin::{CoreKitPlugin, CoreKitSystems, GameWorld};
pub(crate) use remap::{restore, unsaved};
