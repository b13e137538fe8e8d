//! What a save leaves on the disk while it runs, and how a reader tells that from one that died.

use std::{
    ffi::OsString,
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::{folder::is_signal_path, source::read_bytes};
use crate::{Code, Diagnostic, Error, text::shown_path};

pub(super) const JOURNAL: &str = ".carrot-save";
pub(super) const READY: &str = "\n// ready\n";

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub path: PathBuf,
    /// The checksum of what is being replaced, if anything is.
    pub replaces: Option<u64>,
}

/// What the journal says.
#[derive(Default)]
pub(super) struct Record {
    pub entries: Vec<Entry>,
    pub is_ready: bool,
}

impl Record {
    /// A journal that is cut short was never ready, and had no copies yet.
    pub fn parse(bytes: &[u8]) -> Self {
        let mut entries: Vec<Entry> = ron::de::from_bytes(bytes).unwrap_or_default();
        entries.retain(|entry| is_signal_path(&entry.path));
        Self { entries, is_ready: bytes.ends_with(READY.as_bytes()) }
    }

    /// The entries whose copies have yet to replace their files.
    pub fn left(&self, root: &Path) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |it| self.is_ready && Place::of(root, it).copy.is_file())
    }

    pub fn interruption(&self, root: &Path, cause: Option<Error>) -> Result<(), Error> {
        let left: Vec<_> = self.left(root).map(|entry| entry.path.clone()).collect();
        match left.is_empty() {
            true => cause.map_or(Ok(()), Err),
            false => Err(Error::InterruptedSave { left, cause: cause.map(Box::new) }),
        }
    }
}

pub(super) struct Place {
    /// With links resolved, so that a link stays a link.
    #[cfg(feature = "edit")]
    pub file: PathBuf,
    pub copy: PathBuf,
}

impl Place {
    pub fn of(root: &Path, entry: &Entry) -> Self {
        let mut file = root.join(&entry.path);
        if file.is_symlink() {
            file = file.canonicalize().unwrap_or(file);
        }
        let name = [".".as_ref(), file.file_name().unwrap_or_default(), ".saving".as_ref()];
        Self {
            copy: file.with_file_name(OsString::from_iter(name)),
            #[cfg(feature = "edit")]
            file,
        }
    }
}

/// Calls `read` at a time when no save is running, so that it sees all of a save or none.
/// Also returns the problem, if a save died halfway or will not end.
pub(super) fn between_saves<T>(root: &Path, read: impl Fn() -> T) -> (T, Option<Diagnostic>) {
    // Each save makes and removes its journal, which changes the folder's time.
    let stamp = || fs::metadata(root).and_then(|it| it.modified()).ok();
    let mut rereads = 0..5;
    loop {
        let before = patiently(|| Some(stamp()).filter(|_| !is_saving(root)).ok_or(()));
        let (found, problem) = (read(), interrupted(root));
        let is_running = is_saving(root);
        if before.is_err() || !is_running && Ok(stamp()) == before || rereads.next().is_none() {
            let message = || format!("another program is still saving in {}", shown_path(root));
            let running = is_running.then(|| Diagnostic::error(Code::Unreadable, message()));
            return (found, running.or(problem));
        }
    }
}

/// Tries for two seconds, which outlasts another program's save or a virus scanner's look at a file.
pub(super) fn patiently<T, E>(mut attempt: impl FnMut() -> Result<T, E>) -> Result<T, E> {
    for _ in 0..200 {
        if let Ok(done) = attempt() {
            return Ok(done);
        }
        thread::sleep(Duration::from_millis(10));
    }
    attempt()
}

/// A saver holds the journal's lock, and the system frees that when the saver dies.
fn is_saving(root: &Path) -> bool {
    let path = root.join(JOURNAL);
    let is_locked = |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
    path.is_file() && File::open(&path).is_ok_and(is_locked)
}

fn interrupted(root: &Path) -> Option<Diagnostic> {
    let record = Record::parse(&read_bytes(&root.join(JOURNAL)).ok()?);
    let message = record.interruption(root, None).err()?.to_string();
    let help = format!("`carrot finish {}` completes it", shown_path(root));
    Some(Diagnostic::error(Code::InterruptedSave, message).help(help))
}
