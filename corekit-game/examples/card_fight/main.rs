//! A card game's combat on hecs, played from a list of inputs, then saved halfway and played again.
//!
//! | File | Shows |
//! |---|---|
//! | `fight.rs` | a context that borrows the ECS and the screen for one frame |
//! | `combat.rs` | events with targets, and a chain of 200 deaths through the queue |
//! | `hero.rs` | relics that change and cancel damage, and a health bar that is made late |
//! | `status.rs` | effects on one enemy that expire |
//! | `scene.rs` | a cutscene that waits for an answer or a timeout, unless the scene changes |
//! | `save.rs` | saving the clock and what each timer has left |

mod combat;
mod fight;
mod hero;
mod input;
mod save;
mod scene;
mod status;
#[cfg(test)]
mod tests;

use std::{error::Error, time::Duration};

use fight::Fight;
use input::Input;
use status::Status;

/// Not a whole number of fixed steps, so that a save falls between two.
const FRAME: Duration = Duration::from_millis(50);
const LAST_FRAME: u64 = 280;

/// What the player does, and in which frame.
const INPUTS: [(u64, Input); 13] = [
    (5, Input::Strike("ghoul")),
    (10, Input::Curse("ghoul", Status::Exposed)),
    (15, Input::Strike("ghoul")),
    (16, Input::Strike("lich")),
    (25, Input::Curse("lich", Status::Burning)),
    (35, Input::OpenHealthBar),
    (55, Input::Strike("ghoul")),
    (63, Input::Talk("ghoul")),
    (73, Input::Answer("Never.")),
    (110, Input::Strike("spore")),
    (135, Input::Talk("lich")),
    (205, Input::Talk("lich")),
    (215, Input::Flee),
];

/// Plays on to the end of frame `last`, and returns what the screen showed.
fn play(fight: &mut Fight, last: u64) -> Vec<String> {
    let mut shown = Vec::new();
    for frame in fight.frame_number() + 1..=last {
        let input = INPUTS.iter().find(|(at, _)| *at == frame);
        fight.advance(FRAME, input.map(|(_, input)| *input));
        let screen = &mut fight.screen;
        for same in screen.log.chunk_by(PartialEq::eq) {
            let times = if same.len() > 1 { format!(" (x{})", same.len()) } else { String::new() };
            shown.push(format!("{frame:>3} {:<10} {}{times}", screen.health_bar, same[0]));
        }
        screen.log.clear();
    }
    shown
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut unbroken = Fight::begin();
    println!("{}", play(&mut unbroken, 43).join("\n"));
    let file = unbroken.save()?;
    println!("-- saved, with one enemy exposed and one burning");
    println!("{}", play(&mut unbroken, LAST_FRAME).join("\n"));

    let mut loaded = Fight::load(&file)?;
    play(&mut loaded, LAST_FRAME);
    assert_eq!(loaded.save()?, unbroken.save()?);
    println!("-- the loaded game ends in the same state");
    Ok(())
}
