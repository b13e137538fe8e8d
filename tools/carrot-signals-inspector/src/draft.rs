//! The files as edited, and how they stand towards the running library and the disk.

use std::collections::{HashMap, VecDeque};

use carrot_signals_assets::{
    Catalogue, Code, Conflict, Context, Diagnostic, Documents, Error, Report, Severity, Snapshot,
};

use crate::host::Host;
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
    /// The files whose changes on the disk could not be merged.
    pub conflicts: Vec<Conflict>,
    /// Whether the folder may have changes that are yet to be merged.
    pub is_behind_disk: bool,
    /// What a reload goes back to when there is no folder to read.
    original: Documents,
    undo: VecDeque<Step>,
    redo: VecDeque<Step>,
    library_revision: Option<u64>,
    loaded_revision: Option<u64>,
    catalogue_revision: u64,
}

impl Draft {
    /// Notices what the game did to the library: a reload, or a newly registered action.
    pub fn follow<C: Context + ?Sized>(&mut self, library: &Host<C>, is_unsaved: bool) {
        if self.library_revision.replace(library.revision()) == Some(library.revision()) {
            return;
        }
        let catalogue = library.catalogue();
        let mut needs_check = catalogue != self.catalogue;
        self.catalogue = catalogue;
        self.catalogue_revision += u64::from(needs_check);

        let loaded = library.documents();
        if self.loaded_revision.replace(loaded.revision()) != Some(loaded.revision()) {
            let is_same = self.has_same_text(&loaded);
            let is_from_our_folder =
                self.documents.root().is_some_and(|it| loaded.root() == Some(it))
                    && !loaded.is_modified();
            self.differs_from_live =
                !library.is_current() || (is_unsaved || is_from_our_folder) && !is_same;
            if is_from_our_folder {
                self.is_behind_disk = true;
            } else if !is_unsaved {
                self.adopt(loaded);
                needs_check = true;
            }
        }
        if needs_check {
            self.problems = Problems::new(&library.check_documents(&self.documents));
        }
    }

    /// Changes with the documents and with the catalogue.
    pub fn revision(&self) -> (u64, u64) {
        (self.documents.revision(), self.catalogue_revision)
    }

    /// Returns whether anything was taken up.
    pub fn merge_from_disk<C: Context + ?Sized>(
        &mut self,
        library: &Host<C>,
    ) -> Result<bool, Error> {
        self.is_behind_disk = false;
        self.conflicts.clear();
        let before = self.documents.revision();
        self.conflicts = self.documents.merge_from_disk()?;
        let has_changed = self.documents.revision() != before;
        // A hot reload puts the disk's wiring in the place of the edits.
        if has_changed
            || !self.has_same_text(&library.documents())
                && library.documents().root() == self.documents.root()
        {
            self.apply(library);
        }
        Ok(has_changed)
    }

    pub fn reload<C: Context + ?Sized>(&mut self, library: &Host<C>) -> Result<(), Error> {
        let documents = match self.documents.root() {
            Some(folder) => Documents::open(folder)?,
            None => self.original.clone(),
        };
        self.replace(documents, library);
        Ok(())
    }

    /// Drops the edits even if the folder can no longer be read.
    pub fn discard<C: Context + ?Sized>(&mut self, library: &Host<C>) {
        if self.reload(library).is_err() {
            self.replace(self.original.clone(), library);
        }
    }

    pub fn replace<C: Context + ?Sized>(&mut self, documents: Documents, library: &Host<C>) {
        self.adopt(documents);
        self.apply(library);
    }

    /// Makes one undoable step to `edited`, if its text is any different.
    pub fn step_to<C: Context + ?Sized>(
        &mut self,
        edited: Documents,
        selection: Option<AssetId>,
        library: &Host<C>,
    ) {
        let is_step = !self.has_same_text(&edited);
        let before = std::mem::replace(&mut self.documents, edited);
        if is_step {
            if self.undo.len() == UNDO_STEPS {
                self.undo.pop_front();
            }
            self.undo.push_back((before.snapshot(), selection));
            self.redo.clear();
            self.apply(library);
        }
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
    pub fn apply<C: Context + ?Sized>(&mut self, library: &Host<C>) {
        // An edit or an undo may have settled one.
        self.is_behind_disk |= !self.conflicts.is_empty();
        let outcome = library.load(&self.documents);
        self.differs_from_live = outcome.is_err();
        self.loaded_revision = Some(library.documents().revision());
        let (Ok(report) | Err(report)) = outcome;
        self.problems = Problems::new(&report);
    }

    fn adopt(&mut self, documents: Documents) {
        self.undo.clear();
        self.redo.clear();
        self.conflicts.clear();
        self.original = documents.clone();
        self.documents = documents;
    }

    fn has_same_text(&self, other: &Documents) -> bool {
        has_same_text(&self.documents, other)
    }
}

fn has_same_text(a: &Documents, b: &Documents) -> bool {
    let [ours, theirs] = [a, b].map(|it| it.files().map(|file| (file.path(), file.text())));
    a.root() == b.root() && ours.eq(theirs)
}

/// Passes over steps that another program's changes have left without effect.
fn travel(
    documents: &mut Documents,
    selection: &mut Option<AssetId>,
    from: &mut VecDeque<Step>,
    to: &mut VecDeque<Step>,
) {
    let before = documents.clone();
    while let Some((snapshot, selected)) = from.pop_back() {
        documents.restore(&snapshot);
        if !has_same_text(documents, &before) {
            return to.push_back((before.snapshot(), std::mem::replace(selection, selected)));
        }
    }
}

/// A report, arranged so that each problem can be shown beside its asset.
#[derive(Default)]
pub(crate) struct Problems {
    pub all: Vec<Diagnostic>,
    pub errors: usize,
    pub warnings: usize,
    pub bad_values: Vec<(AssetId, String)>,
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
        let warnings = all.iter().filter(|it| it.severity == Severity::Warning).count();
        Self {
            all,
            errors: report.errors().count(),
            warnings,
            bad_values: bad_values(report).collect(),
            by_asset,
        }
    }

    pub fn of(&self, id: &AssetId) -> impl Iterator<Item = &Diagnostic> + use<'_> {
        self.by_asset.get(id).into_iter().flatten().map(|&position| &self.all[position])
    }
}

/// Each asset that lacks a value or has one of the wrong type, with what is said about that.
pub(crate) fn bad_values(report: &Report) -> impl Iterator<Item = (AssetId, String)> {
    let wrong =
        report.errors().filter(|it| matches!(it.code, Code::WrongType | Code::MissingField));
    wrong.filter_map(|it| Some((AssetId::blamed_by(it)?, it.message.clone())))
}
