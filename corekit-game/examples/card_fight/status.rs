//! Effects on one enemy, which last for a while.

use std::time::Duration;

use corekit_game::prelude::*;
use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::{
    combat::{Hit, id},
    fight::Frame,
};

pub const LENGTH: Duration = Duration::from_secs(2);
const BURN_INTERVAL: Duration = Duration::from_millis(600);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Status {
    /// Takes double damage.
    Exposed,
    /// Takes damage at intervals.
    Burning,
}

/// A status on an enemy. Dropping it lifts the status.
pub struct Curse {
    pub status: Status,
    pub victim: Entity,
    pub expiry: Registration,
    pub burn: Option<Registration>,
    _exposure: Option<Subscription>,
}

pub fn curse<'a>(frame: &'a mut Frame, victim: Entity, status: Status, length: Wait) -> &'a Curse {
    let (mut burn, mut exposure) = (None, None);
    match status {
        Status::Exposed => {
            exposure = Some(frame.events.at(id(victim)).modify(|hit: &mut Hit| {
                hit.amount *= 2;
                Flow::Continue
            }));
        }
        Status::Burning => {
            let pulses =
                frame.ticker.schedule_fn(Schedule::FIXED.every(BURN_INTERVAL), move |tick| {
                    tick.context.enqueue(Hit { attacker: None, victim, amount: 4 });
                });
            burn = Some(pulses.gated_by(frame.fighting));
        }
    }
    let expiry = frame.ticker.after(length, move |tick| {
        tick.context.say(format!("{status:?} wears off"));
        // A timer is no longer active once it rings.
        tick.context.scene.curses.retain(|curse| curse.expiry.is_active());
    });
    let expiry = expiry.gated_by(frame.fighting);
    frame.scene.curses.push_mut(Curse { status, victim, expiry, burn, _exposure: exposure })
}
