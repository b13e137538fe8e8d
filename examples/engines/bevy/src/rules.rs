//! The whole game as a plugin. The quest is in `assets/signals/story.signals.ron`.

use crate::{boss, doors, model::*, status};
use bevy::prelude::*;
use corekit_bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((CarrotPlugin::new("signals"), CoreKitPlugin))
        .add_plugins((status::plugin, boss::plugin, doors::plugin))
        .add_payload::<Kind>("kind")
        .add_action("log.say", |In(line): In<String>, mut log: ResMut<Log>| log.say(line))
        .add_action("game.quit", |mut exit: MessageWriter<AppExit>| _ = exit.write_default())
        .add_action("game.pause", pause);
}

fn pause(In(is_paused): In<bool>, mut time: ResMut<Time<Virtual>>) {
    if is_paused { time.pause() } else { time.unpause() }
}
