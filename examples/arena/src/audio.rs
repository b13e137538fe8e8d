//! Two audio services, told apart by tag. They make no sound: the HUD shows their meters.

use std::{cell::Cell, rc::Rc};

use corekit_game::{prelude::*, services::ServiceError};

use crate::world::World;

pub trait Audio: Service {
    fn now_playing(&self) -> &'static str;
    /// From 0 to 1.
    fn loudness(&self) -> f32;
}

/// A payload type of the game's own, so that the wiring can say `with: Hit`.
#[derive(Clone, Copy, Debug, serde::Deserialize, serde::Serialize)]
pub enum Sound {
    Pop,
    Hit,
    Boom,
    Siren,
}

/// Lasts as long as the game. It is registered by its own type too, for those who play sounds.
#[derive(Default)]
pub struct Effects {
    playing: Cell<&'static str>,
    loudness: Cell<f32>,
}

impl Effects {
    pub fn play(&self, sound: Sound) {
        let (name, loudness) = match sound {
            Sound::Pop => ("pop", 0.35),
            Sound::Hit => ("hit", 0.7),
            Sound::Boom => ("boom", 0.9),
            Sound::Siren => ("siren", 1.0),
        };
        if loudness > self.loudness.get() {
            self.playing.set(name);
            self.loudness.set(loudness);
        }
    }
}

impl Service for Effects {}

impl Audio for Effects {
    fn now_playing(&self) -> &'static str {
        if self.loudness.get() > 0.0 { self.playing.get() } else { "" }
    }

    fn loudness(&self) -> f32 {
        self.loudness.get()
    }
}

impl SharedTickable<World> for Effects {
    fn tick(&self, tick: &mut Tick<World>) {
        self.loudness.update(|loudness| (loudness - tick.real_delta_secs()).max(0.0));
    }
}

/// Lasts as long as its level. Slow motion slows the beat, and a pause only softens it.
struct Music {
    title: &'static str,
    beats_per_minute: f32,
    beat: Cell<f32>,
    volume: Cell<f32>,
}

impl Service for Music {}

impl Audio for Music {
    fn now_playing(&self) -> &'static str {
        self.title
    }

    fn loudness(&self) -> f32 {
        self.volume.get() * (1.0 - 0.6 * self.beat.get())
    }
}

impl SharedTickable<World> for Music {
    fn tick(&self, tick: &mut Tick<World>) {
        let seconds = tick.real_delta_secs() * tick.ticker().time_scale() as f32;
        self.volume.set(if tick.ticker().is_paused() { 0.3 } else { 1.0 });
        self.beat.update(|beat| (beat + seconds * self.beats_per_minute / 60.0).fract());
    }
}

pub fn install(world: &World) -> Result<(), ServiceError> {
    let effects = Rc::new(Effects::default());
    world.services.register(effects.clone())?;
    world.services.register_tagged::<dyn Audio>("effects", effects.clone())?;
    world.ticker.register(effects).detach();
    Ok(())
}

/// Puts a track in the level's scope. It plays until the guard is dropped.
pub fn play_music(world: &World, title: &'static str, beats_per_minute: f32) -> Registration {
    let music = Rc::new(Music { title, beats_per_minute, beat: 0.0.into(), volume: 0.3.into() });
    let registered = world.level.services.register_tagged::<dyn Audio>("music", music.clone());
    registered.expect("a level has one track");
    world.ticker.register(music)
}
