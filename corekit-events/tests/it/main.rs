//! What is particular to the bus. The rules that it shares with signals are tested once for both,
//! in `corekit-game`.

mod allocation;
mod delays;
mod faults;
mod firing;
mod listen;
mod modifiers;
mod queue;
mod sender;
mod support;
mod targets;
