//! Hot reload.

use std::{
    fmt, io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use notify_debouncer_mini::{
    DebounceEventResult, DebouncedEventBatch, DebouncedEventKind, Debouncer, new_debouncer,
    notify::{self, RecommendedWatcher, RecursiveMode},
};
use same_file::Handle;

use crate::{Code, Diagnostic, Documents, Error, Report, SignalLibrary, files::may_matter};

/// How long a file must be left alone before it is read.
const QUIET: Duration = Duration::from_millis(100);
/// How long an editor may take to fill a file that it has emptied, or to put back one that it has
/// deleted. Either is valid wiring, so nothing else tells them from a save in progress.
const GRACE: Duration = Duration::from_secs(1);
/// How often to look whether the folder is still the same one. A watch follows a folder that is moved
/// away, and Windows may not report the move.
const FOLDER_CHECK: Duration = Duration::from_millis(250);

/// Reloads a library when its folder changes. Made by [`SignalLibrary::watch`].
#[must_use = "nothing reloads unless the watcher is polled"]
pub struct Watcher<C: 'static = ()> {
    library: SignalLibrary<C>,
    folder: PathBuf,
    /// The folder that is being watched, if there is one.
    identity: Option<Handle>,
    debouncer: Option<Debouncer<RecommendedWatcher>>,
    has_changed: Arc<AtomicBool>,
    /// notify follows only the links that are there when it starts.
    has_new_link: Arc<AtomicBool>,
    next_folder_check: Instant,
    grace_ends: Option<Instant>,
    /// Why the folder could not be read last time.
    failure: Option<Report>,
}

impl<C> SignalLibrary<C> {
    /// Watches `folder`, which may be missing or have errors for now. Nothing changes until
    /// [`Watcher::poll`], whose first call loads the folder unless that is already loaded.
    ///
    /// # Errors
    /// If the system refuses to watch it.
    pub fn watch(&self, folder: impl AsRef<Path>) -> Result<Watcher<C>, Error> {
        let mut watcher = Watcher {
            library: self.clone(),
            folder: folder.as_ref().to_owned(),
            identity: None,
            debouncer: None,
            has_changed: Arc::new(true.into()),
            has_new_link: Arc::default(),
            next_folder_check: Instant::now(),
            grace_ends: None,
            failure: None,
        };
        watcher.follow_folder()?;
        Ok(watcher)
    }
}

impl<C> Watcher<C> {
    /// Loads the folder if its files have changed, and returns what
    /// [`load_dir`](SignalLibrary::load_dir) would. Call it every frame: it does not wait, and
    /// costs little when nothing has changed.
    pub fn poll(&mut self) -> Option<Result<Report, Report>> {
        let now = Instant::now();
        if now >= self.next_folder_check {
            self.next_folder_check = now + FOLDER_CHECK;
            if let Err(error) = self.follow_folder() {
                let problem = Diagnostic::error(Code::Unreadable, format!("cannot watch {error}"));
                return Some(Err(Report::new(None, vec![problem])));
            }
        }
        let is_grace_over = self.grace_ends.is_some_and(|end| now >= end);
        if !self.has_changed.swap(false, Ordering::Acquire) && !is_grace_over {
            return None;
        }
        let (found, known) = (Documents::read(&self.folder), self.library.documents());
        let may_be_mid_save = known.root() == Some(&self.folder)
            && found.as_ref().map_or(true, |found| found.has_lost_file_of(&known));
        if may_be_mid_save && !is_grace_over {
            self.grace_ends.get_or_insert(now + GRACE);
            return None;
        }
        self.grace_ends = None;
        found.iter().for_each(|found| self.watch_link_targets(found));
        let previous_failure = self.failure.take();
        match found {
            Ok(found) if previous_failure.is_none() && found.was_read_as(&known) => None,
            Ok(found) => Some(self.library.load(&found)),
            Err(report) => {
                self.failure = Some(report.clone());
                (self.failure != previous_failure).then_some(Err(report))
            }
        }
    }

    /// Starts afresh if the path now leads to another folder or to none, or a folder was linked in.
    fn follow_folder(&mut self) -> Result<(), Error> {
        let identity = self.folder.is_dir().then(|| Handle::from_path(&self.folder).ok()).flatten();
        if !self.has_new_link.swap(false, Ordering::Acquire) && identity == self.identity {
            return Ok(());
        }
        (self.identity, self.debouncer) = (identity, None);
        if self.identity.is_some() {
            let started = self.start().map_err(io::Error::other);
            self.debouncer = Some(started.map_err(Error::at(&self.folder))?);
        }
        self.has_changed.store(true, Ordering::Release);
        Ok(())
    }

    /// notify follows links to folders, but not to files.
    fn watch_link_targets(&mut self, documents: &Documents) {
        let (Some(debouncer), Ok(root)) = (&mut self.debouncer, self.folder.canonicalize()) else {
            return;
        };
        let links =
            documents.files().map(|file| root.join(file.path())).filter(|it| it.is_symlink());
        let targets = links.filter_map(|link| link.canonicalize().ok());
        for target in targets.filter(|target| !target.starts_with(&root)) {
            // Its folder, because an editor may replace the file.
            _ = target
                .parent()
                .map(|it| debouncer.watcher().watch(it, RecursiveMode::NonRecursive));
        }
    }

    fn start(&self) -> notify::Result<Debouncer<RecommendedWatcher>> {
        let (has_changed, has_new_link) = (self.has_changed.clone(), self.has_new_link.clone());
        let mut debouncer = new_debouncer(QUIET, move |batch: DebounceEventResult| {
            if let Ok(DebouncedEventBatch::Events(events)) = &batch
                && events.iter().any(|it| it.path.is_symlink() && it.path.is_dir())
            {
                has_new_link.store(true, Ordering::Release);
            }
            let matters = match batch {
                // A file that is still being written gets a final `Any` later.
                Ok(DebouncedEventBatch::Events(events)) => events
                    .iter()
                    .any(|it| it.kind == DebouncedEventKind::Any && may_matter(&it.path)),
                // Events were lost.
                _ => true,
            };
            has_changed.fetch_or(matters, Ordering::Release);
        })?;
        debouncer.watcher().watch(&self.folder, RecursiveMode::Recursive)?;
        Ok(debouncer)
    }
}

impl<C> fmt::Debug for Watcher<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").field("folder", &self.folder).finish_non_exhaustive()
    }
}
