//! A scripted player, for runs with no display. It uses every control.

use std::time::Duration;

use egui::{Pos2, Vec2};

use crate::{Arena, Command, Controls};

/// The real time that a scripted frame covers.
pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// Plays the script's first `frames` frames, and begins a new game whenever one is lost.
pub fn play(arena: &mut Arena, frames: u64) {
    for frame in 0..frames {
        if arena.world.pauses.game_over.is_some() {
            arena.command(Command::Restart);
        }
        // The first time, the menu opens during the opening cutscene and outlasts it.
        if matches!(frame % 900, 120 | 180) {
            arena.command(Command::ToggleMenu);
        }
        if frame % 420 == 419 {
            arena.command(Command::Nova);
        }
        arena.advance(FRAME, controls(arena, frame));
    }
}

/// Circles the middle and shoots at the nearest enemy.
fn controls(arena: &Arena, frame: u64) -> Controls {
    let here = arena.world.player.body.position;
    let waypoint = Pos2::ZERO + Vec2::angled(frame as f32 / 90.0) * 90.0;
    let enemies = arena.world.level.enemies.values().map(|enemy| enemy.body.position);
    let nearest = enemies.min_by(|a, b| a.distance_sq(here).total_cmp(&b.distance_sq(here)));
    Controls {
        movement: waypoint - here,
        aim: nearest.unwrap_or(waypoint),
        slow_motion: frame % 600 >= 540,
    }
}
