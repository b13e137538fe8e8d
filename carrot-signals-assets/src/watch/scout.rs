//! The thread that watches and reads the folder, so that the game's does neither.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use notify_debouncer_mini::{
    Config, DebounceEventResult, DebouncedEventBatch, DebouncedEventKind, Debouncer,
    new_debouncer_opt,
    notify::{self, EventKindMask},
};

use super::targets::Targets;
use crate::{
    Error, Severity,
    files::folder::{self, Listing},
};

/// How long a file must be left alone before it is read.
const QUIET: Duration = Duration::from_millis(100);
/// How often to look whether the folder and its links still lead to the same places.
const TARGET_CHECK: Duration = Duration::from_millis(250);
/// How long to wait before asking again for a watch that the system refused.
const RETRY: Duration = Duration::from_secs(1);

pub(super) type Found = Result<Listing, String>;

pub(super) fn read(root: &Path) -> Found {
    folder::read(root).map_err(|error| error.to_string())
}

enum Message {
    Events(DebounceEventResult),
    Report,
    Stop,
}

/// Only the latest of each, however rarely the game polls.
#[derive(Default)]
struct News {
    refusal: Option<Error>,
    found: Option<Found>,
}

fn lock(news: &Mutex<News>) -> MutexGuard<'_, News> {
    news.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The game's end. Dropping it ends the thread.
pub(super) struct Scout {
    messages: Sender<Message>,
    news: Arc<Mutex<News>>,
}

impl Scout {
    pub fn start<W: notify::Watcher + Send + 'static>(root: &Path) -> Result<Self, Error> {
        let (messages, inbox) = mpsc::channel();
        let scout = Self { messages: messages.clone(), news: Arc::default() };
        let mut worker = Worker::<W> {
            root: root.to_owned(),
            messages,
            news: scout.news.clone(),
            targets: Targets::of(root, &[]),
            debouncer: None,
            retry_at: None,
            found: None,
            real_paths: Vec::new(),
        };
        worker.debouncer = Some(worker.watch().map_err(|error| worker.error(error))?);
        let thread = thread::Builder::new().name("signal watcher".into());
        thread.spawn(move || worker.run(&inbox)).map_err(Error::at(root))?;
        Ok(scout)
    }

    /// There is no news before this, so none is older than what the caller has just read.
    pub fn report_from_now(&self) {
        _ = self.messages.send(Message::Report);
    }

    /// The folder if it has changed, or why it cannot be watched.
    pub fn news(&self) -> Option<Result<Found, Error>> {
        let mut news = lock(&self.news);
        news.refusal.take().map(Err).or_else(|| news.found.take().map(Ok))
    }
}

impl Drop for Scout {
    fn drop(&mut self) {
        _ = self.messages.send(Message::Stop);
    }
}

struct Worker<W: notify::Watcher> {
    root: PathBuf,
    messages: Sender<Message>,
    news: Arc<Mutex<News>>,
    targets: Targets,
    debouncer: Option<Debouncer<W>>,
    /// Set while the system refuses to watch.
    retry_at: Option<Instant>,
    /// What was last reported.
    found: Option<Found>,
    /// The signal files and the links, as events name them.
    real_paths: Vec<PathBuf>,
}

impl<W: notify::Watcher> Worker<W> {
    fn run(mut self, inbox: &Receiver<Message>) {
        let (mut next_check, mut is_reporting) = (Instant::now() + TARGET_CHECK, false);
        loop {
            let patience = next_check.saturating_duration_since(Instant::now());
            let mut is_stale = match inbox.recv_timeout(patience) {
                Ok(Message::Stop) => return,
                Ok(Message::Report) => {
                    is_reporting = true;
                    true
                }
                // A file that is still being written gets a final `Any` later.
                Ok(Message::Events(Ok(DebouncedEventBatch::Events(events)))) => events
                    .iter()
                    .any(|it| it.kind == DebouncedEventKind::Any && self.may_matter(&it.path)),
                // Events were lost.
                Ok(Message::Events(Ok(_))) => true,
                // As when a new folder is past the system's limit on watches.
                Ok(Message::Events(Err(error))) => {
                    self.give_up_for_now(error);
                    true
                }
                Err(_) => false,
            };
            if Instant::now() >= next_check {
                next_check = Instant::now() + TARGET_CHECK;
                is_stale |= self.follow_targets();
            }
            // What was found may have a new link, behind which more may have changed meanwhile.
            while is_reporting && is_stale {
                self.look();
                is_stale = self.follow_targets() && self.debouncer.is_some();
            }
        }
    }

    fn may_matter(&self, path: &Path) -> bool {
        // Anything might mend a folder that has an error of its own.
        let is_sound = |it: &Listing| it.problems.iter().all(|it| it.severity != Severity::Error);
        !self.listing().is_some_and(is_sound)
            || folder::has_suffix(path)
            || path.file_name().is_some_and(folder::is_near_miss)
            || self.real_paths.iter().any(|it| it.starts_with(path))
            || path.is_dir()
            || path.is_symlink()
    }

