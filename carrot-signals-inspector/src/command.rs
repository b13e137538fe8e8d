//! What the panels ask for. Commands run after drawing, so game code never finds anything borrowed.

use std::path::{Path, PathBuf};

use carrot_signals_assets::probe::Request;
use carrot_signals_assets::{Documents, Error, Field, Kind, Severity, finish_save};
use egui::{Context, ViewportCommand};

use crate::Inspector;
use crate::draft::Draft;
use crate::index::AssetId;
use crate::state::{NewAsset, Question};
use crate::value::Value;

/// A change to the selected asset, which it is handed so that a rename can move the selection.
pub(crate) type Edit = Box<dyn FnOnce(&mut Documents, &mut AssetId) -> Result<(), Error>>;

pub(crate) enum Command {
    Select(AssetId),
    StartCreating(NewAsset),
    Create(NewAsset),
    Edit(Edit),
    Undo,
    Redo,
    Save,
    SaveAndQuit,
    Overwrite(Vec<PathBuf>),
    FinishSave,
    AskToReload,
    Reload,
    DiscardAndQuit,
    Game(Request),
    PauseLog(bool),
    ClearLog,
}

impl<C: 'static> Inspector<C> {
    pub(crate) fn run(&mut self, command: Command, egui: &Context, context: &mut C) {
        match command {
            Command::Select(id) => self.state.select(Some(id)),
            Command::StartCreating(form) => {
                self.state.abandon_typing();
                self.state.new_asset = Some(form);
            }
            Command::Create(form) => self.create(form),
            Command::Edit(edit) => {
                let result = self.edit_selection(edit);
                // The edit may have put another response or type under the field that holds it.
                self.state.abandon_typing();
                self.report(result);
            }
            Command::Undo | Command::Redo if self.state.typing.take().is_some() => {}
            Command::Undo => self.travel(Draft::undo),
            Command::Redo => self.travel(Draft::redo),
            Command::Save => self.save(&[]),
            Command::Overwrite(paths) => self.save(&paths),
            Command::SaveAndQuit => {
                self.save(&[]);
                if !self.has_unsaved_edits() {
                    egui.send_viewport_cmd(ViewportCommand::Close);
                }
            }
            Command::FinishSave => self.finish_save(),
            Command::AskToReload if self.has_unsaved_edits() => {
                self.state.question = Some(Question::Reload);
            }
            Command::AskToReload | Command::Reload => self.reload(),
            Command::DiscardAndQuit => {
                self.state.typing = None;
                self.draft.discard(&self.library);
                egui.send_viewport_cmd(ViewportCommand::Close);
            }
            Command::Game(request) => {
                if let Err(refusal) = self.connection.request(request, context) {
                    self.state.fail(refusal);
                }
            }
            Command::PauseLog(is_paused) => self.recorder.set_paused(is_paused),
            Command::ClearLog => self.recorder.clear(),
        }
    }

    pub(crate) fn commit_typing(&mut self) {
        let Some(mut typing) = self.state.typing.take() else { return };
        let result = self.edit_selection(|files, id| (typing.commit)(files, id, &typing.value));
        if let Err(error) = result {
            typing.refusal = Some(error.to_string());
            self.state.typing = Some(typing);
        }
    }

    pub(crate) fn reload(&mut self) {
        self.state.typing = None;
        self.state.notice = None;
        let result = self.draft.reload(&self.library);
        self.report(result);
    }

    fn edit_selection(
        &mut self,
        edit: impl FnOnce(&mut Documents, &mut AssetId) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Some(old) = self.state.selection.clone() else { return Ok(()) };
        let mut id = old.clone();
        self.draft.edit(&self.library, Some(old.clone()), |files| edit(files, &mut id))?;
        if id.kind == Kind::Signal && id != old {
            self.state.copy_test_values(&old.name, &id.name);
        }
        self.state.selection = Some(id);
        self.state.notice = None;
        Ok(())
    }

    fn create(&mut self, form: NewAsset) {
        let NewAsset { kind, name, file, target, .. } = &form;
        let (name, file) = (name.trim(), Path::new(&**file));
        let result =
            self.draft.edit(&self.library, self.state.selection.clone(), |files| match kind {
                Kind::Signal => files.add_signal(file, name, target),
                Kind::Listener => files.add_listener(file, name, target),
                Kind::Emitter => {
                    files.add_emitter(file, name, target)?;
                    let payload = files.signal(target).map(|signal| signal.payload.clone());
                    let value = payload.and_then(|payload| Value::initial_ron(&payload));
                    files.set(*kind, name, Field::Value(value.as_deref()))
                }
            });
        match result {
            Ok(()) => {
                self.state.notice = None;
                self.state.search.clear();
                self.state.select(Some(AssetId::new(*kind, name)));
            }
            Err(error) => {
                self.state.new_asset = Some(NewAsset { refusal: Some(error.to_string()), ..form });
            }
        }
    }

    fn travel(&mut self, step: fn(&mut Draft, &mut Option<AssetId>)) {
        let mut selection = self.state.selection.clone();
        step(&mut self.draft, &mut selection);
        self.draft.apply(&self.library);
        self.state.notice = None;
        self.state.select(selection);
    }

    /// `expendable` are the files whose changes on disk the user has agreed to lose.
    fn save(&mut self, expendable: &[PathBuf]) {
        let files = &mut self.draft.documents;
        let outcome = match files.save() {
            Err(Error::ChangedOnDisk(paths)) if paths.iter().all(|it| expendable.contains(it)) => {
                files.overwrite()
            }
            outcome => outcome,
        };
        match outcome {
            Ok(saved) => {
                let message = format!("Saved {}", crate::panels::list_paths(&saved));
                self.state.notice = (!saved.is_empty()).then_some((Severity::Note, message));
                self.draft.check_disk();
                if self.draft.differs_from_live {
                    self.draft.apply(&self.library);
                }
            }
            Err(Error::ChangedOnDisk(paths)) => {
                self.state.question = Some(Question::Overwrite(paths));
            }
            Err(error @ Error::InterruptedSave { .. }) => {
                self.draft.problems.interrupted_save = Some(error.to_string());
                self.state.fail("Not saved: press Finish the save, above");
            }
            Err(error) => self.state.fail(format!("Not saved: {error}")),
        }
    }

    /// Also saves the edits made since, so that the folder can be read afresh without losing them.
    fn finish_save(&mut self) {
        if let Some(Err(error)) = self.draft.documents.root().map(finish_save) {
            return self.state.fail(error);
        }
        self.save(&[]);
        if !self.has_unsaved_edits() {
            self.reload();
        }
    }

    fn report(&mut self, result: Result<(), Error>) {
        if let Err(error) = result {
            self.state.fail(error);
        }
    }
}
