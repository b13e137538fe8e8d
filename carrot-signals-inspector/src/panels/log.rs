//! The log, a signal's history, and the list of all problems.

use carrot_signals_assets::probe::Event;
use egui::{RichText, ScrollArea, Ui};

use super::Panels;
use super::widgets::{
    cell, compact, describe, lines, place, right_aligned, severity_color, short_area,
};
use crate::command::Command;
use crate::index::AssetId;
use crate::recorder::Entry;

impl Panels<'_> {
    pub(super) fn log_and_problems(&mut self, ui: &mut Ui) {
        let problems = &self.draft.problems;
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.state.shows_problems, false, "Log");
            let title = RichText::new(format!("Problems {}", problems.errors + problems.warnings));
            let title = if problems.errors > 0 && !self.state.shows_problems {
                title.color(ui.visuals().error_fg_color)
            } else {
                title
            };
            ui.selectable_value(&mut self.state.shows_problems, true, title);
            right_aligned(ui, |ui| {
                self.button(ui, "Clear", !self.recording.log.is_empty(), Command::ClearLog);
                let mut is_paused = self.recording.is_paused;
                if ui.toggle_value(&mut is_paused, "Pause").changed() {
                    self.commands.push(Command::PauseLog(is_paused));
                }
            });
        });
        let area = ScrollArea::vertical().id_salt(self.state.shows_problems).auto_shrink(false);
        // Also while the log is empty: one frame without this, and egui stops following its end.
        let area = area.min_scrolled_height(0.0).stick_to_bottom(!self.state.shows_problems);
        compact(ui);
        if self.state.shows_problems {
            lines(ui, area, problems.all.len(), |ui, position| self.problem_line(ui, position));
        } else if self.recording.log.is_empty() {
            area.show(ui, |ui| ui.weak("Dispatches, and the actions that they reach, show here."));
        } else {
            let log = &self.recording.log;
            lines(ui, area, log.len(), |ui, at| entry_line(ui, &log[at], log[at].line.depth));
        }
    }

    pub(super) fn history(&self, ui: &mut Ui, signal: &str) {
        let Some(history) = self.recording.histories.get(signal) else {
            ui.weak("It has not fired while the inspector was open.");
            return;
        };
        lines(ui, short_area("history"), history.len(), |ui, age| {
            entry_line(ui, &history[history.len() - 1 - age], 0);
        });
    }

    fn problem_line(&mut self, ui: &mut Ui, position: usize) {
        let problem = &self.draft.problems.all[position];
        if let Some(place) = place(problem) {
            ui.weak(place);
        }
        if let Some(id) = AssetId::blamed_by(problem) {
            self.link(ui, &id);
        }
        ui.colored_label(severity_color(ui, problem.severity), describe(problem));
    }
}

fn entry_line(ui: &mut Ui, Entry { frame, line }: &Entry, indent: usize) {
    const DEEPEST_INDENT: usize = 8;
    cell(ui, 84.0, RichText::new(format!("frame {frame}")).weak());
    ui.add_space(14.0 * indent.min(DEEPEST_INDENT) as f32);
    let call = RichText::new(line.subject()).monospace();
    ui.label(if matches!(line.event, Event::Dispatch(_)) { call.strong() } else { call });
    ui.weak(line.event.to_string());
}
