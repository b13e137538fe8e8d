//! All the files of one library.

use std::{
    collections::BTreeMap,
    fmt,
    path::{Component, Path, PathBuf},
    rc::Rc,
    sync::atomic::{AtomicU64, Ordering},
};

use super::{
    Head, Source,
    folder::{self, Listing},
};
use crate::{
    Catalogue, Code, Diagnostic, Document, EmitterDef, Error, Kind, ListenerDef, Report, Severity,
    SignalDef,
    check::{self, Game},
    text::shown_path,
};

pub(crate) type Files = BTreeMap<PathBuf, Rc<Document>>;

/// The signal files of one folder, with any unsaved edits.
///
/// Files with mistakes open too; [`check`](Self::check) lists them. A clone is cheap and independent.
///
/// The `edit` feature adds editing and saving. An edit changes only the text that it must, so
/// comments, order and layout stay. It is made whole or refused.
#[derive(Clone, Default)]
pub struct Documents {
    root: Option<PathBuf>,
    pub(super) files: Files,
    /// The files as last read or saved.
    pub(crate) saved: Files,
    #[cfg(feature = "edit")]
    pub(super) history: super::edit::History,
    /// What is wrong with the folder rather than with one file's text.
    pub(crate) problems: Vec<Diagnostic>,
    revision: u64,
}

impl Documents {
    /// How the name of every signal file ends.
    pub const SUFFIX: &str = folder::SUFFIX;

