//! The rules that every module's list follows.

mod cost;
mod dispatch;
mod lifetimes;
mod memory;
mod model;
mod scene;
mod spans;
