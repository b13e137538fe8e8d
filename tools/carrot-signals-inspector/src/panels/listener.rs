//! A listener's page.

use carrot_signals_assets::probe::{ListenerStatus, Request};
use carrot_signals_assets::{Field, Kind, NO_PAYLOAD};
use egui::Ui;

use super::Panels;
use super::widgets::row;
use crate::index::{Asset, AssetId};
use crate::value::Value;

impl Panels<'_> {
    pub(super) fn listener_fields(&mut self, ui: &mut Ui, asset: &Asset) {
        let live = self.game.listener(&asset.id);
        if !asset.is_authored() {
            let signal = AssetId::new(Kind::Signal, asset.target.clone());
            row(ui, "Signal", |ui| self.link(ui, &signal));
            return live.into_iter().for_each(|live| self.live_status(ui, live));
        }
        let plain = asset.responses.iter().filter(|response| response.with.is_none());
        let needed = plain.filter_map(|response| self.payload_taken_by(&response.action));
        let needed: Vec<_> = needed.filter(|payload| *payload != NO_PAYLOAD).collect();
        let fits = |payload: &str| needed.iter().all(|needed| *needed == payload);
        if let Some(signal) =
            row(ui, "Signal", |ui| self.pick_signal(ui, "Signal", &asset.target, fits))
        {
            self.edit(move |files, id| files.set(id.kind, &id.name, Field::Signal(&signal)));
        }
        let group = Value::Text(asset.group.as_deref().unwrap_or_default().into());
        self.field(ui, "Group", group, |files, id, group| {
            let group = Some(group.as_text().trim()).filter(|group| !group.is_empty());
            files.set(id.kind, &id.name, Field::Group(group))
        });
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
        if let Some(live) = live.filter(|_| self.game.is_playing()) {
            self.live_status(ui, live);
        }
        self.conditions(ui, asset);
        self.responses(ui, asset);
    }

    fn live_status(&mut self, ui: &mut Ui, live: &ListenerStatus) {
        row(ui, "Live", |ui| {
            let mut is_enabled = live.is_enabled;
            if live.id.coded_on.is_none() && ui.checkbox(&mut is_enabled, "Enabled now").changed() {
                self.request(Request::SetEnabled(live.id.name.clone(), is_enabled));
            }
            ui.weak(match (live.connected, live.count) {
                (0, 1) => "not connected".into(),
                (_, 1) => "connected".into(),
                (connected, all) => format!("{connected} of {all} connected"),
            });
        });
    }
}
