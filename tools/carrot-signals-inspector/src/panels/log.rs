//! The pane of tabs under the page: the log, the remembered values and the problems.

use carrot_signals_assets::probe::Event;
use carrot_signals_assets::{Kind, printable};
use egui::{CentralPanel, Panel, RichText, ScrollArea, TextEdit, Ui};

use super::Panels;
use super::widgets::{
    cell, compact, describe, lines, place, right_aligned, severity_color, short_area,
};
use crate::command::Command;
use crate::index::AssetId;
use crate::recorder::Entry;

#[derive(Default)]
pub(crate) struct LogPane {
    pub filter: String,
    /// Whether it has taken the place of the list and the page.
    pub is_expanded: bool,
    tab: Tab,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
enum Tab {
    #[default]
    Log,
    Values,
    Problems,
}

impl Panels<'_> {
    pub(super) fn log_pane(&mut self, ui: &mut Ui) {
        if self.state.log.is_expanded {
            CentralPanel::default().show(ui, |ui| self.tabs(ui));
        } else {
            let pane = Panel::bottom("log").resizable(true).min_size(70.0);
            pane.default_size(0.3 * ui.available_height()).show(ui, |ui| self.tabs(ui));
        }
    }

    fn tabs(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            self.tab_buttons(ui);
            right_aligned(ui, |ui| {
                ui.toggle_value(&mut self.state.log.is_expanded, "Expand");
                if self.state.log.tab == Tab::Log {
                    self.log_controls(ui);
                }
            });
        });
        let tab = self.state.log.tab;
        let area = ScrollArea::vertical().id_salt(tab).auto_shrink(false);
        // Also while the log is empty: one frame without this, and egui stops following its end.
        let area = area.min_scrolled_height(0.0).stick_to_bottom(tab == Tab::Log);
        compact(ui);
        let log = self.recording.shown_log();
        let (count, absence) = match tab {
            Tab::Log if self.state.log.filter.trim().is_empty() => {
                (log.len(), "Dispatches, and the actions that they reach, show here.")
            }
            Tab::Log => (log.len(), "No line has matched the filter yet."),
            Tab::Values => (self.game.values.len(), "No signal remembers a value."),
            Tab::Problems => (self.draft.problems.all.len(), "There are none."),
        };
        if count == 0 {
            area.show(ui, |ui| ui.weak(absence));
            return;
        }
        lines(ui, area, count, |ui, at| match tab {
            Tab::Log => entry_line(ui, &log[at], log[at].line.depth),
            Tab::Values => self.value_line(ui, at),
            Tab::Problems => self.problem_line(ui, at),
        });
    }

    fn tab_buttons(&mut self, ui: &mut Ui) {
        let (problems, tab) = (&self.draft.problems, &mut self.state.log.tab);
        ui.selectable_value(tab, Tab::Log, "Log");
        ui.selectable_value(tab, Tab::Values, format!("Values {}", self.game.values.len()));
        let mut title = RichText::new(format!("Problems {}", problems.errors + problems.warnings));
        if problems.errors > 0 && *tab != Tab::Problems {
            title = title.color(ui.visuals().error_fg_color);
        }
        ui.selectable_value(tab, Tab::Problems, title);
    }

    fn log_controls(&mut self, ui: &mut Ui) {
        self.button(ui, "Clear", !self.recording.log.is_empty(), Command::ClearLog);
        let mut is_paused = self.recording.is_paused;
        if ui.toggle_value(&mut is_paused, "Pause").changed() {
            self.commands.push(Command::PauseLog(is_paused));
        }
        let filter =
            TextEdit::singleline(&mut self.state.log.filter).hint_text("Filter: word -unwanted");
        if ui.add(filter.desired_width(ui.available_width())).accessible_name("Filter").changed() {
            ui.ctx().request_repaint();
        }
    }

    pub(super) fn history(&self, ui: &mut Ui, signal: &str) {
        let Some(history) = self.recording.histories.get(signal).map(|it| &it.entries) else {
            ui.weak("It has not fired while the inspector was open.");
            return;
        };
        lines(ui, short_area("history"), history.len(), |ui, age| {
            entry_line(ui, &history[history.len() - 1 - age], 0);
        });
    }

    fn value_line(&mut self, ui: &mut Ui, position: usize) {
        let (signal, value) = &self.game.values[position];
        self.link(ui, &AssetId::new(Kind::Signal, signal.clone()));
        ui.monospace(format!("= {}", printable(value)));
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

fn entry_line(ui: &mut Ui, Entry { frame, line, times }: &Entry, indent: usize) {
    const DEEPEST_INDENT: usize = 8;
    cell(ui, 84.0, RichText::new(format!("frame {frame}")).weak());
    cell(ui, 56.0, RichText::new(line.seconds()).weak());
    ui.add_space(14.0 * indent.min(DEEPEST_INDENT) as f32);
    let subject = RichText::new(printable(&line.subject()));
    ui.label(match line.event {
        Event::Dispatch(_) => subject.monospace().strong(),
        Event::Action { .. } | Event::Delayed { .. } => subject.monospace(),
        Event::Silent | Event::Note => subject.italics(),
        Event::Dropped(_) => subject.color(ui.visuals().warn_fg_color),
    });
    ui.weak(printable(&line.event.to_string()));
    if *times > 1 {
        ui.strong(format!("×{times}"));
    }
}
