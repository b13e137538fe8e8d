//! Saving, and what has to be settled first.

use carrot_signals_assets::{Conflict, Context, Error, Severity, Side};
use egui::ViewportCommand;

use crate::Inspector;
use crate::panels::list_paths;
use crate::state::{AfterSave, Question};

impl<C: Context + ?Sized> Inspector<C> {
    /// Merges what others have written, and asks about the first file where that collides.
    pub(crate) fn save(&mut self, then: AfterSave, egui: &egui::Context) {
        let merged = self.take_up_disk();
        if let Some(conflict) = self.draft.conflicts.first().cloned() {
            let difference = conflict.difference();
            self.state.question = Some(Question::Conflict { conflict, difference, then });
            return;
        }
        match merged.and_then(|()| self.draft.documents.save()) {
            Ok(saved) => {
                let message = format!("Saved {}", list_paths(&saved));
                self.state.notice = (!saved.is_empty()).then_some((Severity::Note, message));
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

    pub(crate) fn take_up_disk(&mut self) -> Result<(), Error> {
        if self.draft.merge_from_disk(&self.library)? {
            // Another response may now be under the field that holds refused text.
            self.state.abandon_typing();
        }
        Ok(())
    }
}
