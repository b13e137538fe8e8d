//! Three reasons to stop the fight. Each holds the same locker, and none knows of the others.

use std::time::Duration;

use corekit_game::prelude::*;

use crate::{Command, world::World};

const CUTSCENE_TIME: Wait = Wait::RealTime(Duration::from_millis(2500));

#[derive(Default)]
pub struct Pauses {
    pub menu: Option<Hold>,
    pub cutscene: Option<Cutscene>,
    pub game_over: Option<Hold>,
}

pub struct Cutscene {
    pub title: &'static str,
    pub caption: &'static str,
    _hold: Hold,
    _end: Registration,
}

pub fn install(world: &World) {
    // Stopping game time stops every fixed step, timer and script, so none of them needs a gate.
    let ticker = world.ticker.clone();
    world.gameplay.observe(move |is_locked| ticker.set_paused(is_locked)).detach();
    world.events.subscribe_with(toggle_menu).detach();
}

fn toggle_menu(command: &Command, world: &mut World) {
    if *command == Command::ToggleMenu && world.pauses.menu.take().is_none() {
        world.pauses.menu = Some(world.gameplay.hold("menu"));
    }
}

pub fn play_cutscene(world: &mut World, title: &'static str, caption: &'static str) {
    world.pauses.cutscene = Some(Cutscene {
        title,
        caption,
        _hold: world.gameplay.hold("cutscene"),
        _end: world.ticker.after(CUTSCENE_TIME, |tick| tick.context.pauses.cutscene = None),
    });
}

pub fn end_game(world: &mut World) {
    world.pauses.game_over = Some(world.gameplay.hold("game over"));
    SignalAsset::dispatch_in(world, |world| &world.signals.game_over, &());
}
