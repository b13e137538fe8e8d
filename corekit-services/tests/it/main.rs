//! The provider's behaviour, as a user sees it.

mod allocation;
mod disposal;
mod keys;
mod lazy;
mod model;
mod panics;
mod scopes;
mod support;
