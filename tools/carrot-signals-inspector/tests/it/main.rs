//! Clicks and types through the real widgets, with no display.

mod dispatching;
mod editing;
mod forms;
mod mechanics;
mod organising;
mod rig;
mod running;
mod saving;
mod watching;
