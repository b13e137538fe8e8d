//! Replacing several files so that a crash at any point loses nothing.
//!
//! 1. The journal, a hidden file that is also the lock, lists the files.
//! 2. Each new text is written to a hidden copy beside its file.
//! 3. The journal is marked ready. From here on the save is finished rather than undone.
//! 4. Each copy is renamed over its file, and then the journal is removed. Where a rename would
//!    split a hard link or change the owner, the copy is written into the file and then removed.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
};

use super::replace::sync_folder_of;
use crate::{
    Error, MAX_FILE_BYTES,
    files::{
        source::read_bytes,
        unfinished::{Entry, JOURNAL, Place, READY, Record, patiently},
    },
};

/// The lock on a folder. Dropping it tidies up, unless a save is left to finish.
pub(super) struct Journal<'a> {
    root: &'a Path,
    path: PathBuf,
    file: File,
    record: Record,
}

impl<'a> Journal<'a> {
    fn lock(root: &'a Path) -> Result<Self, Error> {
        let path = root.join(JOURNAL);
        let open = || {
            if path.symlink_metadata().is_ok_and(|it| !it.is_file()) {
                return Err(io::Error::other("not a regular file"));
            }
            let file =
                File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            // If it is gone, its last holder removed it after it was opened here.
            let is_busy =
                matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists();
            Ok((!is_busy).then_some(file))
        };
        // A reader takes the lock for an instant, to see whether a save is running.
        let busy = |()| io::Error::other("another program is saving in this folder");
        let file = patiently(|| open().transpose().ok_or(())).map_err(busy).flatten();
        let (file, mut bytes) = (file.map_err(Error::at(&path))?, Vec::new());
        (&file).take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes).map_err(Error::at(&path))?;
        let record = Record::parse(&bytes);
        Ok(Self { root, path, file, record })
    }

    pub fn begin(root: &'a Path) -> Result<Self, Error> {
        let journal = Self::lock(root)?;
        journal.record.interruption(root, None)?;
        journal.remove_copies();
        Ok(journal)
    }

    /// `may_replace` is shown what each file holds now, if it exists.
    pub fn replace(
        mut self,
        files: Vec<(&Path, Vec<u8>)>,
        may_replace: impl Fn(&Path, Option<&[u8]>) -> bool,
    ) -> Result<(), Error> {
        self.record = Record::default();
        let mut conflicts = Vec::new();
        for (path, _) in &files {
            let now = read_if_present(&self.root.join(path))?;
            conflicts.extend((!may_replace(path, now.as_deref())).then(|| path.into()));
            let replaces = now.as_deref().map(checksum);
            self.record.entries.push(Entry { path: path.into(), replaces });
        }
        if !conflicts.is_empty() {
            return Err(Error::ChangedOnDisk(conflicts));
        }
        self.write_list().map_err(Error::at(self.root))?;
        for (entry, (_, bytes)) in self.record.entries.iter().zip(&files) {
            let place = Place::of(self.root, entry);
            place.write_copy(bytes).map_err(Error::at(&place.file))?;
        }
        // Writing took time, in which an editor may have saved.
        self.check_unchanged(self.record.entries.iter())?;
        self.append(READY).map_err(Error::at(self.root))?;
        self.record.is_ready = true;
        self.commit_copies()
    }

    fn write_list(&mut self) -> io::Result<()> {
        let list = ron::to_string(&self.record.entries).map_err(io::Error::other)?;
        self.file.set_len(0)?;
        self.file.rewind()?;
        self.append(&list)?;
        sync_folder_of(&self.path);
        Ok(())
    }

    fn append(&mut self, text: &str) -> io::Result<()> {
        self.file.write_all(text.as_bytes())?;
        self.file.sync_all()
    }

    fn check_unchanged<'e>(&self, entries: impl Iterator<Item = &'e Entry>) -> Result<(), Error> {
        let mut changed = Vec::new();
        for entry in entries {
            let now = read_if_present(&self.root.join(&entry.path))?;
            changed.extend(
                (now.as_deref().map(checksum) != entry.replaces).then(|| entry.path.clone()),
            );
        }
        if changed.is_empty() { Ok(()) } else { Err(Error::ChangedOnDisk(changed)) }
    }

    fn commit_copies(&self) -> Result<(), Error> {
        let outcome = self.record.left(self.root).try_for_each(|entry| {
            let place = Place::of(self.root, entry);
            place.commit().map_err(Error::at(&place.file))
        });
        self.record.interruption(self.root, outcome.err())
    }

    fn remove_copies(&self) {
        for entry in &self.record.entries {
            _ = fs::remove_file(Place::of(self.root, entry).copy);
        }
    }
}

impl Drop for Journal<'_> {
    fn drop(&mut self) {
        if self.record.left(self.root).next().is_none() {
            self.remove_copies();
            _ = fs::remove_file(&self.path);
        }
    }
}

/// Completes a save in `folder` that was interrupted, and returns the files that this replaced.
/// If the save had not yet begun to replace files, it only removes what that left lying about.
///
/// # Errors
/// If one of those files has been edited since, in which case none is replaced.
pub fn finish_save(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
    let root = folder.as_ref();
    fs::read_dir(root).map_err(Error::at(root))?;
    let journal = Journal::lock(root)?;
    for entry in journal.record.left(root).filter(|it| !Place::of(root, it).is_half_committed()) {
        journal.check_unchanged([entry].into_iter()).map_err(|error| Error::CannotFinishSave {
            copy: Place::of(root, entry).copy,
            cause: error.into(),
        })?;
    }
    let left = journal.record.left(root).map(|entry| entry.path.clone()).collect();
    journal.commit_copies()?;
    Ok(left)
}

fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match read_bytes(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(Error::at(path)),
    }
}

/// FNV-1a. The standard hasher may differ between the build that crashed and the one that finishes.
fn checksum(bytes: &[u8]) -> u64 {
    let step = |sum: u64, byte: &u8| (sum ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}
