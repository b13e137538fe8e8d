//! A card game's combat on hecs, played from a list of inputs, then saved and played at another frame rate.
//!
//! | File | Shows |
//! |---|---|
//! | `fight.rs` | a context that borrows the ECS and the screen for one frame |
//! | `combat.rs` | events with targets, and a chain of 200 deaths with no nesting |
//! | `hero.rs` | relics that change and cancel damage, and a health bar that is made late |
//! | `status.rs` | effects on one enemy, as delayed events |
//! | `scene.rs` | a cutscene that waits for an answer or a timeout, unless the scene changes |
//! | `save.rs` | saving the world beside `game.state()` |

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

const END: Duration = Duration::from_secs(14);

/// Plays on until game time has reached `end`, and returns what the screen showed.
fn play(fight: &mut Fight, frames_a_second: u32, end: Duration) -> Vec<String> {
    while fight.game.ticker().time().elapsed() < end {
        fight.advance(Duration::from_secs(1) / frames_a_second);
    }
    std::mem::take(&mut fight.screen.log)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut unbroken = Fight::begin();
    println!("{}", play(&mut unbroken, 60, Duration::from_secs(2)).join("\n"));
    let file = unbroken.save()?;
    println!("-- saved, with one enemy exposed and one burning");
    let ending = play(&mut unbroken, 60, END);
    println!("{}", ending.join("\n"));

    assert_eq!(play(&mut Fight::load(&file)?, 7, END), ending);
    println!("-- the loaded game goes the same way at 7 frames a second");
    Ok(())
}
