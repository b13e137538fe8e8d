//! The plugin, which loads the files and gives the wiring its time.

use std::{mem, path::PathBuf};

use bevy_app::{App, FixedMain, Main, Plugin};
use bevy_asset::AssetServer;
use bevy_ecs::prelude::*;
use bevy_tasks::futures::check_ready;
use bevy_time::{Fixed, Time};
use corekit_game::assets::{Documents, Report, SignalLibrary};

use super::{Signals, files};
use crate::{attached, command::Submit};

/// Loads the designers' signal files, and runs their delays and cooldowns on the fixed step.
///
/// Add it after `AssetPlugin`, which is one of the `DefaultPlugins`.
#[derive(Clone, Debug)]
pub struct CarrotPlugin {
    pub(super) folder: String,
    pub(super) files: Vec<PathBuf>,
}

impl CarrotPlugin {
    /// Loads every `*.signals.ron` under `folder`, an asset path, before `Startup`.
    pub fn new(folder: impl Into<String>) -> Self {
        Self { folder: folder.into(), files: Vec::new() }
    }

    /// Loads these files of the folder instead, for the web and Android, where Bevy cannot list one.
    ///
    /// They load in the background on every platform: see [`signals_loaded`](super::signals_loaded).
    pub fn with_files(self, files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { files: files.into_iter().map(Into::into).collect(), ..self }
    }
}

/// The system that advances the wiring's clock, in `FixedMain` and ahead of `FixedFirst`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CarrotSystems;

type Work = Box<dyn FnOnce(&mut World) -> Result + Send>;

#[derive(Default)]
struct Wiring {
    library: SignalLibrary<World>,
    reading: Option<(String, files::Reading)>,
    /// What needs the files, in the order that it was asked for.
    waiting: Vec<Work>,
}

impl Plugin for CarrotPlugin {
    fn build(&self, app: &mut App) {
        let server = app.world().get_resource::<AssetServer>();
        let server = server.expect("add `AssetPlugin` before `CarrotPlugin`");
        let reading = Some((self.folder.clone(), files::start(server, &self.folder, &self.files)));
        let wiring = Wiring { reading, ..Wiring::default() };
        // Files with a delay are refused unless the clock has been taken.
        wiring.library.clock();
        app.insert_non_send(wiring).init_resource::<Signals>();
        attached::install(app);
        #[cfg(feature = "dev")]
        if let Err(error) = super::dev::install(app, self) {
            tracing::warn!("the signals in `{}` will not reload: {error}", self.folder);
        }

        // Bevy runs these two schedules on one thread, where an exclusive system costs least.
        let may_load = |signals: Res<Signals>| cfg!(feature = "dev") || !signals.is_loaded;
        app.add_systems(Main, load.run_if(may_load).before(Main::run_main));
        app.add_systems(FixedMain, step.in_set(CarrotSystems).before(FixedMain::run_fixed_main));
    }
}

fn step(world: &mut World) {
    let delta = world.resource::<Time<Fixed>>().delta();
    world.non_send::<Wiring>().library.clock().advance_with(delta, world);
}

fn load(world: &mut World) {
    let wiring = world.non_send_mut::<Wiring>().into_inner();
    let mut outcome = None;
    if let Some((folder, reading)) = &mut wiring.reading {
        match check_ready(reading) {
            None => return,
            Some(Ok(files)) => outcome = Some(wiring.library.load(&Documents::from_bytes(files))),
            Some(Err(error)) => tracing::error!("cannot load the signals in `{folder}`: {error}"),
        }
        wiring.reading = None;
    }
    // The watcher begins by reading the folder again, and its report has whole paths.
    #[cfg(feature = "dev")]
    let outcome = super::dev::poll(world).or(outcome);
    match outcome {
        Some(Ok(warnings)) => finish_load(world, &warnings),
        Some(Err(errors)) => tracing::error!("the signal files were not loaded:\n{errors}"),
        None => {}
    }
}

fn finish_load(world: &mut World, warnings: &Report) {
    if !warnings.is_empty() {
        tracing::warn!("the signal files have loaded, with warnings:\n{warnings}");
    }
    world.resource_mut::<Signals>().is_loaded = true;
    for work in mem::take(&mut world.non_send_mut::<Wiring>().waiting) {
        world.submit(work);
    }
}

/// Runs `work` now, or as soon as the files have loaded.
pub(super) fn when_loaded(
    world: &mut World,
    work: impl FnOnce(&mut World) -> Result + Send + 'static,
) {
    match world.get_resource::<Signals>().expect(NO_PLUGIN).is_loaded {
        true => world.submit(work),
        false => world.non_send_mut::<Wiring>().waiting.push(Box::new(work)),
    }
}

/// The library, or the reason why it cannot be used yet.
pub(crate) fn loaded_library(world: &World) -> Result<SignalLibrary<World>, &'static str> {
    world.get_resource::<Signals>().ok_or(NO_PLUGIN)?.check_loaded()?;
    Ok(world.signal_library())
}

const NO_PLUGIN: &str = "add `CarrotPlugin` to the app first";

/// The way to all that the plugin does not wrap.
pub trait SignalWorld {
    /// A handle to the library, whose actions and handlers are lent the `World`.
    ///
    /// # Panics
    /// If the app has no [`CarrotPlugin`].
    fn signal_library(&self) -> SignalLibrary<World>;
}

impl SignalWorld for World {
    #[track_caller]
    fn signal_library(&self) -> SignalLibrary<World> {
        self.get_non_send::<Wiring>().expect(NO_PLUGIN).library.clone()
    }
}
