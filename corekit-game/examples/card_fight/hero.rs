//! The hero's relics and health.

use corekit_game::prelude::*;
use hecs::Entity;

use crate::{
    combat::{Hit, id},
    fight::{Frame, Lent},
};

pub const HEALTH: i32 = 50;

pub fn install(events: &EventBus<Lent>, hero: Entity) {
    // Early, so that a status multiplies the bonus too.
    events.modify_with(whetstone).with_priority(-1).detach();
    events.at(id(hero)).modify_with(amulet).detach();
    events.at(id(hero)).subscribe_with(wound).detach();
}

/// A relic: the hero's own hits do 2 more.
fn whetstone(hit: &mut Hit, frame: &mut Frame) -> Flow {
    if hit.attacker == Some(frame.hero) {
        hit.amount += 2;
    }
    Flow::Continue
}

/// A relic: hits of 3 or less do not land.
fn amulet(hit: &mut Hit, frame: &mut Frame) -> Flow {
    if hit.amount > 3 {
        return Flow::Continue;
    }
    frame.say(format!("the amulet stops a hit of {}", hit.amount));
    Flow::Consumed
}

fn wound(hit: &Hit, frame: &mut Frame) {
    frame.say(format!("the hero takes {}", hit.amount));
    frame.health.set_with(frame.health.get() - hit.amount, frame);
}

/// The bar is right from its first frame, whatever happened before it was made.
pub fn open_health_bar(frame: &mut Frame) {
    let bar = frame.health.observe_with(frame, |health, frame| {
        frame.screen.health_bar = format!("[{health} hp]");
    });
    bar.detach();
}
