//! The modules working together.

mod call_sites;
mod game;
mod gating;
mod quick_start;
mod saving;
mod scene;
mod spans;
mod stepping;
mod together;
