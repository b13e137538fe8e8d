//! The workloads, and every peer's form of them.
//!
//! This crate does not depend on ours, and its entry points are not generic, so an edit to our
//! libraries neither recompiles the peers nor changes their code.

pub mod assets;
pub mod body;
pub mod churn;
pub mod crowd;
pub mod dispatch;
pub mod entities;
pub mod game_bus;
pub mod game_loop;
pub mod handlers;
pub mod locking;
pub mod lookup;
pub mod property;
pub mod queue;
pub mod scripts;
pub mod subscribe;
pub mod tick;
pub mod time;
pub mod unlike;
