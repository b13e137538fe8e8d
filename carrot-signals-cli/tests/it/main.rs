//! The `carrot` command, run as a user runs it.

mod checking;
mod interruption;
mod renaming;
mod showing;
mod support;
