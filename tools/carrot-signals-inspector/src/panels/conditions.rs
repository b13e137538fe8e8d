//! The conditions on a listener's page.

use std::rc::Rc;

use carrot_signals_assets::{Comparison, Condition, ConditionDef, Error};
use egui::{ComboBox, Ui};

use super::Panels;
use super::widgets::section;
use crate::index::Asset;
use crate::value::Value;

/// What a condition tests: a remembering signal, or with `None` the payload.
pub(super) type Tested = Option<Rc<str>>;

impl<'a> Panels<'a> {
    pub(super) fn conditions(&mut self, ui: &mut Ui, listener: &Asset) {
        section(ui, "Conditions");
        for (at, condition) in listener.when.iter().enumerate() {
            ui.push_id(("condition", at), |ui| self.condition(ui, listener, at, condition));
        }
        if let Some(tested) = self.pick_tested(ui, "Add condition", listener, None) {
            let value =
                Value::starting_ron(&self.draft.catalogue, self.payload_tested(listener, &tested));
            self.edit(move |files, id| {
                let (signal, value) = (tested.as_deref(), &value.unwrap_or_default());
                files.add_condition(
                    &id.name,
                    Condition { signal, comparison: Comparison::Is, value },
                )
            });
        }
    }

    fn condition(&mut self, ui: &mut Ui, listener: &Asset, at: usize, def: &ConditionDef) {
        let payload = self.payload_tested(listener, &def.signal);
        let label = if at == 0 { "When" } else { "And" };
        self.line(ui, label, |this, ui| {
            let (kept, comparison) = (def.value.text().to_owned(), def.comparison);
            let chosen = ui.scope(|ui| {
                // The rest of the line keeps its room.
                ui.set_max_width((ui.available_width() - 250.0).max(80.0));
                this.pick_tested(ui, "Tested", listener, Some(&def.signal))
            });
            if let Some(tested) = chosen.inner {
                let other = this.payload_tested(listener, &tested);
                match Value::starting_ron(&this.draft.catalogue, other).filter(|_| other != payload)
                {
                    Some(fresh) => this.set_condition(at, tested, Comparison::Is, fresh),
                    None => this.set_condition(at, tested, comparison, kept.clone()),
                }
            }
            if let Some(chosen) = pick_comparison(ui, comparison, is_number(payload)) {
                this.set_condition(at, def.signal.clone(), chosen, kept);
            }
            let saved = Value::of(&this.draft.catalogue, payload, Some(&def.value));
            let signal = def.signal.clone();
            // So that a wide field leaves room for the button.
            ui.spacing_mut().text_edit_width = (ui.available_width() - 80.0).clamp(60.0, 200.0);
            this.input(ui, label, saved, move |files, id, value| {
                let blank = || Error::BadValue("a condition needs a value".into());
                let value = &value.to_ron().ok_or_else(blank)?;
                files.set_condition(
                    &id.name,
                    at,
                    Condition { signal: signal.as_deref(), comparison, value },
                )
            });
            if ui.button("Remove").accessible_name("Remove condition").clicked() {
                this.edit(move |files, id| files.remove_condition(&id.name, at));
            }
        });
    }

    fn set_condition(&mut self, at: usize, tested: Tested, comparison: Comparison, value: String) {
        self.edit(move |files, id| {
            files.set_condition(
                &id.name,
                at,
                Condition { signal: tested.as_deref(), comparison, value: &value },
            )
        });
    }

    /// Empty if the signal is not there.
    pub(super) fn payload_tested(&self, listener: &Asset, tested: &Tested) -> &'a str {
        self.index.payload_of(tested.as_ref().unwrap_or(&listener.target)).map_or("", |it| it)
    }
}

pub(super) fn is_number(payload: &str) -> bool {
    matches!(payload, "int" | "float")
}

fn pick_comparison(ui: &mut Ui, current: Comparison, is_number: bool) -> Option<Comparison> {
    let mut chosen = current;
    let list = ComboBox::from_id_salt("comparison").width(76.0).selected_text(current.to_string());
    let list = list.show_ui(ui, |ui| {
        for it in Comparison::ALL.into_iter().filter(|it| is_number || !it.needs_number()) {
            ui.selectable_value(&mut chosen, it, it.to_string())
                .accessible_name(format!("choose {it}"));
        }
    });
    list.response.accessible_name("Comparison");
    (chosen != current).then_some(chosen)
}
