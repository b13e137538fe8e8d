//! Reading the signal files through the asset server's sources.
//!
//! They are not Bevy assets: they are checked as a set, and loading a folder of assets would also
//! hand the catalogue to any loader that the game has for `.ron`.

use std::{path::PathBuf, pin::Pin};

use bevy_asset::{
    AssetPath, AssetServer, AssetServerMode,
    io::{ErasedAssetReader, Reader},
};
use bevy_ecs::error::Result;
use bevy_tasks::{IoTaskPool, block_on, futures_lite::StreamExt};
use corekit_game::assets::Documents;

/// Each file's path inside the folder, and its bytes.
type Files = Vec<(PathBuf, Vec<u8>)>;

pub(super) type Reading = Pin<Box<dyn Future<Output = Result<Files>>>>;

/// Waits for a folder, so that it is there for `Startup`. It cannot wait for a list, which a browser
/// fetches between frames, nor for an asset processor, which has yet to start.
pub(super) fn start(server: &AssetServer, folder: &str, list: &[PathBuf]) -> Reading {
    let reading = read(server.clone(), folder.to_owned(), list.to_vec());
    if list.is_empty() && server.mode() == AssetServerMode::Unprocessed {
        Box::pin(std::future::ready(block_on(reading)))
    } else {
        Box::pin(IoTaskPool::get().spawn(reading))
    }
}

async fn read(server: AssetServer, folder: String, mut names: Vec<PathBuf>) -> Result<Files> {
    let folder = AssetPath::try_parse(&folder)?;
    let source = server.get_source(folder.source())?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader()?,
    };
    if names.is_empty() {
        names = list(reader, &folder).await?;
    }
    let mut files = Files::new();
    for name in names {
        let (path, mut bytes) = (folder.path().join(&name), Vec::new());
        reader.read(&path).await?.read_to_end(&mut bytes).await?;
        files.push((name, bytes));
    }
    Ok(files)
}

async fn list(reader: &dyn ErasedAssetReader, root: &AssetPath<'_>) -> Result<Vec<PathBuf>> {
    let (mut folders, mut names) = (vec![root.path().to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        let mut entries = reader.read_directory(&folder).await?;
        while let Some(path) = entries.next().await {
            let name = path.strip_prefix(root.path())?;
            if reader.is_directory(&path).await.unwrap_or(false) {
                folders.push(path);
            } else if Documents::is_signal_path(name) {
                names.push(name.to_owned());
            }
        }
    }
    if names.is_empty() {
        let advice = "on the web and Android, name them with `CarrotPlugin::with_files`";
        return Err(format!("found no `*{}` files; {advice}", Documents::SUFFIX).into());
    }
    Ok(names)
}
