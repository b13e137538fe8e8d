//! For development: reloading, the link to the `carrot` tools, and the catalogue.

use std::path::PathBuf;

use bevy_app::{App, Main};
use bevy_asset::{AssetPlugin, io::file::FileAssetReader};
use bevy_ecs::prelude::*;
use corekit_game::assets::{Report, Watcher, link::Link};

use super::{CarrotPlugin, SignalWorld};

struct Dev {
    folder: PathBuf,
    listed: Vec<PathBuf>,
    /// If another copy of the game has the link, this one only watches, and writes no catalogue.
    link: Result<Link<World>, Watcher<World>>,
    /// The library's revision when the catalogue was last written.
    exported: Option<u64>,
}

pub(super) fn install(app: &mut App, plugin: &CarrotPlugin) -> Result {
    let assets = app.get_added_plugins::<AssetPlugin>().first().map_or("", |it| &it.file_path);
    let folder = FileAssetReader::get_base_path().join(assets).join(&plugin.folder);
    if !folder.is_dir() {
        return Err(format!("{} is not a folder", folder.display()).into());
    }
    let library = app.world().signal_library();
    let link = match library.link(&folder) {
        Ok(link) => Ok(link),
        Err(error) => {
            tracing::warn!("the `carrot` tools cannot attach to this game: {error}");
            Err(library.watch(&folder)?)
        }
    };
    app.insert_non_send(Dev { folder, listed: plugin.files.clone(), link, exported: None });
    // Last, so that it has the signal that quits the game.
    app.add_systems(Main, export.after(Main::run_main));
    Ok(())
}

/// Serves the tools, and gives the outcome of a reload if there was one.
pub(super) fn poll(world: &mut World) -> Option<Result<Report, Report>> {
    // It leaves the world in order to lend that to what a tool dispatches.
    let (mut dev, library) = (world.remove_non_send::<Dev>()?, world.signal_library());
    let outcome = dev.link.as_mut().map_or_else(Watcher::poll, |link| link.poll_with(world));
    // A reload takes the whole folder, which would hide that the shipped game lacks a file.
    if outcome.is_some() && !dev.listed.is_empty() {
        let is_unlisted = |path: &&std::path::Path| !dev.listed.iter().any(|it| it == path);
        for path in library.documents().files().map(|it| it.path()).filter(is_unlisted) {
            tracing::warn!("{} is not in `with_files`, so only `dev` loads it", path.display());
        }
    }
    world.insert_non_send(dev);
    outcome
}

fn export(world: &mut World) {
    let (library, mut dev) = (world.signal_library(), world.non_send_mut::<Dev>());
    if dev.link.is_ok()
        && dev.exported.replace(library.revision()) != Some(library.revision())
        && let Err(error) = library.update_catalogue(&dev.folder)
    {
        tracing::error!("cannot write the catalogue: {error}");
    }
}
