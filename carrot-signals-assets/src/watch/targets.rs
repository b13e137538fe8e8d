//! The real places behind an asset folder and its links.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use notify_debouncer_mini::notify::RecursiveMode;
use same_file::Handle;

/// Differs from an earlier one if a link leads elsewhere now, or a folder is not the one it was.
#[derive(Default, PartialEq)]
pub(super) struct Targets {
    /// Where the root and each link lead.
    ends: Vec<Option<PathBuf>>,
    /// A watch follows a folder that is moved away, and Windows may not report the move.
    folders: BTreeMap<PathBuf, (RecursiveMode, Option<Handle>)>,
}

impl Targets {
    pub fn of(root: &Path, links: &[PathBuf]) -> Self {
        let paths = [root].into_iter().chain(links.iter().map(PathBuf::as_path));
        let ends = Vec::from_iter(paths.map(|path| path.canonicalize().ok()));
        let (trees, files): (Vec<_>, Vec<_>) = ends.iter().flatten().partition(|it| it.is_dir());
        let is_covered = |path: &Path| trees.iter().any(|it| path != *it && path.starts_with(it));
        let whole = trees.iter().filter(|it| !is_covered(it));
        let whole = whole.map(|it| (it.as_path(), RecursiveMode::Recursive));
        // A file's folder, because an editor may replace the file.
        let parents = files.iter().filter(|it| !is_covered(it)).filter_map(|it| it.parent());
        let all = whole.chain(parents.map(|it| (it, RecursiveMode::NonRecursive)));
        let folders =
            all.map(|(it, mode)| (it.into(), (mode, Handle::from_path(it).ok()))).collect();
        Self { ends, folders }
    }

    pub fn folders(&self) -> impl Iterator<Item = (&Path, RecursiveMode)> {
        self.folders.iter().map(|(path, (mode, _))| (path.as_path(), *mode))
    }
}
