//! Writing the edited files.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::{Builder, TempPath};

use crate::{Document, Documents, Error, Kind, files::Source, quote};

/// # Saving
impl Documents {
    /// Whether there are unsaved edits.
    pub fn is_modified(&self) -> bool {
        self.modified().next().is_some()
    }

    /// The files with unsaved edits.
    pub fn modified_files(&self) -> Vec<PathBuf> {
        self.modified().map(|file| file.path().to_owned()).collect()
    }

    /// Writes the edited files, each in the encoding that it had, and returns their paths.
    ///
    /// All the new text is on the disk before the first file is replaced, and each file is always
    /// whole, old or new. Symbolic links and permissions stay.
    ///
    /// # Errors
    /// [`Error::ChangedOnDisk`] if another program changed one of the edited files, and others if
    /// one is read-only, another program holds it open, or the disk is full. Then the files are as
    /// they were, and the edits stay.
    pub fn save(&mut self) -> Result<Vec<PathBuf>, Error> {
        self.write(self.modified_files())
    }

    /// [`save`](Self::save) after a [rename](Self::rename), which also renames the asset in the
    /// folder's scenarios.
    ///
    /// # Errors
    /// As for `save`.
    pub fn save_rename(&mut self, kind: Kind, old: &str, new: &str) -> Result<Vec<PathBuf>, Error> {
        let (edited, mut paths) = (self.modified_files(), Vec::new());
        for (before, spans) in self.scenarios_naming(kind, old, |_| None) {
            let mut text = before.text().to_owned();
            spans.iter().rev().for_each(|span| text.replace_range(span.range(), &quote(new)));
            let after = Document::unparsed(before.path().into(), before.source.with_text(text));
            paths.push(before.path().to_owned());
            self.saved.insert(before.path().into(), before.into());
            self.files.insert(after.path().into(), after.into());
        }
        // These go first, since only the signal files show that a rename was cut off.
        let outcome = self.write([paths.clone(), edited].concat());
        for path in &paths {
            self.saved.remove(path);
            self.files.remove(path);
        }
        outcome
    }

    fn write(&mut self, paths: Vec<PathBuf>) -> Result<Vec<PathBuf>, Error> {
        if paths.is_empty() {
            return Ok(paths);
        }
        let root = self.root().ok_or(Error::NoFolder)?;
        let mut copies = Vec::new();
        for path in &paths {
            let place = root.join(path);
            copies.push(write_beside(&place, &self.files[path].source).map_err(Error::at(&place))?);
        }
        // As late as can be, since writing takes time.
        let has_changed = |path: &&PathBuf| {
            let place = root.join(path);
            place.exists().then(|| Source::read(&place)).as_ref() != self.saved_source(path)
        };
        let changed = Vec::from_iter(paths.iter().filter(has_changed).cloned());
        if !changed.is_empty() {
            return Err(Error::ChangedOnDisk(changed));
        }
        let mut replaced = Vec::new();
        let outcome = paths.iter().zip(copies).try_for_each(|(path, (copy, target))| {
            fs::rename(&copy, target).map_err(Error::at(&root.join(path)))?;
            replaced.push(path);
            Ok(())
        });
        if outcome.is_err() {
            // Half of a rename would not load.
            replaced.retain(|path| put_back(&root.join(path), self.saved_source(path)).is_err());
        }
        for path in replaced {
            self.saved.insert(path.clone(), self.files[path].clone());
        }
        outcome.map(|()| paths)
    }

    pub(super) fn saved_source(&self, path: &Path) -> Option<&Source> {
        self.saved.get(path).map(|file| &file.source)
    }

    fn modified(&self) -> impl Iterator<Item = &Document> {
        self.files().filter(|file| {
            // Most files are shared with the saved set, which spares comparing their text.
            let is_same =
                |saved: &Source| std::ptr::eq(saved, &file.source) || *saved == file.source;
            !self.saved_source(file.path()).is_some_and(is_same)
        })
    }
}

fn put_back(place: &Path, old: Option<&Source>) -> io::Result<()> {
    let Some(old) = old else { return fs::remove_file(place) };
    write_beside(place, old).and_then(|(copy, target)| fs::rename(&copy, target))
}

/// A hidden file that is ready to replace the one that `place` leads to, and that one's path.
fn write_beside(place: &Path, source: &Source) -> io::Result<(TempPath, PathBuf)> {
    let target = place.canonicalize().unwrap_or_else(|_| place.to_owned());
    let permissions = match File::open(&target) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        file => Some(file?.metadata()?.permissions()),
    };
    // A rename would go through regardless, and version control uses this to mark a lock.
    if permissions.as_ref().is_some_and(|it| it.readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let folder = target.parent().unwrap_or(&target);
    fs::create_dir_all(folder)?;
    // Opened as any new file is, since a temporary one would be private to its owner.
    let mut copy = Builder::new().prefix(".carrot-").make_in(folder, |it| File::create_new(it))?;
    permissions.map_or(Ok(()), |it| copy.as_file().set_permissions(it))?;
    copy.as_file_mut().write_all(&source.encode())?;
    copy.as_file().sync_all()?;
    Ok((copy.into_temp_path(), target))
}
