//! The behaviour of signal assets, through the public API and real files.

mod cases;
mod causes;
mod checking;
mod contract;
mod delays;
mod faults;
mod format;
mod guards;
mod level;
mod listeners;
mod log;
mod mechanics;
mod memory;
mod reentrancy;
mod reloading;
mod renames;
mod saved_files;
mod saved_states;
mod shapes;
mod signals;
mod states;
mod support;
mod syntax;
mod tools;
#[cfg(feature = "hot-reload")]
mod watching;
