//! An emitter's page.

use std::rc::Rc;

use carrot_signals_assets::probe::Request;
use carrot_signals_assets::{Field, Kind, Literal, NO_PAYLOAD};
use egui::Ui;

use super::Panels;
use super::conditions::is_number;
use super::widgets::row;
use crate::index::{Asset, AssetId};
use crate::value::Value;

impl Panels<'_> {
    pub(super) fn emitter_fields(&mut self, ui: &mut Ui, asset: &Asset) {
        if asset.is_authored() {
            self.form(ui, asset, Self::authored_emitter_fields);
        } else {
            let signal = AssetId::new(Kind::Signal, asset.target.clone());
            row(ui, "Signal", |ui| self.link(ui, &signal));
        }
        // The live emitter may send another value than the one shown.
        let is_stale = asset.is_authored() && self.is_game_behind();
        if self.dispatch_button(ui, is_stale.then(|| self.not_live())) {
            self.request(Request::Emit(asset.id.clone()));
        }
    }

    fn authored_emitter_fields(&mut self, ui: &mut Ui, asset: &Asset) {
        let payload = self.index.payload_of(&asset.target);
        let fits = |other: &str| payload.is_none_or(|payload| **payload == *other);
        let chosen = row(ui, "Signal", |ui| {
            self.pick_signal(ui, "Signal", &asset.target, |it| fits(&it.target))
        });
        if let Some(signal) = chosen {
            let other = self.index.payload_of(&signal).map_or("", |it| it);
            let is_kept = fits(other) && (asset.add.is_none() || self.can_add_to(&signal));
            let fresh = (!is_kept).then(|| Value::starting_ron(&self.draft.catalogue, other));
            self.edit(move |files, id| {
                files.set(id.kind, &id.name, Field::Signal(&signal))?;
                let Some(fresh) = fresh else { return Ok(()) };
                files.set(id.kind, &id.name, Field::Add(None))?;
                files.set(id.kind, &id.name, Field::Value(fresh.as_deref()))
            });
        }

        let payload = payload.map_or("", |payload| payload);
        if asset.add.is_some() || self.can_add_to(&asset.target) {
            self.sum_switch(ui, asset);
        }
        if let Some(add) = &asset.add {
            self.value_field(ui, "Add", payload, Some(add), |files, id, ron| {
                files.set(id.kind, &id.name, Field::Add(ron))
            });
        } else if asset.value.is_some() || payload != NO_PAYLOAD {
            self.value_field(ui, "Value", payload, asset.value.as_ref(), |files, id, ron| {
                files.set(id.kind, &id.name, Field::Value(ron))
            });
        }
    }

    /// The number stays, except that adding zero is never what is wanted.
    fn sum_switch(&mut self, ui: &mut Ui, asset: &Asset) {
        let mut adds = asset.add.is_some();
        if row(ui, "", |ui| ui.checkbox(&mut adds, "Add to the remembered value")).changed() {
            let number = asset.add.as_ref().or(asset.value.as_ref());
            let number = number.filter(|it| it.parse::<f64>().is_ok_and(|it| it != 0.0));
            let number = number.map_or("1", Literal::text).to_owned();
            self.edit(move |files, id| {
                let number = Some(&*number);
                files.set(
                    id.kind,
                    &id.name,
                    if adds { Field::Add(number) } else { Field::Value(number) },
                )
            });
        }
    }

    fn can_add_to(&self, signal: &Rc<str>) -> bool {
        let signal = self.index.get(&AssetId::new(Kind::Signal, signal.clone()));
        signal.is_some_and(|it| it.remembers() && is_number(&it.target))
    }
}
