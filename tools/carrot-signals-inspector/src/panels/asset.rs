//! What the pages of all three kinds of asset share.

use std::path::Path;

use carrot_signals_assets::{Field, Kind, Severity};
use egui::{Button, Frame, Margin, Panel, RichText, Ui};

use super::Panels;
use super::widgets::{
    compact, describe, focus_text, left_aligned, lines, place, right_aligned, row, section,
    severity_color, short_area,
};
use crate::command::Command;
use crate::index::{Asset, Source};
use crate::state::{Focus, State};
use crate::users::WIRED;
use crate::value::Value;

impl Panels<'_> {
    pub(super) fn details(&mut self, ui: &mut Ui) {
        if self.state.new_asset.is_some() {
            return self.creation_form(ui);
        }
        let Some(asset) = self.state.selection.as_ref().and_then(|id| self.index.get(id)) else {
            return self.overview(ui);
        };
        ui.push_id(&asset.id, |ui| {
            ui.spacing_mut().text_edit_width = 380.0;
            self.heading(ui, asset);
            if let Some(file) = asset.file() {
                self.table_row(ui, asset, file);
                self.form(ui, asset, |this, ui, asset| this.common_fields(ui, asset, file));
            }
            match asset.id.kind {
                Kind::Signal => self.signal_fields(ui, asset),
                Kind::Listener => self.listener_fields(ui, asset),
                Kind::Emitter => self.emitter_fields(ui, asset),
            }
            let Some(wiring) = &self.index.wiring else { return };
            section(ui, "Wiring");
            let subscribers =
                self.game.signal(&wiring.signal).map_or(&[][..], |it| &it.subscribers);
            self.picture(ui, wiring, !subscribers.is_empty());
            compact(ui);
            if asset.id.kind == Kind::Signal {
                self.connections(ui, wiring, subscribers);
            }
            self.users(ui, asset);
            if asset.id.kind == Kind::Signal {
                section(ui, "History");
                self.history(ui, &wiring.signal);
            }
        });
    }

    /// Fields that go into the asset's entry. One that a table makes has none to itself.
    pub(super) fn form(
        &mut self,
        ui: &mut Ui,
        asset: &Asset,
        fields: impl FnOnce(&mut Self, &mut Ui, &Asset),
    ) {
        ui.add_enabled_ui(asset.is_editable(), |ui| fields(self, ui, asset));
    }

    fn table_row(&self, ui: &mut Ui, asset: &Asset, path: &str) {
        let file = self.draft.documents.files().find(|it| it.path() == Path::new(path));
        let (Some(table), Some(file)) = (asset.row, file) else { return };
        let (place, entry) = (file.locate(table.at), file.locate(table.entry_at).line);
        let text = format!(
            "Row {} at {place}, by the entry on line {entry}. Change it in a text editor.",
            table.index + 1
        );
        row(ui, "Made from", |ui| ui.add(egui::Label::new(text).wrap()));
        row(ui, "", |ui| {
            ui.add(
                egui::Label::new(RichText::new(&file.text()[table.at.range()]).monospace()).wrap(),
            )
        });
    }

    fn common_fields(&mut self, ui: &mut Ui, asset: &Asset, file: &str) {
        let name = Value::Text(asset.id.name.to_string());
        let field = self.field(ui, "Name", name, |_, id, name| {
            id.name = name.as_text().trim().into();
            Ok(())
        });
        if self.state.focus.take_if(|it| *it == Focus::Name).is_some() {
            field.into_iter().for_each(|field| focus_text(ui.ctx(), field, &asset.id.name));
        }
        let description = Value::Text(asset.description.as_deref().unwrap_or_default().into());
        self.field(ui, "Description", description, |files, id, text| {
            files.set(id.kind, &id.name, Field::Description(text.as_text()))
        });
        if let Some(new) = row(ui, "File", |ui| self.pick_file(ui, file)).filter(|it| **it != *file)
        {
            self.state.reveals_selection = true;
            self.edit(move |files, id| files.move_to(id.kind, &id.name, &*new));
        }
    }

    /// A signal's own listeners and emitters are listed already.
    fn users(&mut self, ui: &mut Ui, asset: &Asset) {
        let users = &self.index.users;
        let assets: Vec<_> = users.assets.iter().filter(|(_, verb)| *verb != WIRED).collect();
        let is_unused = assets.is_empty() && !users.is_looked_up;
        if !asset.is_authored() && asset.id.kind != Kind::Signal
            || is_unused && asset.id.kind == Kind::Signal
        {
            return;
        }
        section(ui, if asset.id.kind == Kind::Signal { "Also used by" } else { "Used by" });
        if users.is_looked_up {
            ui.label("The game's code asks for it by name.");
        } else if is_unused {
            ui.weak("Nothing in the files refers to it.");
        }
        lines(ui, short_area("users"), assets.len(), |ui, at| {
            self.link(ui, &assets[at].0);
            ui.weak(assets[at].1);
        });
    }

    /// In place of a page. A file that cannot be read has no asset for its problem to stand beside.
    fn overview(&self, ui: &mut Ui) {
        const SHOWN: usize = 10;
        let problems = &self.draft.problems;
        ui.weak(match self.index.count(Kind::Signal) + problems.errors {
            0 => "There are no signals yet. Start with New signal, on the left.",
            _ => "Select an asset on the left, or make a new one.",
        });
        for problem in problems.all.iter().filter(|it| it.severity == Severity::Error).take(SHOWN) {
            section(ui, &place(problem).unwrap_or_else(|| "The folder".into()));
            ui.colored_label(ui.visuals().error_fg_color, describe(problem));
        }
    }

    fn heading(&mut self, ui: &mut Ui, asset: &Asset) {
        let kind = asset.id.kind;
        let source = match &asset.source {
            Source::File(_) => kind.to_string(),
            Source::Code => format!("{kind} made in code"),
            Source::Missing => format!("{kind} that the game holds and the files lack"),
        };
        ui.horizontal(|ui| {
            right_aligned(ui, |ui| {
                if asset.is_editable() {
                    self.button(ui, "Delete", true, Command::AskToDelete);
                    self.button(ui, "Duplicate", true, Command::Duplicate);
                }
                left_aligned(ui, |ui| {
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                    ui.label(RichText::new(&*asset.id.name).heading().strong());
                    ui.weak(source);
                });
            });
        });
        ui.add_space(4.0);
    }

    /// What is wrong on the page. It is at the foot, where its coming and going moves no field.
    pub(super) fn page_problems(&self, ui: &mut Ui) {
        let State { new_asset, typing, selection, .. } = &*self.state;
        let refusal = new_asset.iter().flat_map(|it| &it.refusal);
        let refusal = refusal.chain(typing.iter().flat_map(|it| &it.refusal));
        let mut all = Vec::from_iter(refusal.map(|it| (Severity::Error, it.clone())));
        let problems = selection
            .iter()
            .filter(|_| new_asset.is_none())
            .flat_map(|id| self.draft.problems.of(id));
        all.extend(problems.map(|it| (it.severity, describe(it))));

        let frame = Frame::side_top_panel(ui.style())
            .inner_margin(Margin::symmetric(14, if all.is_empty() { 0 } else { 4 }));
        let panel = Panel::bottom("page problems").resizable(false).min_size(0.0).frame(frame);
        panel.show_separator_line(!all.is_empty()).show(ui, |ui| {
            for (severity, message) in all.iter().take(3) {
                ui.colored_label(severity_color(ui, *severity), message);
            }
            if all.len() > 3 {
                ui.weak(format!("and {} more, under Problems", all.len() - 3));
            }
        });
    }

    /// Returns whether it was clicked. `obstacle` disables it, and is shown as the reason.
    pub(super) fn dispatch_button(&self, ui: &mut Ui, obstacle: Option<&str>) -> bool {
        let stopped = "The wiring is stopped. Press Play first.";
        let obstacle = if self.game.is_playing() { obstacle } else { Some(stopped) };
        row(ui, "", |ui| {
            let clicked = ui.add_enabled(obstacle.is_none(), Button::new("Dispatch")).clicked();
            if let Some(obstacle) = obstacle {
                ui.add(egui::Label::new(RichText::new(obstacle).weak()).truncate());
            }
            clicked
        })
    }
}
