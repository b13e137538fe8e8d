//! How the documents stand towards the disk.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use same_file::is_same_file;

use super::journal::Journal;
use crate::{
    Document, Documents, Error,
    files::{Source, folder},
};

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
        self.differences(&folder::read(root).map(|listing| listing.sources).unwrap_or_default())
    }

    pub(super) fn differences(&self, now: &BTreeMap<PathBuf, Source>) -> Vec<PathBuf> {
        let paths: BTreeSet<_> = now.keys().chain(self.saved.keys()).collect();
        let changed = paths.into_iter().filter(|path| now.get(*path) != self.saved_source(path));
        changed.cloned().collect()
    }

    /// Writes the edited files, each in the encoding that it had, and returns their paths.
    ///
    /// Nothing is lost, whatever happens: all the new text is on the disk before the first
    /// file is replaced. If the program dies after that, the next read reports
    /// [`Code::InterruptedSave`](crate::Code::InterruptedSave). Links and permissions stay, and on
    /// Unix so do owner and group.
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
        self.check_new_files(root)?;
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

    /// A disk may take another spelling for the name of a file that it has, and overwrite that.
    fn check_new_files(&self, root: &Path) -> Result<(), Error> {
        let mut new = self.files.keys().filter(|path| !self.saved.contains_key(*path)).peekable();
        if new.peek().is_none() {
            return Ok(());
        }
        let listed = folder::read(root)?.sources;
        for path in new.filter(|path| !listed.contains_key(*path)) {
            check_case(path, listed.keys())?;
            let is_it =
                |other: &&PathBuf| is_same_file(root.join(path), root.join(other)).unwrap_or(false);
            if let Some(other) = listed.keys().find(is_it) {
                return Err(Error::SameFile(path.clone(), other.clone()));
            }
        }
        Ok(())
    }

    fn saved_source(&self, path: &Path) -> Option<&Source> {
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

/// Refuses on every disk what one that ignores letter case would confuse, since projects travel.
pub(super) fn check_case<'a>(
    new: &Path,
    others: impl Iterator<Item = &'a PathBuf>,
) -> Result<(), Error> {
    let folded = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
    for other in others.flat_map(|other| other.ancestors()) {
        if let Some(ours) = new.ancestors().find(|it| *it != other && folded(it) == folded(other)) {
            return Err(Error::SameFile(ours.into(), other.into()));
        }
    }
    Ok(())
}
