//! The real places behind an asset folder and its links.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{self, Path, PathBuf},
};

use notify_debouncer_mini::notify::RecursiveMode;

use crate::files::folder::{has_suffix, is_hidden, is_near_miss, walk};

#[derive(Default)]
pub(super) struct Targets {
    /// The folder and its links, and where each leads.
    ends: BTreeSet<PathBuf>,
    /// The signal files.
    files: Vec<PathBuf>,
}

impl Targets {
    pub fn of(root: &Path) -> Self {
        let mut targets = Self::default();
        targets.follow(root);
        for entry in walk(root) {
            // A link that leads nowhere is an error, and may yet come to lead somewhere.
            let path = entry.as_ref().map_or_else(|it| it.path().unwrap_or(root), |it| it.path());
            if entry.as_ref().map_or(true, |it| it.path_is_symlink()) {
                targets.follow(path);
            }
            targets.files.extend(has_suffix(path).then(|| real(path)));
        }
        targets
    }

    fn follow(&mut self, path: &Path) {
        let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
        if let (Ok(target), Some(parent)) = (fs::read_link(&path), path.parent()) {
            self.ends.insert(real(parent).join(path.file_name().unwrap_or_default()));
            self.ends.insert(real(&parent.join(target)));
        } else {
            self.ends.insert(real(&path));
        }
    }

    /// Each end that is a folder, and the folder around each end, where it may be replaced.
    pub fn folders(&self) -> BTreeMap<&Path, RecursiveMode> {
        let is_folder = |path: &&Path| path.symlink_metadata().is_ok_and(|it| it.is_dir());
        let trees = Vec::from_iter(self.ends.iter().map(PathBuf::as_path).filter(is_folder));
        let around = self.ends.iter().filter_map(|end| end.ancestors().skip(1).find(is_folder));
        let around = around.filter(|it| fs::read_dir(it).is_ok());
        let mut folders = BTreeMap::from_iter(around.map(|it| (it, RecursiveMode::NonRecursive)));
        folders.extend(trees.iter().map(|it| (*it, RecursiveMode::Recursive)));
        folders.retain(|path, _| !trees.iter().any(|tree| path != tree && path.starts_with(tree)));
        folders
    }

    /// Whether a change at `path` may be one to the signal files.
    pub fn is_affected_by(&self, path: &Path) -> bool {
        let is_inside =
            |end: &PathBuf| path.strip_prefix(end).is_ok_and(|rest| !rest.iter().any(is_hidden));
        let may_be_new = || {
            has_suffix(path)
                || path.file_name().is_some_and(is_near_miss)
                || path.is_dir()
                || path.is_symlink()
        };
        self.ends.iter().chain(&self.files).any(|known| known.starts_with(path))
            || self.ends.iter().any(is_inside) && may_be_new()
    }
}

/// `path` as events name it: without links or `..`, for as far as it exists.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real(parent).join(name),
        _ => path.to_owned(),
    })
}
