//! The widgets of a form.

use egui::{ComboBox, Id, Response, TextEdit, TextStyle, Ui};

use super::read::starting_parts;
use super::{Part, Value};
use crate::panels::row;

#[derive(Default)]
pub(crate) struct Interaction {
    pub changed: bool,
    pub has_focus: bool,
    pub first_field: Option<Id>,
}

impl Value {
    /// `name` is what a screen reader calls it, and starts the names of its parts.
    pub fn ui(&mut self, ui: &mut Ui, name: &str) -> Interaction {
        let mut interaction = Interaction::default();
        interaction.value(ui, self, name);
        interaction
    }
}

impl Interaction {
    fn value(&mut self, ui: &mut Ui, value: &mut Value, name: &str) {
        match value {
            Value::Nothing => {}
            Value::Bool(value) => {
                let label = value.to_string();
                self.changed |= ui.checkbox(value, label).accessible_name(name).changed();
            }
            Value::Number(text) => {
                self.text(ui, TextEdit::singleline(text).desired_width(70.0).clip_text(false), name)
            }
            // A single-line field would turn a text's line breaks into spaces.
            Value::Text(text) if text.contains('\n') => {
                self.text(ui, TextEdit::multiline(text), name)
            }
            Value::Text(text) => self.text(ui, TextEdit::singleline(text), name),
            Value::Ron(text) => {
                let editor = TextEdit::multiline(text).font(TextStyle::Monospace);
                self.text(ui, editor.desired_rows(1).hint_text("A value, as RON"), name);
            }
            Value::Parts(parts) => self.parts(ui, parts, name),
            Value::Variant { all, chosen, parts } => {
                let before = *chosen;
                let list = ComboBox::from_id_salt(name).selected_text(&all[before].0);
                let list = list.show_ui(ui, |ui| {
                    for (at, (variant, _)) in all.iter().enumerate() {
                        ui.selectable_value(chosen, at, variant)
                            .accessible_name(format!("choose {variant}"));
                    }
                });
                list.response.accessible_name(name);
                if *chosen != before {
                    (*parts, self.changed) = (starting_parts(&all[*chosen].1), true);
                }
                self.parts(ui, parts, &format!("{name} {}", all[*chosen].0));
            }
            Value::Optional { shape, value, .. } => {
                let mut is_set = value.is_some();
                let label = if is_set { "" } else { "not set" };
                if ui.checkbox(&mut is_set, label).accessible_name(format!("Set {name}")).changed()
                {
                    (*value, self.changed) = (is_set.then(|| Value::start(shape).into()), true);
                }
                value.iter_mut().for_each(|value| self.value(ui, value, name));
            }
            Value::List(shape, items) => {
                _ = ui.vertical(|ui| {
                    let mut position = 0;
                    items.retain_mut(|item| {
                        position += 1;
                        let name = format!("{name} {position}");
                        let line = ui.horizontal(|ui| {
                            self.value(ui, item, &name);
                            self.button(ui.small_button("Remove"), format!("Remove {name}"))
                        });
                        !line.inner
                    });
                    if self.button(ui.small_button("Add"), format!("Add to {name}")) {
                        items.push(Value::start(shape));
                    }
                })
            }
        }
    }

    fn parts(&mut self, ui: &mut Ui, parts: &mut [Part], name: &str) {
        let is_axis = |it: &Part| it.field.is_none() && matches!(it.value, Value::Number(_));
        match parts {
            [] => {}
            [Part { field: None, value }] => self.value(ui, value, name),
            [_, _] | [_, _, _] if parts.iter().all(is_axis) => {
                for (part, axis) in parts.iter_mut().zip(["x", "y", "z"]) {
                    ui.weak(axis);
                    self.value(ui, &mut part.value, &format!("{name} {axis}"));
                }
            }
            _ => {
                _ = ui.vertical(|ui| {
                    for (at, Part { field, value }) in parts.iter_mut().enumerate() {
                        let label = field.clone().unwrap_or_else(|| (at + 1).to_string());
                        row(ui, &label, |ui| self.value(ui, value, &format!("{name} {label}")));
                    }
                })
            }
        }
    }

    fn text(&mut self, ui: &mut Ui, field: TextEdit<'_>, name: &str) {
        let response = ui.add(field.id_salt(name)).accessible_name(name);
        self.changed |= response.changed();
        self.has_focus |= response.has_focus();
        self.first_field.get_or_insert(response.id);
    }

    fn button(&mut self, button: Response, name: String) -> bool {
        let is_clicked = button.accessible_name(name).clicked();
        self.changed |= is_clicked;
        is_clicked
    }
}
