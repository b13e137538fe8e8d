//! The responses on a listener's page.

use std::rc::Rc;

use carrot_signals_assets::{BuiltIn, Catalogue, Kind, NO_PAYLOAD, ResponseDef};
use egui::{Frame, Label, RichText, Ui};

use super::Panels;
use super::conditions::is_number;
use super::picker::{FIXED, PAYLOAD};
use super::widgets::{left_aligned, order_buttons, right_aligned, row, severity_color};
use crate::index::Asset;
use crate::value::Value;

impl<'a> Panels<'a> {
    /// Those of one case, or else the listener's own.
    pub(super) fn responses(&mut self, ui: &mut Ui, listener: &Asset, case: Option<usize>) {
        let all =
            case.map_or(0..listener.responses.len(), |it| listener.cases[it].responses.clone());
        for at in all.clone() {
            let mut frame = Frame::group(ui.style());
            let mut problems = self.draft.problems.of(&listener.id);
            let problem =
                problems.find(|it| it.subject.as_ref().is_some_and(|it| it.response == Some(at)));
            frame.stroke.color =
                problem.map_or(frame.stroke.color, |it| severity_color(ui, it.severity));
            ui.push_id(at, |ui| {
                frame.show(ui, |ui| self.response(ui, listener, at, |it| all.contains(&it)))
            });
        }
        if let Some((action, with)) = self.choose_action(ui, listener, "Add response", None) {
            self.edit(move |files, id| match case {
                Some(case) => files.add_case_response(&id.name, case, &action, with.as_deref()),
                None => files.add_response(&id.name, &action, with.as_deref()),
            });
        }
    }

    fn response(
        &mut self,
        ui: &mut Ui,
        listener: &Asset,
        at: usize,
        can_swap_with: impl Fn(usize) -> bool,
    ) {
        let response = &listener.responses[at];
        row(ui, "Action", |ui| {
            if let Some((action, with)) = self.choose_action(ui, listener, "Action", Some(response))
            {
                self.edit(move |files, id| {
                    files.set_response(&id.name, at, &action, with.as_deref())
                });
            }
            right_aligned(ui, |ui| {
                if ui.button("Remove").clicked() {
                    self.edit(move |files, id| files.remove_response(&id.name, at));
                }
                if let Some(other) = order_buttons(ui, "response", at, can_swap_with) {
                    self.edit(move |files, id| files.swap_responses(&id.name, at, other));
                }
                let about = describe_action(&self.draft.catalogue, &response.action);
                left_aligned(ui, |ui| {
                    ui.add(Label::new(RichText::new(about.unwrap_or_default()).weak()).truncate())
                });
            });
        });
        let built_in = BuiltIn::named(&response.action);
        if let Some(built_in) = built_in {
            row(ui, "Target", |ui| self.target(ui, listener, at, built_in));
        }
        let is_given = response.with.is_some() || response.from.is_some();
        let payload = self.payload_taken_by(response).unwrap_or_default();
        // The type that a built-in action takes is not known until it has a target.
        let takes_value = built_in.is_none_or(|it| it.takes_value() && response.target().is_some());
        if takes_value && (is_given || payload != NO_PAYLOAD) {
            self.line(ui, "With", |this, ui| this.passed_value(ui, listener, at, payload));
        }
        self.seconds_field(ui, ["Delay", "seconds"], response.delay, move |files, id, delay| {
            files.set_delay(&id.name, at, delay)
        });
    }

    fn target(&mut self, ui: &mut Ui, listener: &Asset, at: usize, action: BuiltIn) {
        let (response, given) = (&listener.responses[at], self.payload_tested(listener, PAYLOAD));
        let current = response.target().map_or("", |(_, name)| name);
        let chosen = match action.target_kind() {
            Kind::Signal => self.pick_signal(ui, "Target", current, |it| match action {
                BuiltIn::Forward => [given, NO_PAYLOAD].contains(&&*it.target),
                BuiltIn::Add => it.remembers() && is_number(&it.target),
                BuiltIn::Toggle => it.remembers() && *it.target == *"bool",
                _ => true,
            }),
            kind => self.pick_target(ui, kind, current),
        };
        let Some(name) = chosen else { return };
        // A signal of another type needs another value.
        let payload = self.payload_tested(listener, &name);
        let is_retyped = action.takes_value() && Some(payload) != self.payload_taken_by(response);
        let fresh = is_retyped.then(|| match action {
            BuiltIn::Add => Some("1".into()),
            _ => Value::starting_ron(&self.draft.catalogue, payload),
        });
        self.edit(move |files, id| {
            files.set_target(&id.name, at, &name)?;
            fresh
                .map_or(Ok(()), |it| files.set_response(&id.name, at, action.name(), it.as_deref()))
        });
    }

