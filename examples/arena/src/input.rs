//! What a player, or the script, can do.

use corekit_game::prelude::*;
use egui::{Pos2, Vec2};

/// What is held down during a frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    /// The direction to move in, of any length.
    pub movement: Vec2,
    /// The point on the field to shoot at. The middle is zero.
    pub aim: Pos2,
    /// Whether to slow time down.
    pub slow_motion: bool,
}

/// What is pressed once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Fires a ring of bullets, if it is charged.
    Nova,
    /// Opens or closes the pause menu.
    ToggleMenu,
    /// Begins a new game.
    Restart,
}

impl Event for Command {}
