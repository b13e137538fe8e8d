//! The responses on a listener's page.

use std::rc::Rc;

use carrot_signals_assets::{
    BUILT_IN_ACTIONS, Catalogue, Kind, NO_PAYLOAD, ResponseDef, Severity, quote,
};
use egui::{Button, Frame, Ui};

use super::Panels;
use super::widgets::{remark, right_aligned, row, section};
use crate::index::Asset;
use crate::value::Value;

impl<'a> Panels<'a> {
    pub(super) fn responses(&mut self, ui: &mut Ui, asset: &Asset) {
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

    fn response(&mut self, ui: &mut Ui, asset: &Asset, at: usize, response: &ResponseDef) {
        row(ui, "Action", |ui| {
            if let Some((action, with)) = self.choose_action(ui, asset, "Action", Some(response)) {
                self.set_response(at, action, with);
            }
            right_aligned(ui, |ui| self.response_buttons(ui, at, asset.responses.len()));
        });
        if let Some(description) = describe_action(&self.draft.catalogue, &response.action) {
            remark(ui, Severity::Note, description);
        }
        match built_in_target(&response.action) {
            Some(kind) => {
                let current = response.target().map_or("", |(_, name)| name);
                let chosen = row(ui, "Target", |ui| match kind {
                    Kind::Signal => {
                        let given = self.payload_tested(asset, &None);
                        self.pick_signal(ui, "Target", current, |it| {
                            it == given || it == NO_PAYLOAD
                        })
                    }
                    _ => self.pick_target(ui, kind, current),
                });
                if let Some(name) = chosen {
                    self.set_response(at, response.action.clone(), Some(quote(&name)));
                }
            }
            None => self.fixed_value(ui, asset, at, response),
        }
        self.seconds_field(ui, ["Delay", "seconds"], response.delay, move |files, id, delay| {
            files.set_delay(&id.name, at, delay)
        });
        self.problems(ui, asset, Some(at));
    }

    fn fixed_value(&mut self, ui: &mut Ui, listener: &Asset, at: usize, response: &ResponseDef) {
        let action = response.action.clone();
        let payload = self.payload_taken_by(&action).unwrap_or_default();
        let start = Value::starting_ron(&self.draft.catalogue, payload);
        let mut is_fixed = response.with.is_some();
        // Where no valid value is known, none is made up: the field waits for one.
        let is_typed = start.is_none() && payload != NO_PAYLOAD;
        let is_required =
            is_fixed && payload != NO_PAYLOAD && payload != self.payload_tested(listener, &None);
        if !is_typed
            && !is_required
            && (is_fixed || payload != NO_PAYLOAD)
            && row(ui, "", |ui| ui.checkbox(&mut is_fixed, "Fixed value")).changed()
        {
            self.set_response(at, action.clone(), start.filter(|_| is_fixed));
        }
        if response.with.is_some() || is_typed {
            self.value_field(ui, "With", payload, response.with.as_ref(), move |files, id, ron| {
                files.set_response(&id.name, at, &action, ron)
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

    /// The chosen action, with a fixed value if it cannot take the signal's, or can take the old one.
    fn choose_action(
        &mut self,
        ui: &mut Ui,
        listener: &Asset,
        name: &str,
        old: Option<&ResponseDef>,
    ) -> Option<(Rc<str>, Option<String>)> {
        let fixed = old.and_then(|old| Some((&old.action, old.with.as_ref()?)));
        let given = self.index.payload_of(&listener.target).map(|payload| &**payload);
        let fits = |taken: &str| taken == NO_PAYLOAD || given.is_none_or(|given| given == taken);
        let action = self.pick_action(ui, name, old.map_or(name, |old| &old.action), fits)?;

        let kept = fixed.filter(|(old, _)| built_in_target(old) == built_in_target(&action));
        let kept = kept.map(|(_, literal)| literal.text().to_owned());
        let was_taken = fixed.and_then(|(old, _)| self.payload_taken_by(old));
        let with = match self.payload_taken_by(&action) {
            Some(taken) if Some(taken) == was_taken => kept,
            Some(taken) if Some(taken) == given => None,
            Some(taken) => Value::starting_ron(&self.draft.catalogue, taken),
            None => kept,
        };
        Some((action, with))
    }

    pub(super) fn payload_taken_by(&self, action: &str) -> Option<&'a str> {
        let declared = self.draft.catalogue.actions.iter().find(|it| it.name == action);
        declared.map(|action| action.payload.as_str())
    }
}

/// The kind of asset that a built-in action works on.
fn built_in_target(action: &str) -> Option<Kind> {
    BUILT_IN_ACTIONS.iter().find(|(name, _)| *name == action).map(|(_, kind)| *kind)
}

pub(super) fn describe_action<'a>(catalogue: &'a Catalogue, action: &str) -> Option<&'a str> {
    match action {
        "carrot.emit" => Some("Fires an emitter"),
        "carrot.enable" => Some("Enables a listener"),
        "carrot.disable" => Some("Disables a listener"),
        "carrot.forward" => Some("Passes the payload on to another signal"),
        _ => catalogue.descriptions.get(action).map(String::as_str),
    }
}
