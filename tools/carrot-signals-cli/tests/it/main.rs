//! The `carrot` command, run as a user runs it.

mod checking;
#[cfg(feature = "edit")]
mod editing;
mod interruption;
mod language_server;
mod linking;
mod lsp_client;
mod renaming;
mod showing;
mod support;
mod testing;
