//! What happens in a library and why, as lines that [observers](crate::SignalLibrary::observe) and
//! tools are given.

mod filter;
mod line;

pub use filter::Filter;
pub(crate) use line::write_clipped;
pub use line::{Cause, Event, Line, Place};
