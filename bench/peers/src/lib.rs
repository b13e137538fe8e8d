//! The workloads, and every peer's form of them.
//!
//! This crate does not depend on ours, and its entry points are not generic, so an edit to our
//! libraries neither recompiles the peers nor changes their code.

pub mod assets;
mod case;
pub mod common;
pub mod crowd;
pub mod entities;
pub mod game_bus;
pub mod game_loop;
pub mod lookup;
pub mod property;
pub mod queue;
pub mod scripts;
pub mod short_list;
pub mod subscribe;
pub mod timers;

pub use case::{Case, Counter, Peer, report};
