//! How the documents stand towards the disk.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use super::{Source, folder, journal::Journal};
use crate::{Document, Documents, Error};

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

    /// Reads the folder again, and lists the files that were changed, added or removed there since
    /// they were last read or saved.
    pub fn changed_on_disk(&self) -> Vec<PathBuf> {
        let Some(root) = self.root() else { return Vec::new() };
        let now = folder::read(root).map(|listing| listing.sources).unwrap_or_default();
        let paths: BTreeSet<_> = now.keys().chain(self.saved.keys()).collect();
        paths
            .into_iter()
            .filter(|path| now.get(*path) != self.saved_source(path))
            .cloned()
            .collect()
    }

    /// Writes the edited files, each in the encoding that it had, and returns their paths.
    ///
    /// Every file stays whole, whatever happens: all the new text is on the disk before the first
    /// file is replaced. If the program dies after that, the next read reports
    /// [`Code::InterruptedSave`](crate::Code::InterruptedSave).
    ///
    /// # Errors
    /// [`Error::ChangedOnDisk`] if another program changed one of the edited files, and others if
    /// one is read-only or the disk is full. The edits are kept, and the files are as they were
    /// unless the error is [`Error::InterruptedSave`].
    pub fn save(&mut self) -> Result<Vec<PathBuf>, Error> {
        self.write(false)
    }

    /// [`save`](Self::save), also over what another program has changed.
    pub fn overwrite(&mut self) -> Result<Vec<PathBuf>, Error> {
        self.write(true)
    }

    fn write(&mut self, overwrites: bool) -> Result<Vec<PathBuf>, Error> {
        let paths = self.modified_files();
        if paths.is_empty() {
            return Ok(paths);
        }
        let root = self.root().ok_or(Error::NoFolder)?;
        let journal = Journal::begin(root)?;
        let files = self.modified().map(|file| (file.path(), file.source.encode()));
        journal.replace(files.collect(), |path, on_disk| {
            let on_disk = on_disk.map(Source::decode);
            // It is already the new text after an interrupted save has been finished.
            let is_done = on_disk.as_ref() == Some(&self.files[path].source);
            overwrites || is_done || on_disk.as_ref() == self.saved_source(path)
        })?;
        self.saved = self.files.clone();
        Ok(paths)
    }

    fn modified(&self) -> impl Iterator<Item = &Document> {
        self.files().filter(|file| {
            // Most files are shared with the saved set, which spares comparing their text.
            let is_same =
                |saved: &Source| std::ptr::eq(saved, &file.source) || *saved == file.source;
            !self.saved_source(file.path()).is_some_and(is_same)
        })
    }

    fn saved_source(&self, path: &Path) -> Option<&Source> {
        self.saved.get(path).map(|file| &file.source)
    }

    /// Whether both found the same on the disk.
    #[cfg(feature = "hot-reload")]
    pub(crate) fn was_read_as(&self, other: &Self) -> bool {
        (self.root(), &self.problems) == (other.root(), &other.problems)
            && self.saved.len() == other.saved.len()
            && self.saved.keys().all(|path| self.saved_source(path) == other.saved_source(path))
    }

    /// Whether a file that had text in `earlier` is now empty or gone.
    #[cfg(feature = "hot-reload")]
    pub(crate) fn has_lost_file_of(&self, earlier: &Self) -> bool {
        let has_text =
            |it: &Self, path| it.saved_source(path).is_some_and(|it| !it.text.is_empty());
        earlier.saved.keys().any(|path| has_text(earlier, path) && !has_text(self, path))
    }
}
