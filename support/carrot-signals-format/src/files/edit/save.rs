//! Writing the edited files.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::{Builder, TempPath};

use crate::{Document, Documents, Error, files::Source};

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
    /// one is read-only or the disk is full. What was not saved stays as an edit.
    pub fn save(&mut self) -> Result<Vec<PathBuf>, Error> {
        let paths = self.modified_files();
        if paths.is_empty() {
            return Ok(paths);
        }
        let root = self.root().ok_or(Error::NoFolder)?;
        let mut copies = Vec::new();
        for path in &paths {
            let target = root.join(path);
            let target = target.canonicalize().unwrap_or(target);
            let copy = write_beside(&target, &self.files[path].source.encode());
            copies.push((copy.map_err(Error::at(&root.join(path)))?, target));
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
        for (path, (copy, target)) in paths.iter().zip(copies) {
            copy.persist(&target).map_err(|it| Error::Io(target, it.error))?;
            self.saved.insert(path.clone(), self.files[path].clone());
        }
        Ok(paths)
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

/// A hidden file that is ready to replace `target`.
fn write_beside(target: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let permissions = fs::metadata(target).ok().map(|it| it.permissions());
    // A rename would go through regardless, and version control uses this to mark a lock.
    if permissions.as_ref().is_some_and(|it| it.readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    // Opened as any new file is, since a temporary one would be private to its owner.
    let mut copy = Builder::new().prefix(".carrot-").make_in(folder, |it| File::create_new(it))?;
    permissions.map_or(Ok(()), |it| copy.as_file().set_permissions(it))?;
    copy.as_file_mut().write_all(bytes)?;
    copy.as_file().sync_all()?;
    Ok(copy.into_temp_path())
}
