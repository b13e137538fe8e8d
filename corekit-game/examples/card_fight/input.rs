//! What the player can do.

use hecs::Entity;

use crate::{
    combat::{self, Hit},
    fight::Frame,
    hero,
    scene::{self, Answered},
    status::{self, Status},
};

#[derive(Clone, Copy)]
pub enum Input {
    /// A card that does 6 damage to the enemy of this name.
    Strike(&'static str),
    /// A card that gives it a status.
    Curse(&'static str, Status),
    OpenHealthBar,
    Talk(&'static str),
    Answer(&'static str),
    Flee,
}

pub fn apply(frame: &mut Frame, input: Input) {
    match input {
        Input::Strike(name) => {
            let mut hit = Hit { attacker: Some(frame.hero), victim: find(frame, name), amount: 6 };
            frame.events.propose_with(&mut hit, frame);
        }
        Input::Curse(name, status) => {
            frame.say(format!("the {name} is {status:?}"));
            status::curse(frame, find(frame, name), status, status::LENGTH.into());
        }
        Input::OpenHealthBar => {
            frame.say("the health bar opens");
            hero::open_health_bar(frame);
        }
        Input::Talk(name) => scene::parley(frame, name),
        Input::Answer(answer) => frame.events.fire_with(&Answered(answer), frame),
        Input::Flee => scene::flee_to_stairs(frame),
    }
}

/// The newest enemy of this name.
fn find(frame: &Frame, name: &str) -> Entity {
    let found = combat::enemies(frame.world).into_iter().rfind(|(_, enemy)| enemy.name == name);
    found.expect("the inputs name living enemies").0
}
