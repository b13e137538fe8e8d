//! What is particular to the bus. The rules that it shares with signals are tested once for both,
//! in `corekit-game`.

mod allocation;
mod faults;
mod firing;
mod modifiers;
mod queue;
mod sender;
mod support;
mod targets;
