//! What can be filled in on a signal's page.

use std::rc::Rc;

use carrot_signals_assets::{BUILT_IN_PAYLOADS, Field, Kind, Literal, NO_PAYLOAD};
use egui::Ui;

use super::Panels;
use super::widgets::row;
use crate::index::Asset;
use crate::value::Value;

impl Panels<'_> {
    pub(super) fn signal_fields(&mut self, ui: &mut Ui, asset: &Asset) {
        if asset.is_authored() {
            self.form(ui, asset, |this, ui, asset| {
                if let Some(payload) = row(ui, "Payload", |ui| this.pick_payload(ui, &asset.target))
                {
                    this.retype(asset, payload);
                }
                this.memory(ui, asset);
            });
        } else {
            row(ui, "Payload", |ui| ui.label(&*asset.target));
            row(ui, "Description", |ui| ui.label(asset.description.as_deref().unwrap_or_default()));
        }
        self.signal_status(ui, asset);
    }

    /// Other assets' values stay as they are, as problems if they no longer fit.
    fn retype(&mut self, asset: &Asset, payload: Rc<str>) {
        let start = Value::starting_ron(&self.draft.catalogue, &payload);
        let shape = self.draft.catalogue.shape(&payload);
        let fits = |it: &Literal| shape.as_ref().is_none_or(|shape| shape.check(it).is_ok());
        let is_reset = asset.value.as_ref().is_some_and(|it| !fits(it));
        let initial = start.clone().filter(|_| self.is_storable(&payload));
        self.edit(move |files, id| {
            files.set(id.kind, &id.name, Field::Payload(&payload))?;
            if is_reset {
                files.set(id.kind, &id.name, Field::Initial(initial.as_deref()))?;
            }
            let bare = files.emitters().filter(|it| {
                it.signal == id.name && it.row.is_none() && it.value.is_none() && it.add.is_none()
            });
            let bare: Vec<_> = bare.map(|it| it.name.clone()).collect();
            bare.iter()
                .try_for_each(|it| files.set(Kind::Emitter, it, Field::Value(start.as_deref())))
        });
    }

    fn memory(&mut self, ui: &mut Ui, asset: &Asset) {
        let mut remembers = asset.remembers();
        if (remembers || self.is_storable(&asset.target))
            && row(ui, "", |ui| ui.checkbox(&mut remembers, "Remember the last value")).changed()
        {
            let start =
                Value::starting_ron(&self.draft.catalogue, &asset.target).filter(|_| remembers);
            self.edit(move |files, id| {
                files.set(id.kind, &id.name, Field::Initial(start.as_deref()))
            });
        }
        if let Some(initial) = &asset.value {
            self.value_field(ui, "Starts at", &asset.target, Some(initial), |files, id, ron| {
                files.set(id.kind, &id.name, Field::Initial(ron))
            });
        }
    }

    /// Whether wiring can remember and compare this payload, and a first value is known for it.
    pub(super) fn is_storable(&self, payload: &str) -> bool {
        let catalogue = &self.draft.catalogue;
        (BUILT_IN_PAYLOADS.contains(&payload) || catalogue.storable.contains(payload))
            && Value::starting_ron(catalogue, payload).is_some()
    }

    /// Returns the value as RON.
    pub(super) fn test_value(&mut self, ui: &mut Ui, asset: &Asset) -> String {
        let key = (asset.id.name.clone(), asset.target.clone());
        let value = self.state.test_values.entry(key);
        let value = value.or_insert_with(|| Value::of(&self.draft.catalogue, &asset.target, None));
        if &*asset.target != NO_PAYLOAD {
            row(ui, "Test value", |ui| value.ui(ui, "Test value"));
        }
        value.to_ron().unwrap_or_default()
    }
}
