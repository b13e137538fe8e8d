//! The buttons along the top, and the status line along the bottom.

use carrot_signals_assets::probe::Request;
use carrot_signals_assets::{Conflict, Severity};
use egui::text::LayoutJob;
use egui::{Button, Color32, RichText, ScrollArea, TextFormat, TextStyle, Ui};

use super::Panels;
use super::widgets::{HIGHLIGHT, counted, list_some, right_aligned, severity_color};
use crate::command::Command;
use crate::game::Link;
use crate::state::AfterSave;

impl Panels<'_> {
    pub(super) fn toolbar(&mut self, ui: &mut Ui) {
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            self.play_controls(ui);
            ui.separator();
            self.file_controls(ui);
        });
        ui.add_space(2.0);
    }

    fn play_controls(&mut self, ui: &mut Ui) {
        let is_playing = self.game.is_playing();
        let (label, hint) = match is_playing {
            true => ("Stop", "Suspend the listeners, the emitters and the clock"),
            false => ("Play", "Let the wiring run, from where it stopped"),
        };
        let play = Button::new(label).selected(is_playing).min_size(egui::vec2(52.0, 0.0));
        if ui.add(play).on_hover_text(hint).clicked() {
            self.request(Request::SetPlaying(!is_playing));
        }
        let hint = "Put values, switches, spent listeners and timers back as the files have them";
        if ui.button("Reset").on_hover_text(hint).clicked() {
            self.request(Request::Reset);
        }
        ui.add_enabled_ui(!self.index.groups.is_empty(), |ui| {
            ui.menu_button("Groups", |ui| {
                ScrollArea::vertical().show(ui, |ui| {
                    for group in &self.index.groups {
                        let mut is_on = self.game.is_group_on(group);
                        if ui.checkbox(&mut is_on, &**group).changed() {
                            self.request(Request::SetGroupEnabled(group.clone(), is_on));
                        }
                    }
                });
            });
        });
    }

    fn file_controls(&mut self, ui: &mut Ui) {
        let is_typing = self.state.typing.is_some();
        let is_unsaved = is_typing || self.draft.documents.is_modified();
        let folder = self.draft.documents.root();
        self.button(ui, "Undo", is_typing || self.draft.can_undo(), Command::Undo);
        self.button(ui, "Redo", !is_typing && self.draft.can_redo(), Command::Redo);
        ui.separator();
        self.button(ui, "Save", is_unsaved && folder.is_some(), Command::Save(AfterSave::Stay));
        self.button(ui, "Reload", true, Command::AskToReload);
        if is_unsaved {
            ui.colored_label(HIGHLIGHT, "Unsaved edits");
        }
        right_aligned(ui, |ui| {
            if let Some(link) = &self.game.link {
                link_badge(ui, link);
            }
            let place = match folder {
                Some(folder) => folder.to_string_lossy(),
                None => "Not loaded from a folder, so edits cannot be saved".into(),
            };
            ui.add(egui::Label::new(RichText::new(place).weak()).truncate());
        });
    }

    pub(super) fn button(&mut self, ui: &mut Ui, label: &str, enabled: bool, command: Command) {
        if ui.add_enabled(enabled, Button::new(label)).clicked() {
            self.commands.push(command);
        }
    }

    /// It is always one line high, so that nothing moves under the pointer.
    pub(super) fn status(&mut self, ui: &mut Ui) {
        let Self { draft, state, game, .. } = self;
        let mut messages: Vec<_> = state.notice.iter().cloned().collect();
        if !draft.conflicts.is_empty() {
            let message = |it: &Conflict| match it.is_gone() {
                true => format!("{} has gone from the disk", it.path().display()),
                false => {
                    format!("Your edits collide with changes on disk in {}", it.path().display())
                }
            };
            let message = list_some(draft.conflicts.iter().map(message));
            messages.push((Severity::Warning, format!("{message}: Save asks")));
        }
        if draft.problems.errors > 0 {
            let errors = counted(draft.problems.errors, "error");
            messages
                .push((Severity::Error, format!("{errors}: the files take effect once mended")));
        } else if game.is_attached() && draft.documents.is_modified() {
            messages.push((Severity::Note, "The game gets your edits when you save".into()));
        } else if game.is_attached() && game.status.has_refused_files {
            messages.push((Severity::Error, "The game refused the files: see the log".into()));
        } else if draft.differs_from_live {
            messages.push((
                Severity::Warning,
                "The game has reloaded: it runs your edits again after an edit or a save".into(),
            ));
        }
        messages.extend(game.link.as_ref().and_then(|link| {
            let problem = link.problem.as_ref()?;
            Some(match link.is_attached {
                true => (Severity::Warning, format!("Waiting, as {problem}")),
                false => (Severity::Note, format!("This is a dry run: {problem}")),
            })
        }));
        let mut line = LayoutJob::default();
        for (severity, message) in messages {
            let format = TextFormat::simple(
                TextStyle::Body.resolve(ui.style()),
                severity_color(ui, severity),
            );
            line.append(&message, if line.is_empty() { 0.0 } else { 16.0 }, format);
        }
        ui.horizontal(|ui| {
            ui.weak(if game.is_playing() { "Playing" } else { "Stopped" });
            ui.separator();
            ui.add(egui::Label::new(line).truncate());
        });
    }
}

fn link_badge(ui: &mut Ui, link: &Link) {
    const GREEN: Color32 = Color32::from_rgb(70, 170, 90);
    let (text, color) = match (link.is_attached, &link.problem) {
        (true, None) => ("Attached", GREEN),
        (true, Some(_)) => ("Not answering", ui.visuals().warn_fg_color),
        (false, _) => ("Not attached", ui.visuals().weak_text_color()),
    };
    ui.strong(text);
    let (_, dot) = ui.allocate_space(egui::Vec2::splat(8.0));
    ui.painter().circle_filled(dot.center(), 4.0, color);
    ui.separator();
}
