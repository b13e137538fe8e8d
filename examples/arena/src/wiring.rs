//! The game's side of `signals/hud.signals.ron`: the signals that it sends, and the actions that it
//! offers. Which leads to which is up to the file.

use std::path::Path;

use corekit_game::prelude::*;

use crate::{
    audio::{Effects, Sound},
    world::World,
};

/// The folder of signal files that comes with the game.
pub const SIGNALS_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/signals");

/// Looked up once. The handles outlast every reload.
pub struct Signals {
    pub health_changed: SignalAsset<i32, World>,
    pub score_changed: SignalAsset<i32, World>,
    pub player_hurt: SignalAsset<i32, World>,
    pub brute_burst: SignalAsset<(), World>,
    pub nova_fired: SignalAsset<(), World>,
    pub level_started: SignalAsset<(), World>,
    pub surge_began: SignalAsset<(), World>,
    pub game_over: SignalAsset<(), World>,
    clock: SignalClock<World>,
    pub library: SignalLibrary<World>,
}

impl Signals {
    pub fn load(folder: &Path) -> anyhow::Result<Self> {
        let library = SignalLibrary::default();
        library.register_payload::<Sound>("sound")?;
        offer_actions(&library);
        // Levels go on for ever, and each enables its own group. Few players see more than these.
        (1..=9).for_each(|number| library.declare_group(&format!("level {number}")));
        let clock = library.clock();
        let warnings = library.load_dir(folder)?;
        eprint!("{warnings}");
        Ok(Self {
            health_changed: library.signal("health_changed")?,
            score_changed: library.signal("score_changed")?,
            player_hurt: library.signal("player_hurt")?,
            brute_burst: library.signal("brute_burst")?,
            nova_fired: library.signal("nova_fired")?,
            level_started: library.signal("level_started")?,
            surge_began: library.signal("surge_began")?,
            game_over: library.signal("game_over")?,
            clock,
            library,
        })
    }
}

/// Delays and cooldowns keep game time, so they slow down and pause with the fight.
pub fn install(world: &World) {
    let clock = world.signals.clock.clone();
    let advance = move |tick: &mut Tick<World>| clock.advance_with(tick.delta(), tick.context);
    world.ticker.schedule_fn(Schedule::FIXED, advance).detach();
}

fn offer_actions(library: &SignalLibrary<World>) {
    let actions = [
        library.register_action_with("hud.health", |to, world| world.hud.health.value = *to),
        library.register_action_with("hud.score", |to, world| world.hud.score.value = *to),
        library.register_action_with("hud.flash", |(), world| world.hud.flash = 1.0),
        library.register_action_with("hud.shake", |strength, world| world.hud.shake(*strength)),
        library
            .register_action_with("hud.toast", |text: &String, world| world.hud.show_toast(text)),
        library.register_action_with("audio.play", play),
    ];
    actions.into_iter().for_each(Subscription::detach);
    for (action, description) in [
        ("hud.health", "Sets the health bar, from 0 to 100"),
        ("hud.score", "Sets the score"),
        ("hud.flash", "Flashes the screen"),
        ("hud.shake", "Shakes the screen, from 0 to 1"),
        ("hud.toast", "Shows a line of text for a moment"),
        ("audio.play", "Plays a sound once"),
    ] {
        library.describe_action(action, description);
    }
}

fn play(sound: &Sound, world: &mut World) {
    if let Some(effects) = world.level.services.try_get::<Effects>() {
        effects.play(*sound);
    }
}
