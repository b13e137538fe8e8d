//! The cases on a listener's page.

use carrot_signals_assets::Field;
use egui::{Frame, Ui};

use super::Panels;
use super::widgets::{order_buttons, right_aligned, section};
use crate::index::Asset;

impl Panels<'_> {
    /// Or its responses, if it has no cases.
    pub(super) fn cases(&mut self, ui: &mut Ui, listener: &Asset) {
        let (count, mut random) = (listener.cases.len(), listener.random);
        section(ui, if count == 0 { "Responses" } else { "Cases" });
        if count == 0 {
            self.responses(ui, listener, None);
        }
        if count > 0 || random {
            ui.horizontal(|ui| {
                if ui.checkbox(&mut random, "At random").changed() {
                    self.edit(move |files, id| files.set(id.kind, &id.name, Field::Random(random)));
                }
                ui.weak(if random {
                    "One of the cases that hold is run."
                } else {
                    "The first case that holds is run."
                });
            });
        }
        for at in 0..count {
            let frame = Frame::group(ui.style()).fill(ui.visuals().faint_bg_color);
            ui.push_id(("case", at), |ui| frame.show(ui, |ui| self.case(ui, listener, at)));
        }
        if ui
            .button("Add case")
            .on_hover_text("Do one thing or another, by conditions or at random")
            .clicked()
        {
            self.edit(|files, id| files.add_case(&id.name));
        }
    }

    fn case(&mut self, ui: &mut Ui, listener: &Asset, at: usize) {
        ui.horizontal(|ui| {
            ui.strong(format!("Case {}", at + 1));
            right_aligned(ui, |ui| {
                if ui.button("Remove").accessible_name("Remove case").clicked() {
                    self.edit(move |files, id| files.remove_case(&id.name, at));
                }
                if ui.button("Duplicate").accessible_name("Duplicate case").clicked() {
                    self.edit(move |files, id| files.duplicate_case(&id.name, at));
                }
                if let Some(other) = order_buttons(ui, "case", at, |it| it < listener.cases.len()) {
                    self.edit(move |files, id| files.swap_cases(&id.name, at, other));
                }
            });
        });
        self.conditions(ui, listener, Some(at));
        self.responses(ui, listener, Some(at));
    }
}