    /// The payload, a fixed value, or what a signal remembers.
    fn passed_value(&mut self, ui: &mut Ui, listener: &Asset, at: usize, payload: &str) {
        let ResponseDef { action, with, from, .. } = &listener.responses[at];
        let start = Value::starting_ron(&self.draft.catalogue, payload);
        // Where no valid value is known, none is made up: the field waits for one.
        let is_typed = start.is_none() && from.is_none();
        let current = from.as_deref().unwrap_or(if with.is_some() { FIXED } else { PAYLOAD });
        let chosen = self.pick_passed(ui, listener, current, payload, start.is_some());
        if let Some(chosen) = chosen.filter(|it| **it != *current) {
            let action = action.clone();
            self.edit(move |files, id| {
                let start = start.as_deref().filter(|_| *chosen == *FIXED);
                files.set_response(&id.name, at, &action, start)?;
                files.set_from(
                    &id.name,
                    at,
                    Some(&*chosen).filter(|it| ![PAYLOAD, FIXED].contains(it)),
                )
            });
        }
        if with.is_some() || is_typed {
            let (action, saved) = (action.clone(), self.written(payload, with.as_ref()));
            self.input(ui, "With", saved, move |files, id, value| {
                files.set_response(&id.name, at, &action, value.to_ron().as_deref())
            });
        }
    }

    /// The chosen action, with a fixed value if it cannot take the signal's, or can take the old one.
    fn choose_action(
        &mut self,
        ui: &mut Ui,
        listener: &Asset,
        name: &str,
        old: Option<&ResponseDef>,
    ) -> Option<(Rc<str>, Option<String>)> {
        let given = self.index.payload_of(&listener.target).map(|payload| &**payload);
        let fits = |taken: &str| taken == NO_PAYLOAD || given.is_none_or(|given| given == taken);
        let action = self.pick_action(ui, name, old.map_or(name, |old| &old.action), fits)?;

        let meaning_of_with = |action| {
            BuiltIn::named(action).map(|it| (it.target_kind(), it.target_field(), it.takes_value()))
        };
        let alike = old.filter(|old| meaning_of_with(&old.action) == meaning_of_with(&action));
        let kept = alike.and_then(|old| Some(old.with.as_ref()?.text().to_owned()));
        let with = match self.declared_payload(&action) {
            Some(taken) if Some(taken) == alike.and_then(|old| self.payload_taken_by(old)) => kept,
            Some(taken) if Some(taken) == given => None,
            Some(taken) => Value::starting_ron(&self.draft.catalogue, taken),
            None => kept,
        };
        Some((action, with))
    }

    /// The type of the value that a response hands over, if that is known.
    pub(super) fn payload_taken_by(&self, response: &ResponseDef) -> Option<&'a str> {
        match response.built_in().filter(|(action, _)| action.takes_value()) {
            Some((_, signal)) => self.index.payload_of(signal).map(|it| &**it),
            None => self.declared_payload(&response.action),
        }
    }

    fn declared_payload(&self, action: &str) -> Option<&'a str> {
        let declared = self.draft.catalogue.actions.iter().find(|it| it.name == action);
        declared.map(|action| action.payload.as_str())
    }
}

pub(super) fn describe_action<'a>(catalogue: &'a Catalogue, action: &str) -> Option<&'a str> {
    Some(match BuiltIn::named(action) {
        Some(BuiltIn::Emit) => "Fires an emitter",
        Some(BuiltIn::Enable) => "Enables a listener",
        Some(BuiltIn::Disable) => "Disables a listener",
        Some(BuiltIn::Forward) => "Passes the payload on to another signal",
        Some(BuiltIn::Send) => "Sends a value to a signal",
        Some(BuiltIn::Add) => "Adds to a remembered number",
        Some(BuiltIn::Toggle) => "Flips a remembered bool",
        Some(BuiltIn::Cancel) => "Drops a listener's delayed responses",
        None => catalogue.descriptions.get(action)?,
    })
}
