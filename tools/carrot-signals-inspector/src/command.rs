//! What the panels ask for. Commands run after drawing, so game code never finds anything borrowed.

use std::path::Path;
use std::rc::Rc;

use carrot_signals_assets::probe::Request;
use carrot_signals_assets::{Conflict, Context, Documents, Error, Field, Kind, Severity, Side};
use egui::ViewportCommand;

use crate::Inspector;
use crate::draft::{Draft, bad_values};
use crate::index::AssetId;
use crate::state::{AfterSave, Focus, NewAsset, Question};
use crate::value::Value;

/// A change to the selected asset, which it is handed so that a rename can move the selection.
pub(crate) type Edit = Box<dyn FnOnce(&mut Documents, &mut AssetId) -> Result<(), Error>>;

pub(crate) enum Command {
    Select(AssetId),
    StartCreating(NewAsset),
    Create(NewAsset),
    Edit(Edit),
    Rename(AssetId, Rc<str>),
    Duplicate,
    AskToDelete,
    Delete,
    Focus(Focus),
    Undo,
    Redo,
    Save(AfterSave),
    Resolve(Conflict, Side, AfterSave),
    AskToReload,
    Reload,
    DiscardAndQuit,
    Game(Request),
    PauseLog(bool),
    ClearLog,
}

impl<C: Context + ?Sized> Inspector<C> {
    pub(crate) fn run(&mut self, command: Command, egui: &egui::Context, context: &mut C::Of<'_>) {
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
            Command::Rename(id, name) => {
                let catalogue = self.draft.catalogue.clone();
                self.state.select(Some(id));
                let result = self.edit_selection(|files, id| {
                    let old = std::mem::replace(&mut id.name, name);
                    files.rename_with(id.kind, &old, &id.name, Some(&catalogue)).map(drop)
                });
                self.report(result);
            }
            Command::Duplicate => self.duplicate(),
            Command::AskToDelete => self.ask_to_delete(),
            Command::Delete => self.delete(),
            Command::Focus(focus) => self.state.focus = Some(focus),
            Command::Undo | Command::Redo if self.state.typing.take().is_some() => {}
            Command::Undo => self.travel(Draft::undo),
            Command::Redo => self.travel(Draft::redo),
            Command::Save(then) => self.save(then, egui),
            Command::Resolve(conflict, winner, then) => {
                self.resolve(&conflict, winner);
                self.save(then, egui);
            }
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

    /// A value that the game would refuse stays in its field, with the reason.
    pub(crate) fn commit_typing(&mut self) {
        let Some(mut typing) = self.state.typing.take() else { return };
        let (library, known) = (self.library.clone(), self.draft.problems.bad_values.clone());
        let catalogue = self.draft.catalogue.clone();
        let mut question = None;
        let result = self.edit_selection(|files, id| {
            let (unedited, name) = (files.clone(), id.name.clone());
            (typing.commit)(files, id, &typing.value)?;
            // A rename changes no value, so there is none to refuse.
            if id.name != name {
                files.rename_with(id.kind, &name, &id.name, Some(&catalogue))?;
                if catalogue.asks_for(id.kind, &name) == Some(true) {
                    let name = std::mem::replace(&mut id.name, name);
                    (*files, question) =
                        (unedited, Some(Question::Rename { id: id.clone(), name }));
                }
                return Ok(());
            }
            let report = library.check_documents(files);
            let refused = bad_values(&report).find(|it| it.0 == *id && !known.contains(it));
            refused.map_or(Ok(()), |(_, message)| Err(Error::BadValue(message)))
        });
        self.state.question = question.or(self.state.question.take());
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
        let (mut files, mut id) = (self.draft.documents.clone(), old.clone());
        edit(&mut files, &mut id)?;
        if id != old {
            self.draft.catalogue.check_rename(id.kind, &id.name)?;
        }
        self.draft.step_to(files, Some(old.clone()), &self.library);
        if id.kind == Kind::Signal && id != old {
            self.state.copy_test_values(&old.name, &id.name);
        }
        self.state.reveals_selection |= id != old;
        self.state.selection = Some(id);
        self.state.notice = None;
        Ok(())
    }

    fn create(&mut self, form: NewAsset) {
        let NewAsset { kind, name, file, target, .. } = &form;
        let (name, file) = (name.trim(), Path::new(&**file));
        let mut files = self.draft.documents.clone();
        let result = match kind {
            Kind::Signal => files.add_signal(file, name, target),
            Kind::Listener => files.add_listener(file, name, target),
            Kind::Emitter => files.add_emitter(file, name, target).and_then(|()| {
                let value = self
                    .index
                    .payload_of(target)
                    .and_then(|it| Value::starting_ron(&self.draft.catalogue, it));
                files.set(*kind, name, Field::Value(value.as_deref()))
            }),
        };
        match result {
            Ok(()) => {
                self.draft.step_to(files, self.state.selection.clone(), &self.library);
                self.state.notice = None;
                self.state.filter.search.clear();
                self.state.select(Some(AssetId::new(*kind, name)));
            }
            Err(error) => {
                self.state.new_asset = Some(NewAsset { refusal: Some(error.to_string()), ..form });
            }
        }
    }

    /// Selects the copy, ready to be named.
    fn duplicate(&mut self) {
        let index = &self.index;
        let Some(original) = self.state.selection.clone() else { return };
        let mut names = (2..).map(|number| format!("{}_{number}", original.name));
        let name = names.find(|it| index.get(&AssetId::new(original.kind, &**it)).is_none());
        let result = self.edit_selection(|files, id| {
            id.name = name.unwrap_or_default().into();
            files.duplicate(id.kind, &original.name, &id.name)
        });
        self.state.focus = result.is_ok().then_some(Focus::Name);
        self.report(result);
    }

    fn ask_to_delete(&mut self) {
        // Text that went in just now may have renamed it.
        self.index.update(&self.connection.game, &self.draft, &mut self.state);
        let Some(id) = self.state.selection.clone() else { return };
        match self.index.users.others(&id) {
            users if users.is_empty() => self.delete(),
            users => self.state.question = Some(Question::Delete { id, users }),
        }
    }

    /// Selects a neighbour, so that the keys carry on from the same place in the list.
    fn delete(&mut self) {
        let Some(id) = self.state.selection.clone() else { return };
        let listed = Vec::from_iter(self.index.listed(id.kind));
        let at = listed.iter().position(|it| **it == id);
        let neighbour =
            at.and_then(|at| listed.get(at + 1).or(listed[..at].last())).map(|&it| it.clone());
        match self.edit_selection(|files, id| files.remove(id.kind, &id.name)) {
            Ok(()) => {
                self.state.select(neighbour);
                self.state.notice =
                    Some((Severity::Note, format!("Deleted the {} {}", id.kind, id.name)));
            }
            Err(error) => self.state.fail(error),
        }
    }

    fn travel(&mut self, step: fn(&mut Draft, &mut Option<AssetId>)) {
        let mut selection = self.state.selection.clone();
        step(&mut self.draft, &mut selection);
        self.draft.apply(&self.library);
        self.state.notice = None;
        self.state.select(selection);
    }

    fn report(&mut self, result: Result<(), Error>) {
        if let Err(error) = result {
            self.state.fail(error);
        }
    }
}
