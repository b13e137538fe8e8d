//! Reading, editing and saving, through the public API and real files. What needs a running game to compare
//! with, as most checks do, is tested in `carrot-signals-assets`.

mod cases;
mod editing;
mod merging;
mod random_edits;
mod renaming;
mod saving;
mod support;
mod tables;
mod warnings;
