//! What can be filled in on a signal's page.

use carrot_signals_assets::{Field, NO_PAYLOAD};
use egui::Ui;

use super::Panels;
use super::widgets::row;
use crate::index::Asset;
use crate::value::Value;

impl Panels<'_> {
    pub(super) fn signal_fields(&mut self, ui: &mut Ui, asset: &Asset) {
        let description = asset.description.as_deref().unwrap_or_default();
        if asset.is_authored() {
            if let Some(payload) = row(ui, "Payload", |ui| self.pick_payload(ui, &asset.target)) {
                self.edit(move |files, id| files.set(id.kind, &id.name, Field::Payload(&payload)));
            }
            self.field(ui, "Description", Value::Text(description.into()), |files, id, text| {
                files.set(id.kind, &id.name, Field::Description(text.as_text()))
            });
        } else {
            row(ui, "Payload", |ui| ui.label(&*asset.target));
            row(ui, "Description", |ui| ui.label(description));
        }
        self.signal_status(ui, asset);
    }

    /// Returns the value as RON.
    pub(super) fn test_value(&mut self, ui: &mut Ui, asset: &Asset) -> String {
        let key = (asset.id.name.clone(), asset.target.clone());
        let value = self.state.test_values.entry(key);
        let value = value.or_insert_with(|| Value::initial(&asset.target));
        if &*asset.target != NO_PAYLOAD {
            row(ui, "Test value", |ui| value.ui(ui, "Test value"));
        }
        value.to_ron().unwrap_or_default()
    }
}
