//! The data that the dungeon would have on any library.

use std::{fmt::Display, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// The same in every run, as an `Entity` is not. The heroes are 1 and 2.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Uid(pub u32);

#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Hp(pub i32);

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Hero,
    Skeleton,
    Boss,
}

#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Status {
    /// Does this much damage twice a second.
    Poison(i32),
    /// Halves each hit.
    Shield,
    /// Does this much damage to each attacker.
    Thorns(i32),
}

#[derive(Component, Debug)]
pub struct Door {
    pub id: u64,
    pub is_open: bool,
}

/// Stands in for the screen.
#[derive(Resource, Default)]
pub struct Log(pub Vec<String>);

impl Log {
    pub fn say(&mut self, line: impl Display) {
        self.0.push(line.to_string());
    }
}

pub fn find(actors: &Query<(Entity, &Uid)>, uid: u32) -> Option<Entity> {
    actors.iter().find(|(_, it)| it.0 == uid).map(|(entity, _)| entity)
}

pub fn base_app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default()));
    app.insert_resource(Time::<Fixed>::from_duration(ms(20))).init_resource::<Log>();
    app
}