    /// Reads every `*.signals.ron` under `folder`, which may have none.
    ///
    /// # Errors
    /// If the folder itself cannot be listed.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::default().reopen(folder.as_ref(), [])
    }

    /// [`open`](Self::open), for a text editor that does so at each keystroke. Its `unsaved` texts, by
    /// path from the folder, count as what those files hold. Only what differs from `self` is parsed.
    ///
    /// # Errors
    /// If the folder itself cannot be listed.
    pub fn reopen<'a>(
        &self,
        folder: &Path,
        unsaved: impl IntoIterator<Item = (&'a Path, &'a str)>,
    ) -> Result<Self, Error> {
        let Listing { mut sources, problems } = folder::read(folder)?;
        let unsaved = unsaved.into_iter().filter(|(path, _)| Self::is_signal_path(path));
        sources.extend(unsaved.map(|(path, text)| (path.into(), Source::decode(text.as_bytes()))));
        Ok(Self { root: Some(folder.into()), problems, ..self.parse(sources) })
    }

    /// [`open`](Self::open), for a folder that ought to have signal files.
    ///
    /// # Errors
    /// If the folder cannot be listed, or has none.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, Report> {
        let found = Self::open(&folder).map_err(|error| {
            let message = format!("cannot read the folder {error}");
            Report::new(None, vec![Diagnostic::error(Code::Unreadable, message)])
        })?;
        if !found.files.is_empty() || found.problems.iter().any(|it| it.severity == Severity::Error)
        {
            return Ok(found);
        }
        let message = format!("{} has no signal files", shown_path(folder.as_ref()));
        let help = format!("their names end in `{}`", folder::SUFFIX);
        let problem = Diagnostic::error(Code::NoFiles, message).help(help);
        Err(Report::new(None, [problem].into_iter().chain(found.problems).collect()))
    }

    /// The files as last read or saved, for a watcher to compare the folder with.
    #[doc(hidden)]
    pub fn as_read(&self) -> impl Iterator<Item = (&PathBuf, &Source)> {
        self.saved.iter().map(|(path, file)| (path, &file.source))
    }

    #[doc(hidden)]
    pub fn folder_problems(&self) -> &[Diagnostic] {
        &self.problems
    }

    /// Takes each file as a name and a text. They can be edited but not saved.
    pub fn from_strs(files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<str>)>) -> Self {
        let decode = |text: &str| Source::decode(text.as_bytes());
        Self::of_sources(files.into_iter().map(|(path, text)| (path, decode(text.as_ref()))))
    }

    /// [`from_strs`](Self::from_strs), for files as an engine has read them, in any encoding that a
    /// folder may hold.
    ///
    /// ```
    /// # use carrot_signals_format::Documents;
    /// let text = "\u{feff}(signals: [(name: \"hit\")])";
    /// let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    /// assert!(Documents::from_bytes([("a.signals.ron", utf16)]).signal("hit").is_some());
    /// ```
    pub fn from_bytes(
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Self {
        Self::of_sources(files.into_iter().map(|(path, it)| (path, Source::decode(it.as_ref()))))
    }

    /// Whether reading a folder takes the file at this path inside it.
    pub fn is_signal_path(path: &Path) -> bool {
        let is_visible = |part| matches!(part, Component::Normal(name) if !folder::is_hidden(name));
        folder::has_suffix(path) && path.components().all(is_visible)
    }

    fn of_sources(files: impl Iterator<Item = (impl AsRef<Path>, Source)>) -> Self {
        let (mut sources, mut problems) = (BTreeMap::new(), Vec::new());
        for (path, source) in files {
            if sources.insert(path.as_ref().to_owned(), source).is_some() {
                let message = format!("two files are named {}", shown_path(path.as_ref()));
                problems.push(Diagnostic::error(Code::Duplicate, message));
            }
        }
        Self { problems, ..Self::default().parse(sources) }
    }

    /// Shares the files that `self` has with the same text.
    fn parse(&self, sources: BTreeMap<PathBuf, Source>) -> Self {
        let parse = |(path, source): (PathBuf, _)| match self.files.get(&path) {
            Some(same) if same.source == source => (path, same.clone()),
            _ => (path.clone(), Document::new(path, source).into()),
        };
        let files: Files = sources.into_iter().map(parse).collect();
        Self { saved: files.clone(), files, revision: next_revision(), ..Self::default() }
    }

    /// The folder that they were read from.
    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// Changes with each edit. Two sets of documents with one revision have the same text.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The files, sorted by path, which is also the order in which their listeners respond.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &Document> + Clone {
        self.files.values().map(|file| &**file)
    }

    /// The signals of every file.
    pub fn signals(&self) -> impl Iterator<Item = &SignalDef> {
        self.files().flat_map(Document::signals)
    }

    /// The listeners of every file.
    pub fn listeners(&self) -> impl Iterator<Item = &ListenerDef> {
        self.files().flat_map(Document::listeners)
    }

    /// The emitters of every file.
    pub fn emitters(&self) -> impl Iterator<Item = &EmitterDef> {
        self.files().flat_map(Document::emitters)
    }

    /// Searches for the signal of this name.
    pub fn signal(&self, name: &str) -> Option<&SignalDef> {
        self.signals().find(|it| *it.name == *name)
    }

    /// Searches for the listener of this name.
    pub fn listener(&self, name: &str) -> Option<&ListenerDef> {
        self.listeners().find(|it| *it.name == *name)
    }

    /// Searches for the emitter of this name.
    pub fn emitter(&self, name: &str) -> Option<&EmitterDef> {
        self.emitters().find(|it| *it.name == *name)
    }

    /// The names of every asset of one kind.
    pub fn names(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.heads(kind).map(|(_, head)| head.name)
    }

    /// Finds every problem, without the game. With its `catalogue`, that includes unknown actions
    /// and payload types. A note says what went unchecked.
    ///
    /// ```no_run
    /// use carrot_signals_format::{Catalogue, Documents};
    ///
    /// let catalogue = Catalogue::in_folder("assets").unwrap();
    /// let report = Documents::read("assets").unwrap().check(catalogue.as_ref());
    /// assert!(!report.has_errors(), "{report}");
    /// ```
    pub fn check(&self, catalogue: Option<&Catalogue>) -> Report {
        Report::new(self.root(), check::run(self, &Game::absent(catalogue)))
    }

    #[cfg(feature = "edit")]
    pub(super) fn touch(&mut self) {
        self.revision = next_revision();
    }

    pub(crate) fn heads(&self, kind: Kind) -> impl Iterator<Item = (&Document, Head<'_>)> {
        self.files().flat_map(move |file| file.heads(kind).map(move |head| (file, head)))
    }

    pub(crate) fn listeners_by_file(&self) -> impl Iterator<Item = (&Document, &ListenerDef)> {
        self.files().flat_map(|file| file.listeners().iter().map(move |it| (file, it)))
    }

    pub(crate) fn count(&self, kind: Kind) -> usize {
        self.files().map(|file| file.heads(kind).len()).sum()
    }
}

impl fmt::Debug for Documents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Documents");
        fields.field("root", &self.root).field("files", &self.files.keys()).finish_non_exhaustive()
    }
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
