//! The files as edited, and how they stand towards the running library and the disk.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;

use carrot_signals_assets::{
    Catalogue, Code, Diagnostic, Documents, Error, Report, Severity, SignalLibrary, Snapshot,
};

use crate::index::AssetId;

const UNDO_STEPS: usize = 100;

type Step = (Snapshot, Option<AssetId>);

#[derive(Default)]
pub(crate) struct Draft {
    pub documents: Documents,
    pub catalogue: Catalogue,
    pub problems: Problems,
    /// Whether the library runs other wiring than these documents describe.
    pub differs_from_live: bool,
    pub changed_on_disk: Vec<PathBuf>,
    /// What a reload goes back to when there is no folder to read.
    original: Documents,
    undo: VecDeque<Step>,
    redo: VecDeque<Step>,
    library_revision: Option<u64>,
    loaded_revision: Option<u64>,
}

impl Draft {
    /// Notices what the game did to the library: a reload, or a newly registered action.
    pub fn follow<C>(&mut self, library: &SignalLibrary<C>, is_unsaved: bool) {
        if self.library_revision.replace(library.revision()) == Some(library.revision()) {
            return;
        }
        let catalogue = library.catalogue();
        let mut needs_check = catalogue != self.catalogue;
        self.catalogue = catalogue;

        let loaded = library.documents();
        if self.loaded_revision.replace(loaded.revision()) != Some(loaded.revision()) {
            self.differs_from_live =
                !library.is_current() || is_unsaved && !self.has_same_text(&loaded);
            if is_unsaved {
                self.check_disk();
            } else {
                self.adopt(loaded);
                needs_check = true;
            }
        }
        if needs_check {
            self.problems = Problems::new(&library.check_documents(&self.documents));
        }
    }

    pub fn move_to<C>(&mut self, library: &SignalLibrary<C>) {
        self.library_revision = None;
        self.apply(library);
    }

    pub fn check_disk(&mut self) {
        self.changed_on_disk = self.documents.changed_on_disk();
    }

    pub fn reload<C>(&mut self, library: &SignalLibrary<C>) -> Result<(), Error> {
        self.changed_on_disk.clear();
        let documents = match self.documents.root() {
            Some(folder) => Documents::open(folder)?,
            None => self.original.clone(),
        };
        self.replace(documents, library);
        Ok(())
    }

    /// Drops the edits even if the folder can no longer be read.
    pub fn discard<C>(&mut self, library: &SignalLibrary<C>) {
        if self.reload(library).is_err() {
            self.replace(self.original.clone(), library);
        }
    }

    pub fn replace<C>(&mut self, documents: Documents, library: &SignalLibrary<C>) {
        self.adopt(documents);
        self.apply(library);
    }

    /// Makes one undoable step of `edit`, whole or not at all.
    pub fn edit<C>(
        &mut self,
        library: &SignalLibrary<C>,
        selection: Option<AssetId>,
        edit: impl FnOnce(&mut Documents) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut edited = self.documents.clone();
        edit(&mut edited)?;
        if !self.has_same_text(&edited) {
            if self.undo.len() == UNDO_STEPS {
                self.undo.pop_front();
            }
            self.undo.push_back((self.documents.snapshot(), selection));
            self.redo.clear();
            self.documents = edited;
            self.apply(library);
        }
        Ok(())
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self, selection: &mut Option<AssetId>) {
        travel(&mut self.documents, selection, &mut self.undo, &mut self.redo);
    }

    pub fn redo(&mut self, selection: &mut Option<AssetId>) {
        travel(&mut self.documents, selection, &mut self.redo, &mut self.undo);
    }

    /// Rewires the library, which keeps its last good wiring if the documents have errors.
    pub fn apply<C>(&mut self, library: &SignalLibrary<C>) {
        let outcome = library.load(&self.documents);
        self.differs_from_live = outcome.is_err();
        self.loaded_revision = Some(library.documents().revision());
        let (Ok(report) | Err(report)) = outcome;
        self.problems = Problems::new(&report);
    }

    fn adopt(&mut self, documents: Documents) {
        // Undoing past someone else's change would quietly revert it. The echo of our own save,
        // which a watcher reloads, is no such change.
        if !self.has_same_text(&documents) {
            self.undo.clear();
            self.redo.clear();
        }
        self.changed_on_disk.clear();
        self.original = documents.clone();
        self.documents = documents;
    }

    fn has_same_text(&self, other: &Documents) -> bool {
        let ours = self.documents.files().map(|file| (file.path(), file.text()));
        let theirs = other.files().map(|file| (file.path(), file.text()));
        self.documents.root() == other.root() && ours.eq(theirs)
    }
}

fn travel(
    documents: &mut Documents,
    selection: &mut Option<AssetId>,
    from: &mut VecDeque<Step>,
    to: &mut VecDeque<Step>,
) {
    if let Some((snapshot, selected)) = from.pop_back() {
        to.push_back((documents.snapshot(), std::mem::replace(selection, selected)));
        documents.restore(&snapshot);
    }
}

/// A report, arranged so that each problem can be shown beside its asset.
#[derive(Default)]
pub(crate) struct Problems {
    pub all: Vec<Diagnostic>,
    pub errors: usize,
    pub warnings: usize,
    pub interrupted_save: Option<String>,
    by_asset: HashMap<AssetId, Vec<usize>>,
}

impl Problems {
    fn new(report: &Report) -> Self {
        let all = report.diagnostics().to_vec();
        let mut by_asset = HashMap::<_, Vec<_>>::new();
        for (position, problem) in all.iter().enumerate() {
            if let Some(id) = AssetId::blamed_by(problem) {
                by_asset.entry(id).or_default().push(position);
            }
        }
        let interrupted_save = all.iter().find(|it| it.code == Code::InterruptedSave);
        let interrupted_save = interrupted_save.map(|it| it.message.clone());
        let warnings = all.iter().filter(|it| it.severity == Severity::Warning).count();
        Self { all, errors: report.errors().count(), warnings, interrupted_save, by_asset }
    }

    pub fn of(&self, id: &AssetId) -> impl Iterator<Item = &Diagnostic> + use<'_> {
        self.by_asset.get(id).into_iter().flatten().map(|&position| &self.all[position])
    }
}
