//! What the player does.

use std::time::Duration;

use hecs::Entity;

use crate::{
    combat::{self, Hit},
    fight::Frame,
    hero,
    scene::{self, Answered},
    status::{self, Status},
};

#[derive(Clone, Copy)]
enum Input {
    /// A card that does 6 damage to the enemy of this name.
    Strike(&'static str),
    /// A card that gives it a status.
    Curse(&'static str, Status),
    OpenHealthBar,
    Talk(&'static str),
    Answer(&'static str),
    Flee,
}

/// Each with its time in milliseconds, which is that of a fixed step.
const INPUTS: [(u128, Input); 13] = [
    (240, Input::Strike("ghoul")),
    (500, Input::Curse("ghoul", Status::Exposed)),
    (740, Input::Strike("ghoul")),
    (800, Input::Strike("lich")),
    (1240, Input::Curse("lich", Status::Burning)),
    (1740, Input::OpenHealthBar),
    (2740, Input::Strike("ghoul")),
    (3140, Input::Talk("ghoul")),
    (3640, Input::Answer("Never.")),
    (5500, Input::Strike("spore")),
    (6740, Input::Talk("lich")),
    (10_240, Input::Talk("lich")),
    (10_740, Input::Flee),
];

pub fn apply_due(frame: &mut Frame, now: Duration) {
    INPUTS.iter().filter(|(at, _)| *at == now.as_millis()).for_each(|(_, it)| apply(frame, *it));
}

fn apply(frame: &mut Frame, input: Input) {
    match input {
        Input::Strike(name) => {
            let mut hit = Hit { attacker: Some(frame.hero), victim: find(frame, name), amount: 6 };
            frame.events.propose_with(&mut hit, frame);
        }
        Input::Curse(name, status) => {
            frame.say(format!("the {name} is {status:?}"));
            status::curse(frame, find(frame, name), status);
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
