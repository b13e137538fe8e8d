//! Measures rows of cases with criterion, checks their results and prints one table.

mod case;
mod cli;
mod measure;
mod row;
mod table;

pub use case::{Case, Counter, report};
pub use cli::main;
pub use row::{Peer, Row};
pub use table::Unit;
