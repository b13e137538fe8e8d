#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod arena;
mod audio;
mod body;
mod bullet;
mod combat;
mod crowd;
mod enemy;
mod hud;
mod input;
mod level;
mod pause;
mod player;
pub mod script;
mod slow_motion;
mod sparks;
mod summary;
pub mod view;
mod wiring;
mod world;

pub use arena::Arena;
pub use input::{Command, Controls};
pub use summary::Summary;
pub use wiring::SIGNALS_FOLDER;

/// Compiles and runs the example on the project's front page, which no published crate can reach.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct FrontPage;
