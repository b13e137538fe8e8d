//! The modules working together, and the rules that the bus and the signal share.

mod call_sites;
mod dispatch;
mod game;
mod gating;
mod lifetimes;
mod memory;
mod quick_start;
mod scene;
mod spans;
