//! Hot reload.

mod scout;
mod targets;

use std::{
    fmt,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use notify_debouncer_mini::notify::RecommendedWatcher;

use self::scout::{Found, Scout};
use callback_core::Context;

use crate::{Code, Diagnostic, Documents, Error, Report, SignalLibrary, files::folder::Listing};

/// How long an editor may take to fill a file that it has emptied, or to put back one that it has
/// deleted. Either is valid wiring, so nothing else tells them from a save in progress.
const GRACE: Duration = Duration::from_secs(1);

/// Reloads a library when its folder changes. Made by [`SignalLibrary::watch`].
#[must_use = "nothing reloads unless the watcher is polled"]
pub struct Watcher<C: Context + ?Sized + 'static = ()> {
    library: SignalLibrary<C>,
    folder: PathBuf,
    scout: Scout,
    was_polled: bool,
    /// What was found with a file missing, and when to take it at its word.
    held_back: Option<(Found, Instant)>,
    /// Why the folder could not be read last time.
    failure: Option<Report>,
}

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// Watches `folder`, which may be missing or have errors for now. Nothing changes until
    /// [`Watcher::poll`], whose first call loads the folder unless that is already loaded.
    ///
    /// ```no_run
    /// # let library = carrot_signals_assets::SignalLibrary::new();
    /// let mut watcher = library.watch("assets")?;
    /// // Once a frame:
    /// if let Some(Ok(report) | Err(report)) = watcher.poll() {
    ///     eprint!("{report}");
    /// }
    /// # Ok::<(), carrot_signals_assets::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the system refuses to watch it. A later refusal is reported by `poll`, once, and the
    /// folder is then read every second until it can be watched again.
    pub fn watch(&self, folder: impl AsRef<Path>) -> Result<Watcher<C>, Error> {
        let folder = folder.as_ref().to_owned();
        let scout = Scout::start::<RecommendedWatcher>(&folder)?;
        let library = self.clone();
        Ok(Watcher { library, folder, scout, was_polled: false, held_back: None, failure: None })
    }
}

impl<C: Context + ?Sized> Watcher<C> {
    /// Loads the folder if its signal files have changed, and returns what
    /// [`load_dir`](SignalLibrary::load_dir) would. Call it every frame. After the first call it
    /// never touches the disk, which another thread reads.
    pub fn poll(&mut self) -> Option<Result<Report, Report>> {
        if !std::mem::replace(&mut self.was_polled, true) {
            let found = scout::read(&self.folder);
            self.scout.report_from_now();
            return self.consider(found);
        }
        match self.scout.news() {
            Some(Ok(found)) => self.consider(found),
            Some(Err(error)) => {
                let problem = Diagnostic::error(Code::Unreadable, format!("cannot watch {error}"));
                Some(Err(Report::new(None, vec![problem])))
            }
            None => {
                let (found, _) = self.held_back.take_if(|(_, end)| Instant::now() >= *end)?;
                self.load(found)
            }
        }
    }

    fn consider(&mut self, found: Found) -> Option<Result<Report, Report>> {
        let known = self.library.documents();
        let may_be_mid_save = known.root() == Some(&self.folder)
            && found.as_ref().map_or(true, |found| has_lost_file(found, &known));
        let end = self.held_back.take().map_or_else(|| Instant::now() + GRACE, |(_, end)| end);
        if may_be_mid_save {
            self.held_back = Some((found, end));
            return None;
        }
        self.load(found)
    }

    fn load(&mut self, found: Found) -> Option<Result<Report, Report>> {
        let (known, previous_failure) = (self.library.documents(), self.failure.take());
        let is_loaded = |found| known.root() == Some(&self.folder) && was_read_as(found, &known);
        if previous_failure.is_none() && found.as_ref().is_ok_and(is_loaded) {
            return None;
        }
        match Documents::expecting_files(&self.folder, found) {
            Ok(found) => Some(self.library.load(&found)),
            Err(report) => {
                self.failure = Some(report.clone());
                (self.failure != previous_failure).then_some(Err(report))
            }
        }
    }
}

fn was_read_as(found: &Listing, known: &Documents) -> bool {
    let sources = known.as_read();
    found.problems == known.folder_problems() && found.sources.iter().eq(sources)
}

/// Whether a file that had text is now empty or gone.
fn has_lost_file(found: &Listing, known: &Documents) -> bool {
    let is_lost = |path| found.sources.get(path).is_none_or(|it| it.text.is_empty());
    known.as_read().any(|(path, source)| !source.text.is_empty() && is_lost(path))
}

impl<C: Context + ?Sized> fmt::Debug for Watcher<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").field("folder", &self.folder).finish_non_exhaustive()
    }
}
