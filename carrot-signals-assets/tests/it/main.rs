//! The behaviour of signal assets, through the public API and real files.

mod checking;
mod crashes;
mod editing;
mod format;
mod listeners;
mod random_edits;
mod reloading;
mod saved_files;
mod saving;
mod signals;
mod support;
mod syntax;
mod tools;
#[cfg(feature = "hot-reload")]
mod watching;
