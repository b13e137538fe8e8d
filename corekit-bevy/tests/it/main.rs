//! The plugins in real apps. One binary, since each links Bevy.

mod components;
#[cfg(feature = "dev")]
mod dev;
mod events;
mod lifetimes;
mod loading;
mod saving;
mod signals;
mod support;
mod threads;
mod time;
