//! Effects on one enemy, which last for a while. Each is delayed events, so it is saved with the game
//! and ends with its victim.

use std::time::Duration;

use corekit_game::prelude::*;
use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::{
    combat::{self, Hit, id},
    fight::{Frame, Lent},
};

const LENGTH: Duration = Duration::from_secs(2);
const BURN_INTERVAL: Duration = Duration::from_millis(600);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Status {
    /// Takes double damage.
    Exposed,
    /// Takes damage at intervals.
    Burning,
}

#[derive(Serialize, Deserialize)]
struct WornOff(Entity, Status);

impl Event for WornOff {
    fn target(&self) -> Option<u64> {
        Some(id(self.0))
    }
}

pub fn install(events: &EventBus<Lent>) {
    events.save_as::<WornOff>("worn off");
    events.subscribe_with(wear_off).detach();
}

pub fn curse(frame: &mut Frame, victim: Entity, status: Status) {
    match status {
        Status::Exposed => combat::enemy(frame, victim).exposures += 1,
        Status::Burning => (1..=3).for_each(|pulse| {
            frame.delay(BURN_INTERVAL * pulse, Hit { attacker: None, victim, amount: 4 });
        }),
    }
    frame.delay(LENGTH, WornOff(victim, status));
}

fn wear_off(&WornOff(victim, status): &WornOff, frame: &mut Frame) {
    combat::enemy(frame, victim).exposures -= u32::from(status == Status::Exposed);
    frame.say(format!("{status:?} wears off"));
}
