//! The searchable list of assets.

use carrot_signals_assets::{Kind, Severity};
use egui::{Button, RichText, ScrollArea, TextEdit, Ui};

use super::Panels;
use super::widgets::{GLOW, line_pitch, lines, list_button, severity_color};
use crate::command::Command;
use crate::index::Asset;
use crate::recorder::Lamp;

impl Panels<'_> {
    pub(super) fn list(&mut self, ui: &mut Ui) {
        ui.add_space(6.0);
        let search = TextEdit::singleline(&mut self.state.search).hint_text("Search");
        if ui.add(search.desired_width(f32::INFINITY)).accessible_name("Search").changed() {
            ui.ctx().request_repaint();
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (kind, title) in Kind::ALL.into_iter().zip(["Signals", "Listeners", "Emitters"]) {
                let title = format!("{title} {}", self.index.found_count(kind));
                ui.selectable_value(&mut self.state.listed_kind, kind, title);
            }
        });
        let kind = self.state.listed_kind;
        let create = Button::new(format!("New {kind}"));
        if ui.add_sized([ui.available_width(), 0.0], create).clicked() {
            self.commands.push(Command::StartCreating(self.blank_form(kind)));
        }
        ui.separator();

        let index = self.index;
        let area = self.scrolled_to_selection(ui, kind);
        let mut visible = None;
        lines(ui, area, index.found_count(kind), |ui, position| {
            if let Some(asset) = visible.get_or_insert(index.found(kind).skip(position)).next() {
                self.list_row(ui, asset);
            }
        });
    }

    fn scrolled_to_selection(&mut self, ui: &Ui, kind: Kind) -> ScrollArea {
        let area = ScrollArea::vertical().id_salt(kind).auto_shrink(false);
        if !std::mem::take(&mut self.state.reveals_selection) {
            return area;
        }
        let selection = self.state.selection.as_ref();
        let Some(position) = self.index.found(kind).position(|it| Some(&it.id) == selection) else {
            return area;
        };
        let pitch = line_pitch(ui);
        let (top, height) = (position as f32 * pitch, ui.available_height());
        let id = ui.make_persistent_id(egui::IdSalt::new(kind));
        let offset =
            egui::scroll_area::State::load(ui.ctx(), id).map_or(0.0, |it| it.clamped_offset().y);
        area.vertical_scroll_offset(offset.min(top).max(top + pitch - height))
    }

    fn list_row(&mut self, ui: &mut Ui, asset: &Asset) {
        let is_selected = self.state.selection.as_ref() == Some(&asset.id);
        let mut name = RichText::new(&*asset.id.name);
        let has = |severity| self.draft.problems.of(&asset.id).any(|it| it.severity == severity);
        let worst = [Severity::Error, Severity::Warning].into_iter().find(|it| has(*it));
        if let Some(worst) = worst.filter(|_| !is_selected) {
            name = name.color(severity_color(ui, worst));
        } else if !asset.is_enabled && !is_selected {
            name = name.weak();
        }
        if !asset.is_authored() {
            name = name.italics();
        }
        let response = list_button(ui, is_selected, name, &asset.target);

        let glow = self.recording.glow(&Lamp::of(&asset.id));
        ui.painter().rect_filled(response.rect, 2.0, GLOW.gamma_multiply(0.25 * glow));
        let name = format!("{} {}", asset.id.kind, asset.id.name);
        if response.accessible_name(name).clicked() {
            self.commands.push(Command::Select(asset.id.clone()));
        }
    }
}
