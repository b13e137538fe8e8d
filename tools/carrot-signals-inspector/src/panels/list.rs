//! The searchable list of assets, file by file.

use carrot_signals_assets::{Documents, Kind, Severity};
use egui::collapsing_header::paint_default_icon;
use egui::{Button, RichText, ScrollArea, Sense, TextEdit, Ui, Vec2};

use super::Panels;
use super::widgets::{HIGHLIGHT, focus_text, line_pitch, lines, list_button, severity_color};
use crate::command::Command;
use crate::index::{Asset, Row, Source};
use crate::recorder::Fired;
use crate::state::Focus;

const ARROW_WIDTH: f32 = 12.0;

impl Panels<'_> {
    pub(super) fn list(&mut self, ui: &mut Ui) {
        ui.add_space(6.0);
        self.search_field(ui);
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
        lines(ui, area, index.row_count(kind), |ui, position| {
            match visible.get_or_insert(index.rows(kind).skip(position)).next() {
                Some(Row::Heading(first, count)) => self.list_heading(ui, &first.source, count),
                Some(Row::Asset(asset)) => self.list_row(ui, asset),
                None => {}
            }
        });
    }

    fn search_field(&mut self, ui: &mut Ui) {
        let search = TextEdit::singleline(&mut self.state.filter.search).hint_text("Search");
        let search = ui.add(search.desired_width(f32::INFINITY)).accessible_name("Search");
        if search.changed() {
            ui.ctx().request_repaint();
        }
        if self.state.focus.take_if(|it| *it == Focus::Search).is_some() {
            focus_text(ui.ctx(), search.id, &self.state.filter.search);
        }
        self.state.is_searching = search.has_focus();
    }

    fn list_heading(&mut self, ui: &mut Ui, source: &Source, count: usize) {
        let title = match source {
            Source::File(file) => file.trim_end_matches(Documents::SUFFIX),
            Source::Code => "Made in code",
            Source::Missing => "Missing from the files",
        };
        let band = ui.available_rect_before_wrap();
        ui.painter().rect_filled(
            band,
            2.0,
            ui.visuals().widgets.inactive.weak_bg_fill.gamma_multiply(0.5),
        );
        ui.spacing_mut().item_spacing.x = 0.0;
        let (_, arrow) = ui.allocate_space(Vec2::splat(ARROW_WIDTH));
        let heading = list_button(ui, false, title, &count.to_string(), RichText::strong);
        let heading = heading | ui.interact(arrow, ui.scope_id().with(source), Sense::CLICK);
        let openness = if self.state.filter.is_folded(source) { 0.0 } else { 1.0 };
        paint_default_icon(ui, openness, &heading.clone().with_new_rect(arrow));
        if heading.accessible_name(format!("file {title}")).clicked() {
            let folded = &mut self.state.filter.folded;
            let was_folded = folded.contains(source);
            let all = self.index.all(self.state.listed_kind).map(|it| &it.source);
            let is_for_all = ui.input(|input| input.modifiers.alt);
            for source in all.filter(|it| is_for_all || *it == source) {
                _ = if was_folded { folded.remove(source) } else { folded.insert(source.clone()) };
            }
            ui.ctx().request_repaint();
        }
    }

    fn scrolled_to_selection(&mut self, ui: &Ui, kind: Kind) -> ScrollArea {
        let area = ScrollArea::vertical().id_salt(kind).auto_shrink(false);
        if !std::mem::take(&mut self.state.reveals_selection) {
            return area;
        }
        let selection = self.state.selection.as_ref();
        let is_selected =
            |row| matches!(row, Row::<&Asset>::Asset(it) if Some(&it.id) == selection);
        let Some(position) = self.index.rows(kind).position(is_selected) else {
            return area;
        };
        let pitch = line_pitch(ui);
        let (top, height) = (position as f32 * pitch, ui.available_height());
        let id = ui.make_persistent_id(egui::IdSalt::new(kind));
        let offset =
            egui::scroll_area::State::load(ui.ctx(), id).map_or(0.0, |it| it.clamped_offset().y);
        area.vertical_scroll_offset(offset.min(top - pitch).max(top + pitch - height))
    }

    fn list_row(&mut self, ui: &mut Ui, asset: &Asset) {
        let is_selected = self.state.selection.as_ref() == Some(&asset.id);
        let has = |severity| self.draft.problems.of(&asset.id).any(|it| it.severity == severity);
        let worst = [Severity::Error, Severity::Warning].into_iter().find(|it| has(*it));
        let color = worst.map(|it| severity_color(ui, it));
        let color = color.or((!asset.is_enabled).then(|| ui.visuals().weak_text_color()));
        let style = |name: RichText| {
            let name = if asset.is_authored() { name } else { name.italics() };
            color.filter(|_| !is_selected).into_iter().fold(name, RichText::color)
        };
        ui.add_space(ARROW_WIDTH);
        let response = list_button(ui, is_selected, &asset.id.name, &asset.target, style);

        let highlight = self.recording.highlight(&Fired::of(&asset.id));
        ui.painter().rect_filled(response.rect, 2.0, HIGHLIGHT.gamma_multiply(0.25 * highlight));
        let name = format!("{} {}", asset.id.kind, asset.id.name);
        if response.accessible_name(name).clicked() {
            self.commands.push(Command::Select(asset.id.clone()));
        }
    }
}
