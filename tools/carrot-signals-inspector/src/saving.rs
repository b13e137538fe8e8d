//! Saving, and what has to be settled first.

use std::path::Path;

use carrot_signals_assets::{
    Code, Conflict, Context, Diagnostic, Documents, Error, Severity, Side,
};
use egui::ViewportCommand;

use crate::Inspector;
use crate::panels::list_paths;
use crate::state::{AfterSave, Question};

impl<C: Context + ?Sized> Inspector<C> {
    /// Merges what others have written, and asks about the first file where that collides.
    pub(crate) fn save(&mut self, then: AfterSave, egui: &egui::Context) {
        self.state.notice = None;
        let merged = self.take_up_disk();
        if let Some(conflict) = self.draft.conflicts.first().cloned() {
            let difference = conflict.difference();
            self.state.question = Some(Question::Conflict { conflict, difference, then });
            return;
        }
        let checked = merged.map_err(|it| it.to_string()).and_then(|()| self.check_duplicates());
        match checked.and_then(|()| self.draft.documents.save().map_err(|it| it.to_string())) {
            Ok(saved) => {
                if !saved.is_empty() {
                    let news = self
                        .state
                        .notice
                        .take()
                        .map(|(_, it)| format!(". {it}"))
                        .unwrap_or_default();
                    self.state.notice =
                        Some((Severity::Note, format!("Saved {}{news}", list_paths(&saved))));
                }
                if self.draft.differs_from_live {
                    self.draft.apply(&self.library);
                }
            }
            Err(error) => self.state.fail(format!("Not saved: {error}")),
        }
        if then == AfterSave::Quit && !self.has_unsaved_edits() {
            egui.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    pub(crate) fn resolve(&mut self, conflict: &Conflict, winner: Side) {
        let mut resolved = self.draft.documents.clone();
        resolved.resolve(conflict, winner);
        self.draft.step_to(resolved, self.state.selection.clone(), &self.library);
    }

    /// Says so if that changes or moves a file with unsaved edits.
    pub(crate) fn take_up_disk(&mut self) -> Result<(), Error> {
        let before = self.draft.documents.clone();
        if !self.draft.merge_from_disk(&self.library)? {
            return Ok(());
        }
        // Another response may now be under the field that holds refused text.
        self.state.abandon_typing();
        let after = &self.draft.documents;
        let gone = Vec::from_iter(
            before.modified_files().into_iter().filter(|it| text(after, it).is_none()),
        );
        let changed = Vec::from_iter(
            after.modified_files().into_iter().filter(|it| text(after, it) != text(&before, it)),
        );
        let news = match (list_paths(&gone), list_paths(&changed)) {
            (_, changed) if changed.is_empty() => return Ok(()),
            (gone, changed) if gone.is_empty() => {
                format!("Something else changed {changed}: that is merged with your edits")
            }
            (gone, changed) => format!("{gone} has gone: your edits followed it to {changed}"),
        };
        self.state.notice = Some((Severity::Warning, news));
        Ok(())
    }

    /// No edit can declare a name twice, but keeping text that another program has moved can.
    fn check_duplicates(&self) -> Result<(), String> {
        let is_duplicate = |it: &&Diagnostic| it.code == Code::Duplicate;
        let ours = Vec::from_iter(self.draft.problems.all.iter().filter(is_duplicate));
        let (Some(first), Some(root)) = (ours.first(), self.draft.documents.root()) else {
            return Ok(());
        };
        let on_disk =
            self.library.check_documents(&Documents::open(root).map_err(|it| it.to_string())?);
        match ours.len() > on_disk.errors().filter(is_duplicate).count() {
            true => Err(format!("{}. Delete one, or Reload", first.message)),
            false => Ok(()),
        }
    }
}

fn text<'a>(files: &'a Documents, path: &Path) -> Option<&'a str> {
    files.files().find(|it| it.path() == path).map(|it| it.text())
}
