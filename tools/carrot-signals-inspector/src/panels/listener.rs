//! A listener's page.

use carrot_signals_assets::probe::Request;
use carrot_signals_assets::{Field, Kind, NO_PAYLOAD};
use egui::Ui;

use super::Panels;
use super::picker::NO_GROUP;
use super::signal::timers;
use super::widgets::{row, section};
use crate::index::{Asset, AssetId};

impl Panels<'_> {
    pub(super) fn listener_fields(&mut self, ui: &mut Ui, asset: &Asset) {
        if !asset.is_authored() {
            let signal = AssetId::new(Kind::Signal, asset.target.clone());
            row(ui, "Signal", |ui| self.link(ui, &signal));
            return self.live_status(ui, asset);
        }
        self.form(ui, asset, Self::listener_settings);
        self.live_status(ui, asset);
        self.form(ui, asset, |this, ui, asset| {
            section(ui, "Conditions");
            this.conditions(ui, asset, None);
            this.cases(ui, asset);
        });
    }

    fn listener_settings(&mut self, ui: &mut Ui, asset: &Asset) {
        let plain = asset.responses.iter().filter(|it| it.with.is_none() && it.from.is_none());
        let needed = plain.filter_map(|response| self.payload_taken_by(response));
        let needed: Vec<_> = needed.filter(|payload| *payload != NO_PAYLOAD).collect();
        let fits = |signal: &Asset| needed.iter().all(|needed| **needed == *signal.target);
        if let Some(signal) =
            row(ui, "Signal", |ui| self.pick_signal(ui, "Signal", &asset.target, fits))
        {
            self.edit(move |files, id| files.set(id.kind, &id.name, Field::Signal(&signal)));
        }
        let group = asset.group.as_deref().unwrap_or(NO_GROUP);
        if let Some(group) = row(ui, "Group", |ui| self.pick_group(ui, group)) {
            self.edit(move |files, id| {
                files.set(
                    id.kind,
                    &id.name,
                    Field::Group(Some(&*group).filter(|it| *it != NO_GROUP)),
                )
            });
        }
        let labels = ["Cooldown", "seconds of quiet after it responds"];
        self.seconds_field(ui, labels, asset.cooldown, |files, id, cooldown| {
            files.set(id.kind, &id.name, Field::Cooldown(cooldown))
        });
        row(ui, "In the file", |ui| {
            let (mut enabled, mut once) = (asset.is_enabled, asset.once);
            if ui.checkbox(&mut enabled, "Enabled").changed() {
                self.edit(move |files, id| files.set(id.kind, &id.name, Field::Enabled(enabled)));
            }
            if ui.checkbox(&mut once, "Only once").changed() {
                self.edit(move |files, id| files.set(id.kind, &id.name, Field::Once(once)));
            }
        });
    }

    fn live_status(&mut self, ui: &mut Ui, asset: &Asset) {
        row(ui, "Live", |ui| {
            let Some(live) = self.game.listener(&asset.id) else { return ui.weak(self.not_live()) };
            let mut is_enabled = live.is_enabled;
            if live.id.coded_on.is_none() && ui.checkbox(&mut is_enabled, "Enabled now").changed() {
                self.request(Request::SetEnabled(live.id.name.clone(), is_enabled));
            }
            ui.weak(match (self.silence(&asset.id, &asset.target), live.connected, live.count) {
                (Some(reason), ..) => format!("silent: {reason}"),
                _ if !self.game.is_playing() => "silent: the wiring is stopped".into(),
                (None, 0, 1) => "not connected".into(),
                (None, _, 1) => "connected".into(),
                (None, connected, all) => format!("{connected} of {all} connected"),
            });
            ui.weak(timers(live))
        });
    }
}