    fn listing(&self) -> Option<&Listing> {
        self.found.as_ref()?.as_ref().ok()
    }

    fn look(&mut self) {
        let found = read(&self.root);
        self.real_paths.clear();
        if let Ok(Listing { sources, links, .. }) = &found {
            let files = sources.keys().filter_map(|it| self.root.join(it).canonicalize().ok());
            let real = |it: &PathBuf| Some(it.parent()?.canonicalize().ok()?.join(it.file_name()?));
            self.real_paths.extend(files.chain(links.iter().filter_map(real)));
        }
        if self.found.as_ref() != Some(&found) {
            let copy = found.clone();
            lock(&self.news).found = Some(copy);
            self.found = Some(found);
        }
    }

    /// Starts afresh if need be, and returns whether it did, since changes may have gone unseen.
    fn follow_targets(&mut self) -> bool {
        let targets = Targets::of(&self.root, self.listing().map_or(&[], |it| &it.links));
        if targets == self.targets && self.retry_at.is_none_or(|at| Instant::now() < at) {
            return false;
        }
        (self.targets, self.debouncer) = (targets, None);
        match self.watch() {
            Ok(debouncer) => (self.debouncer, self.retry_at) = (Some(debouncer), None),
            Err(error) => self.give_up_for_now(error),
        }
        true
    }

    fn give_up_for_now(&mut self, error: notify::Error) {
        self.debouncer = None;
        let is_new = self.retry_at.replace(Instant::now() + RETRY).is_none();
        // A folder that has just gone is no refusal, and the next look says what became of it.
        if is_new && !matches!(error.kind, notify::ErrorKind::PathNotFound) {
            lock(&self.news).refusal = Some(self.error(error));
        }
    }

    fn watch(&self) -> notify::Result<Debouncer<W>> {
        // Only some systems would follow links, so none is left to.
        let system = notify::Config::default().with_follow_symlinks(false);
        let system = system.with_event_kinds(EventKindMask::CORE);
        let config = Config::default().with_timeout(QUIET).with_notify_config(system);
        let messages = self.messages.clone();
        let mut debouncer =
            new_debouncer_opt(config, move |it| _ = messages.send(Message::Events(it)))?;
        self.targets
            .folders()
            .try_for_each(|(path, mode)| debouncer.watcher().watch(path, mode))?;
        Ok(debouncer)
    }

    fn error(&self, error: notify::Error) -> Error {
        Error::Io(self.root.clone(), io::Error::other(error))
    }
}

#[cfg(test)]
mod tests {
    use std::{
        fs,
        sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    };

    use notify::{RecommendedWatcher, RecursiveMode};

    use super::*;

    static IS_FULL: AtomicBool = AtomicBool::new(false);
    static GRANTED: AtomicUsize = AtomicUsize::new(0);

    /// The system's watcher, with a limit that the test can reach.
    struct Limited(RecommendedWatcher);

    impl notify::Watcher for Limited {
        fn new<F: notify::EventHandler>(
            handler: F,
            config: notify::Config,
        ) -> notify::Result<Self> {
            RecommendedWatcher::new(handler, config).map(Self)
        }

        fn watch(&mut self, path: &Path, mode: RecursiveMode) -> notify::Result<()> {
            if IS_FULL.load(SeqCst) {
                return Err(notify::Error::new(notify::ErrorKind::MaxFilesWatch));
            }
            self.0.watch(path, mode).inspect(|()| _ = GRANTED.fetch_add(1, SeqCst))
        }

        fn unwatch(&mut self, path: &Path) -> notify::Result<()> {
            self.0.unwatch(path)
        }

        fn kind() -> notify::WatcherKind {
            RecommendedWatcher::kind()
        }
    }

    fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
        let tries = (0..4000).inspect(|_| thread::sleep(Duration::from_millis(5)));
        tries.into_iter().find_map(|_| attempt()).expect("it never happened")
    }

    #[test]
    fn a_refused_watch_is_reported_once_and_edits_still_arrive_until_it_is_granted() {
        let parent = tempfile::tempdir().unwrap();
        let root = parent.path().join("assets");
        let scout = Scout::start::<Limited>(&root).unwrap();
        scout.report_from_now();
        let edit = |text: &str| {
            fs::write(root.join("a.signals.ron"), text).unwrap();
            let has_text = |it: &Listing| it.sources.values().any(|it| it.text == text);
            eventually(|| scout.news()?.expect("a second refusal").ok().filter(has_text));
        };

        IS_FULL.store(true, SeqCst);
        fs::create_dir(&root).unwrap();
        assert!(eventually(|| scout.news()?.err()).to_string().contains("limit"));
        edit("// refused");
        IS_FULL.store(false, SeqCst);
        eventually(|| (GRANTED.load(SeqCst) == 1).then_some(()));
        edit("// granted");
    }
}
