//! The form for a new asset.

use carrot_signals_assets::{Kind, NO_PAYLOAD};
use egui::{Button, RichText, Ui};

use super::Panels;
use super::widgets::{entered, row};
use crate::command::Command;
use crate::index::Asset;
use crate::state::NewAsset;

const FIRST_FILE: &str = "main.signals.ron";

impl Panels<'_> {
    /// Starts from the selection: the same file, and the same signal.
    pub(super) fn blank_form(&self, kind: Kind) -> NewAsset {
        let selected = self.state.selection.as_ref().and_then(|id| self.index.get(id));
        let first_file = self.draft.documents.files().next().map(|it| it.path().to_string_lossy());
        let file = selected.and_then(Asset::file).cloned();
        let file = file.unwrap_or_else(|| first_file.as_deref().unwrap_or(FIRST_FILE).into());
        let target = match (kind, &self.index.wiring) {
            (Kind::Signal, _) => NO_PAYLOAD.into(),
            (_, Some(wiring)) => wiring.signal.clone(),
            (_, None) => "".into(),
        };
        NewAsset { kind, name: String::new(), file, target, refusal: None }
    }

    pub(super) fn creation_form(&mut self, ui: &mut Ui) {
        let Some(mut form) = self.state.new_asset.take() else { return };
        ui.label(RichText::new(format!("Create a new {}", form.kind)).heading().strong());
        ui.add_space(4.0);
        let name = row(ui, "Name", |ui| ui.text_edit_singleline(&mut form.name));
        let name = name.accessible_name("Name");
        if form.name.is_empty() && ui.memory(|memory| memory.focused().is_none()) {
            name.request_focus();
        }
        let target = match form.kind {
            Kind::Signal => row(ui, "Payload", |ui| self.pick_payload(ui, &form.target)),
            _ => row(ui, "Signal", |ui| self.pick_signal(ui, "Signal", &form.target, |_| true)),
        };
        form.target = target.unwrap_or(form.target);
        form.file = row(ui, "File", |ui| self.pick_file(ui, &form.file)).unwrap_or(form.file);

        let is_complete = !form.name.trim().is_empty() && !form.target.is_empty();
        let is_cancelled = row(ui, "", |ui| {
            let clicked = ui.add_enabled(is_complete, Button::new("Create")).clicked();
            if clicked || entered(&name) && is_complete {
                self.commands.push(Command::Create(form.clone()));
            }
            ui.button("Cancel").clicked()
        });
        self.state.new_asset = (!is_cancelled).then_some(form);
    }
}
