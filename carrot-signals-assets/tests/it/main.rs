//! The behaviour of signal assets, through the public API and real files.

mod causes;
mod checking;
mod contract;
#[cfg(feature = "edit")]
mod crashes;
mod delays;
#[cfg(feature = "edit")]
mod editing;
mod faults;
mod format;
mod guards;
mod level;
mod listeners;
mod mechanics;
#[cfg(feature = "edit")]
mod merging;
#[cfg(feature = "edit")]
mod random_edits;
mod reentrancy;
mod reloading;
mod renames;
mod saved_files;
#[cfg(feature = "edit")]
mod saving;
mod shapes;
mod signals;
mod states;
mod support;
mod syntax;
mod tools;
mod unfinished_saves;
#[cfg(feature = "hot-reload")]
mod watching;
