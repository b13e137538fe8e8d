//! A listener's page.

use std::rc::Rc;

use carrot_signals_assets::probe::{ListenerStatus, Request};
use carrot_signals_assets::{BUILT_IN_ACTIONS, Field, Kind, NO_PAYLOAD, ResponseDef, quote};
use egui::{Button, Frame, Ui};

use super::Panels;
use super::widgets::{right_aligned, row, section};
use crate::index::Asset;
use crate::value::Value;

impl Panels<'_> {
    pub(super) fn listener_fields(&mut self, ui: &mut Ui, asset: &Asset) {
        let live = self.game.listener(&asset.id);
        if !asset.is_authored() {
            return self.coded_listener_fields(ui, asset, live);
        }
        let plain = asset.responses.iter().filter(|response| response.with.is_none());
        let needed = plain.filter_map(|response| self.payload_taken_by(&response.action));
        let needed: Vec<_> = needed.filter(|payload| *payload != NO_PAYLOAD).collect();
        let fits = |payload: &str| needed.iter().all(|needed| *needed == payload);
        if let Some(signal) = row(ui, "Signal", |ui| self.pick_signal(ui, &asset.target, fits)) {
            self.edit(move |files, id| files.set(id.kind, &id.name, Field::Signal(&signal)));
        }
        let group = Value::Text(asset.group.as_deref().unwrap_or_default().into());
        self.field(ui, "Group", group, |files, id, group| {
            let group = Some(group.as_text().trim()).filter(|group| !group.is_empty());
            files.set(id.kind, &id.name, Field::Group(group))
        });
        let mut enabled = asset.is_enabled;
        if row(ui, "In the file", |ui| ui.checkbox(&mut enabled, "Enabled")).changed() {
            self.edit(move |files, id| files.set(id.kind, &id.name, Field::Enabled(enabled)));
        }
        if let Some(live) = live.filter(|_| self.game.is_playing()) {
            self.live_switch(ui, live);
        }

        section(ui, "Responses");
        for (position, response) in asset.responses.iter().enumerate() {
            ui.push_id(position, |ui| {
                Frame::group(ui.style()).show(ui, |ui| self.response(ui, asset, position, response))
            });
        }
        if let Some((action, with)) = self.choose_action(ui, asset, "Add response", None) {
            self.edit(move |files, id| files.add_response(&id.name, &action, with.as_deref()));
        }
    }

    fn coded_listener_fields(&mut self, ui: &mut Ui, asset: &Asset, live: Option<&ListenerStatus>) {
        let current = self.index.payload_of(&asset.target);
        let fits = |payload: &str| current.is_some_and(|current| **current == *payload);
        let chosen = row(ui, "Signal", |ui| self.pick_signal(ui, &asset.target, fits));
        live.into_iter().for_each(|live| self.live_switch(ui, live));
        if let Some(signal) = chosen {
            self.request(Request::Retarget(asset.id.clone(), signal));
        }
    }

    fn live_switch(&mut self, ui: &mut Ui, live: &ListenerStatus) {
        row(ui, "Live", |ui| {
            let mut is_enabled = live.is_enabled;
            if ui.checkbox(&mut is_enabled, "Enabled now").changed() {
                self.request(Request::SetEnabled(live.id.clone(), is_enabled));
            }
            ui.weak(match (live.connected, live.count) {
                (0, 1) => "not connected".into(),
                (_, 1) => "connected".into(),
                (connected, all) => format!("{connected} of {all} connected"),
            });
        });
    }

    fn response(&mut self, ui: &mut Ui, asset: &Asset, at: usize, response: &ResponseDef) {
        row(ui, "Action", |ui| {
            if let Some((action, with)) = self.choose_action(ui, asset, "Action", Some(response)) {
                self.set_response(at, action, with);
            }
            right_aligned(ui, |ui| self.response_buttons(ui, at, asset.responses.len()));
        });
        match built_in_target(&response.action) {
            Some(kind) => {
                let current = response.target().map_or("", |(_, name)| name);
                if let Some(name) = row(ui, "Target", |ui| self.pick_target(ui, kind, current)) {
                    self.set_response(at, response.action.clone(), Some(quote(&name)));
                }
            }
            None => self.fixed_value(ui, at, response),
        }
        self.problems(ui, asset, Some(at));
    }

    fn fixed_value(&mut self, ui: &mut Ui, at: usize, response: &ResponseDef) {
        let action = response.action.clone();
        let payload = self.payload_taken_by(&action).unwrap_or_default();
        let mut is_fixed = response.with.is_some();
        if (is_fixed || payload != NO_PAYLOAD)
            && row(ui, "", |ui| ui.checkbox(&mut is_fixed, "Fixed value")).changed()
        {
            self.set_response(at, action.clone(), Value::initial_ron(payload).filter(|_| is_fixed));
        }
        if let Some(literal) = &response.with {
            self.field(ui, "With", Value::authored(payload, literal), move |files, id, value| {
                files.set_response(&id.name, at, &action, value.to_ron().as_deref())
            });
        }
    }

    fn response_buttons(&mut self, ui: &mut Ui, at: usize, count: usize) {
        if ui.button("Remove").clicked() {
            self.edit(move |files, id| files.remove_response(&id.name, at));
        }
        let next = Some(at + 1).filter(|next| *next < count);
        for (label, neighbour) in [("Down", next), ("Up", at.checked_sub(1))] {
            let clicked = ui.add_enabled(neighbour.is_some(), Button::new(label)).clicked();
            if let Some(other) = neighbour.filter(|_| clicked) {
                self.edit(move |files, id| files.swap_responses(&id.name, at, other));
            }
        }
    }

    fn set_response(&mut self, at: usize, action: Rc<str>, with: Option<String>) {
        self.edit(move |files, id| files.set_response(&id.name, at, &action, with.as_deref()));
    }

    /// The chosen action, with a fixed value if it cannot take the signal's or had one before.
    fn choose_action(
        &mut self,
        ui: &mut Ui,
        listener: &Asset,
        name: &str,
        old: Option<&ResponseDef>,
    ) -> Option<(Rc<str>, Option<String>)> {
        let fixed = old.and_then(|old| Some((&old.action, old.with.as_ref()?)));
        let given = match fixed.filter(|(action, _)| built_in_target(action).is_none()) {
            Some((action, _)) => self.payload_taken_by(action),
            None => self.index.payload_of(&listener.target).map(|payload| &**payload),
        };
        let fits = |taken: &str| taken == NO_PAYLOAD || given.is_none_or(|given| given == taken);
        let action = self.pick_action(ui, name, old.map_or(name, |old| &old.action), fits)?;

        let kept = fixed.filter(|(old, _)| built_in_target(old) == built_in_target(&action));
        let kept = kept.map(|(_, literal)| literal.text().to_owned());
        let with = match self.payload_taken_by(&action) {
            Some(taken) if Some(taken) != given => Value::initial_ron(taken),
            _ => kept,
        };
        Some((action, with))
    }
}

impl<'a> Panels<'a> {
    fn payload_taken_by(&self, action: &str) -> Option<&'a str> {
        let declared = self.draft.catalogue.actions.iter().find(|it| it.name == action);
        declared.map(|action| action.payload.as_str())
    }
}

/// The kind of asset that a built-in action works on.
fn built_in_target(action: &str) -> Option<Kind> {
    BUILT_IN_ACTIONS.iter().find(|(name, _)| *name == action).map(|(_, kind)| *kind)
}
