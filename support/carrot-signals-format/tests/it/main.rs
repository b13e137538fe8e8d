//! Editing and saving, through the public API and real files. What needs a running game to compare
//! with, as the checks do, is tested in `carrot-signals-assets`.

mod editing;
mod merging;
mod random_edits;
mod renaming;
mod saving;
mod support;
