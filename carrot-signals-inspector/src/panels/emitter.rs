//! An emitter's page.

use carrot_signals_assets::probe::Request;
use carrot_signals_assets::{Field, Kind, NO_PAYLOAD};
use egui::Ui;

use super::Panels;
use super::asset::NOT_LIVE;
use super::widgets::row;
use crate::index::{Asset, AssetId};
use crate::value::Value;

impl Panels<'_> {
    pub(super) fn emitter_fields(&mut self, ui: &mut Ui, asset: &Asset) {
        if asset.is_authored() {
            self.authored_emitter_fields(ui, asset);
        } else {
            let signal = AssetId::new(Kind::Signal, asset.target.clone());
            row(ui, "Signal", |ui| self.link(ui, &signal));
        }
        // With errors about, the live emitter may send another value than the one shown.
        let is_stale = asset.is_authored() && self.draft.differs_from_live;
        if self.dispatch_button(ui, is_stale.then_some(NOT_LIVE)) {
            self.request(Request::Emit(asset.id.clone()));
        }
    }

    fn authored_emitter_fields(&mut self, ui: &mut Ui, asset: &Asset) {
        let payload = self.index.payload_of(&asset.target);
        let fits = |other: &str| payload.is_none_or(|payload| **payload == *other);
        if let Some(signal) = row(ui, "Signal", |ui| self.pick_signal(ui, &asset.target, fits)) {
            let other = self.index.payload_of(&signal).filter(|other| !fits(other)).cloned();
            self.edit(move |files, id| {
                files.set(id.kind, &id.name, Field::Signal(&signal))?;
                let Some(payload) = other else { return Ok(()) };
                files.set(id.kind, &id.name, Field::Value(Value::initial_ron(&payload).as_deref()))
            });
        }

        let payload = payload.map_or("", |payload| payload);
        let value = match &asset.value {
            Some(literal) => Value::authored(payload, literal),
            None if payload == NO_PAYLOAD => return,
            None => Value::initial(payload),
        };
        self.field(ui, "Value", value, |files, id, value| {
            let ron = value.to_ron().filter(|ron| !ron.is_empty());
            files.set(id.kind, &id.name, Field::Value(ron.as_deref()))
        });
    }
}
