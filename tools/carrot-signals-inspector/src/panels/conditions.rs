//! The conditions on a listener's page.

use std::rc::Rc;

use carrot_signals_assets::{Comparison, Condition, ConditionDef, Error};
use egui::{ComboBox, Ui};

use super::Panels;
use super::picker::{CHANCE, PAYLOAD};
use crate::index::Asset;
use crate::value::Value;

impl<'a> Panels<'a> {
    /// Those of one case, or else the listener's own.
    pub(super) fn conditions(&mut self, ui: &mut Ui, listener: &Asset, case: Option<usize>) {
        let lists = [&listener.when].into_iter().chain(listener.cases.iter().map(|it| &it.when));
        let first: usize = lists.take(case.map_or(0, |it| it + 1)).map(Vec::len).sum();
        let when = case.map_or(&listener.when, |it| &listener.cases[it].when);
        for (at, def) in (first..).zip(when) {
            let label = if at == first { "When" } else { "And" };
            ui.push_id(("condition", at), |ui| self.condition(ui, listener, label, at, def));
        }
        if let Some(tested) = self.pick_tested(ui, "Add condition", listener, "Add condition") {
            let value = self.starting_operand(listener, &tested).unwrap_or_default();
            self.edit(move |files, id| {
                let condition = condition(&tested, Comparison::Is, &value);
                match case {
                    Some(case) => files.add_case_condition(&id.name, case, condition),
                    None => files.add_condition(&id.name, condition),
                }
            });
        }
    }

    fn condition(
        &mut self,
        ui: &mut Ui,
        listener: &Asset,
        label: &str,
        at: usize,
        def: &ConditionDef,
    ) {
        let (kept, comparison) = (def.value.text().to_owned(), def.comparison);
        let is_chance = comparison == Comparison::Chance;
        let tested = def.signal.clone().unwrap_or(if is_chance { CHANCE } else { PAYLOAD }.into());
        let payload = self.payload_tested(listener, &tested);
        self.line(ui, label, |this, ui| {
            let chosen = ui.scope(|ui| {
                // The rest of the line keeps its room.
                ui.set_max_width((ui.available_width() - 250.0).max(80.0));
                this.pick_tested(ui, "Tested", listener, &tested)
            });
            if let Some(other) = chosen.inner.filter(|it| *it != tested) {
                let is_alike = this.payload_tested(listener, &other) == payload
                    && !is_chance
                    && *other != *CHANCE;
                match this.starting_operand(listener, &other).filter(|_| !is_alike) {
                    Some(fresh) => this.set_condition(at, other, Comparison::Is, fresh),
                    None => this.set_condition(at, other, comparison, kept.clone()),
                }
            }
            if is_chance {
                ui.weak("from 0 to 1:");
            } else if let Some(chosen) = pick_comparison(ui, comparison, is_number(payload)) {
                this.set_condition(at, tested.clone(), chosen, kept);
            }
            let saved = Value::of(&this.draft.catalogue, payload, Some(&def.value));
            // So that a wide field leaves room for the button.
            ui.spacing_mut().text_edit_width = (ui.available_width() - 80.0).clamp(60.0, 200.0);
            this.input(ui, label, saved, move |files, id, value| {
                let blank = || Error::BadValue("a condition needs a value".into());
                let value = &value.to_ron().ok_or_else(blank)?;
                files.set_condition(&id.name, at, condition(&tested, comparison, value))
            });
            if ui.button("Remove").accessible_name("Remove condition").clicked() {
                this.edit(move |files, id| files.remove_condition(&id.name, at));
            }
        });
    }

    fn set_condition(&mut self, at: usize, tested: Rc<str>, comparison: Comparison, value: String) {
        self.edit(move |files, id| {
            files.set_condition(&id.name, at, condition(&tested, comparison, &value))
        });
    }

    fn starting_operand(&self, listener: &Asset, tested: &str) -> Option<String> {
        match tested {
            CHANCE => Some("0.5".into()),
            _ => Value::starting_ron(&self.draft.catalogue, self.payload_tested(listener, tested)),
        }
    }

    /// `tested` is a signal, [`PAYLOAD`] or [`CHANCE`]. Empty if the signal is not there.
    pub(super) fn payload_tested(&self, listener: &Asset, tested: &str) -> &'a str {
        let signal = match tested {
            CHANCE => return "float",
            PAYLOAD => listener.target.clone(),
            signal => signal.into(),
        };
        self.index.payload_of(&signal).map_or("", |it| it)
    }
}

fn condition<'a>(tested: &'a str, comparison: Comparison, value: &'a str) -> Condition<'a> {
    match tested {
        CHANCE => Condition { signal: None, comparison: Comparison::Chance, value },
        PAYLOAD => Condition { signal: None, comparison, value },
        signal => Condition { signal: Some(signal), comparison, value },
    }
}

pub(super) fn is_number(payload: &str) -> bool {
    matches!(payload, "int" | "float")
}

fn pick_comparison(ui: &mut Ui, current: Comparison, is_number: bool) -> Option<Comparison> {
    let mut chosen = current;
    let list = ComboBox::from_id_salt("comparison").width(76.0).selected_text(current.to_string());
    let list = list.show_ui(ui, |ui| {
        let applies =
            |it: &Comparison| *it != Comparison::Chance && (is_number || !it.needs_number());
        for it in Comparison::ALL.into_iter().filter(applies) {
            ui.selectable_value(&mut chosen, it, it.to_string())
                .accessible_name(format!("choose {it}"));
        }
    });
    list.response.accessible_name("Comparison");
    (chosen != current).then_some(chosen)
}
