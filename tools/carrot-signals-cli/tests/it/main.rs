//! The `carrot` command, run as a user runs it.

mod checking;
#[cfg(feature = "edit")]
mod editing;
mod interruption;
mod linking;
mod renaming;
mod showing;
mod support;
mod testing;
