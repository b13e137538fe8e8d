//! The game, played without its window.

mod allocation;
mod faults;
mod headless;
mod pauses;
mod wiring;

use arena::{Arena, Controls, SIGNALS_FOLDER, script::FRAME};

/// More frames than a cutscene lasts.
const CUTSCENE: u32 = 160;

fn idle(arena: &mut Arena, frames: u32) {
    (0..frames).for_each(|_| arena.advance(FRAME, Controls::default()));
}

fn new_game() -> Arena {
    Arena::new(7, SIGNALS_FOLDER).unwrap()
}
