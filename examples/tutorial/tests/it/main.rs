//! Keeps docs/tutorial.md true. The tests that it teaches are in `src/lib.rs`.

mod page;
mod session;
