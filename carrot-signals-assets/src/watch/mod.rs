//! Hot reload.

mod targets;

use std::{
    fmt, io, mem,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use callback_core::Context;
use notify_debouncer_mini::{
    Config, DebounceEventResult, DebouncedEventBatch, DebouncedEventKind, Debouncer,
    new_debouncer_opt,
    notify::{self, EventKindMask, RecommendedWatcher},
};

use self::targets::Targets;
use crate::{Code, Diagnostic, Documents, Error, Report, SignalLibrary};

/// How long a file must be left alone before it is read, so that an editor has finished saving it.
const QUIET: Duration = Duration::from_millis(200);

/// Reloads a library when its folder changes. Made by [`SignalLibrary::watch`].
#[must_use = "nothing reloads unless the watcher is polled"]
pub struct Watcher<C: Context + ?Sized + 'static = ()> {
    library: SignalLibrary<C>,
    folder: PathBuf,
    watch: Watch,
    was_polled: bool,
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
    /// If the system refuses to watch it.
    pub fn watch(&self, folder: impl AsRef<Path>) -> Result<Watcher<C>, Error> {
        let (library, folder) = (self.clone(), folder.as_ref().to_owned());
        Ok(Watcher {
            library,
            watch: Watch::new(&folder)?,
            folder,
            was_polled: false,
            failure: None,
        })
    }
}

impl<C: Context + ?Sized> Watcher<C> {
    /// Loads the folder if its signal files have changed, and returns what
    /// [`load_dir`](SignalLibrary::load_dir) would. Call it every frame.
    pub fn poll(&mut self) -> Option<Result<Report, Report>> {
        if !self.watch.has_news() {
            return if mem::replace(&mut self.was_polled, true) { None } else { self.reload() };
        }
        // The folder may have been replaced, or its links may lead elsewhere.
        let refusal = Watch::new(&self.folder).map(|watch| self.watch = watch).err();
        let outcome = self.reload();
        let Some(refusal) = refusal else { return outcome };
        let message = format!("further changes may be missed: cannot watch {refusal}");
        let mut problems = vec![Diagnostic::error(Code::Unreadable, message)];
        problems.extend(outcome.iter().flat_map(|(Ok(it) | Err(it))| it.diagnostics().to_vec()));
        Some(Err(Report::new(Some(&self.folder), problems)))
    }

    fn reload(&mut self) -> Option<Result<Report, Report>> {
        let (known, previous_failure) = (self.library.documents(), self.failure.take());
        match Documents::read(&self.folder) {
            Ok(found) if previous_failure.is_none() && are_same(&found, &known) => None,
            Ok(found) => Some(self.library.load(&found)),
            Err(report) => {
                self.failure = Some(report.clone());
                (self.failure != previous_failure).then_some(Err(report))
            }
        }
    }
}

/// An editor may have loaded unsaved edits, which are no reason to read the folder over them.
fn are_same(found: &Documents, known: &Documents) -> bool {
    found.root() == known.root()
        && found.folder_problems() == known.folder_problems()
        && found.as_read().eq(known.as_read())
}

impl<C: Context + ?Sized> fmt::Debug for Watcher<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").field("folder", &self.folder).finish_non_exhaustive()
    }
}

/// The system's watch on a folder as that was at one time.
struct Watch {
    targets: Targets,
    events: Receiver<DebounceEventResult>,
    _debouncer: Debouncer<RecommendedWatcher>,
}

impl Watch {
    fn new(folder: &Path) -> Result<Self, Error> {
        let refused = |error| Error::Io(folder.to_owned(), io::Error::other(error));
        // Only some systems would follow links, so none is left to.
        let system = notify::Config::default().with_follow_symlinks(false);
        let system = system.with_event_kinds(EventKindMask::CORE);
        let config = Config::default().with_timeout(QUIET).with_notify_config(system);
        let (targets, (sender, events)) = (Targets::of(folder), mpsc::channel());
        let mut debouncer: Debouncer<RecommendedWatcher> =
            new_debouncer_opt(config, sender).map_err(refused)?;
        for (path, mode) in targets.folders() {
            // One that has just gone is no refusal.
            let outcome = debouncer.watcher().watch(path, mode);
            outcome.or_else(|error| if path.exists() { Err(refused(error)) } else { Ok(()) })?;
        }
        Ok(Self { targets, events, _debouncer: debouncer })
    }

    fn has_news(&self) -> bool {
        let matters = |batch| match batch {
            // A file that is still being written gets a final `Any` later.
            Ok(DebouncedEventBatch::Events(events)) => events.iter().any(|it| {
                it.kind == DebouncedEventKind::Any && self.targets.is_affected_by(&it.path)
            }),
            // Events were lost.
            _ => true,
        };
        self.events.try_iter().map(matters).filter(|matters| *matters).count() > 0
    }
}
