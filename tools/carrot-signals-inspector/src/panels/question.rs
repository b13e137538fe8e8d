//! The questions asked before anyone's work is lost.

use carrot_signals_assets::{Side, printable};
use egui::{Align2, Color32, Context, Frame, Id, Label, Modal, RichText, ScrollArea, Ui};

use super::widgets::{counted, list_paths, list_some};
use crate::command::Command;
use crate::draft::Draft;
use crate::state::{AfterSave, Question, State};

pub(crate) fn ask(egui: &Context, state: &mut State, draft: &Draft) -> Option<Command> {
    let question = state.question.as_ref()?;
    let (title, detail, answers) = wording(question, draft);
    let mut chosen = None;
    let frame = Frame::popup(&egui.global_style()).inner_margin(16);
    // Hung from the top, with the answers above anything long, so that they stay where they appear.
    let id = Id::unique("carrot-signals-question").with(&title);
    let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, 80.0]);
    let modal = Modal::new(id).area(area).frame(frame).show(egui, |ui| {
        let is_wide = matches!(question, Question::Conflict { .. });
        ui.set_width(if is_wide {
            (egui.content_rect().width() - 80.0).clamp(360.0, 860.0)
        } else {
            360.0
        });
        ui.heading(RichText::new(title).strong());
        ui.add_space(4.0);
        ui.label(detail);
        ui.add_space(8.0);
        let cancel = ui.horizontal(|ui| {
            for (label, command) in answers {
                // The second half of a double click is no answer to the question that has come up since.
                let button = ui.button(label);
                if button.clicked() && !button.double_clicked() {
                    chosen = Some(command);
                }
            }
            ui.button("Cancel").clicked()
        });
        if let Question::Conflict { difference, .. } = question {
            show_difference(ui, difference);
        }
        cancel.inner
    });
    if modal.inner || modal.should_close() || chosen.is_some() {
        state.question = None;
    }
    chosen
}

fn wording(question: &Question, draft: &Draft) -> (String, String, Vec<(&'static str, Command)>) {
    match question {
        Question::Quit => {
            let save =
                draft.documents.root().map(|_| ("Save and quit", Command::Save(AfterSave::Quit)));
            let answers = save.into_iter().chain([("Discard and quit", Command::DiscardAndQuit)]);
            ("Quit with unsaved edits?".into(), unsaved(draft), answers.collect())
        }
        Question::Reload => {
            let answers = vec![("Discard and reload", Command::Reload)];
            ("Discard your edits?".into(), unsaved(draft), answers)
        }
        Question::Conflict { conflict, then, .. } => {
            let path = conflict.path().display();
            let (title, detail, [mine, theirs]) = match conflict.is_gone() {
                true => (
                    format!("{path} has gone"),
                    "Something else removed it while you had unsaved edits in it.",
                    ["Write it again", "Drop my edits"],
                ),
                false => (
                    format!("Something else changed {path}"),
                    "It collides with your edits in the lines below. Your choice decides only those.",
                    ["Keep mine", "Use theirs"],
                ),
            };
            let mut detail = format!("{detail} Undo can bring your edits back.");
            if draft.conflicts.len() > 1 {
                detail +=
                    &format!(" {} will follow.", counted(draft.conflicts.len() - 1, "more file"));
            }
            let answer = |side| Command::Resolve(conflict.clone(), side, *then);
            (title, detail, vec![(mine, answer(Side::Mine)), (theirs, answer(Side::Theirs))])
        }
        Question::Rename { id, name } => {
            let detail = format!(
                "The game's code asks for `{}`. It will have to ask for `{name}`, and export its catalogue again.",
                id.name
            );
            let answers = vec![("Rename anyway", Command::Rename(id.clone(), name.clone()))];
            (format!("Rename the {} {}?", id.kind, id.name), detail, answers)
        }
        Question::Delete { id, users } => {
            let detail = format!("It is still used by {}.", list_some(users.iter().cloned()));
            let answers = vec![("Delete anyway", Command::Delete)];
            (format!("Delete the {} {}?", id.kind, id.name), detail, answers)
        }
    }
}

fn show_difference(ui: &mut Ui, difference: &[(Option<Side>, String)]) {
    const MOST_LINES: usize = 1000;
    ui.add_space(6.0);
    let area = ScrollArea::vertical().max_height(ui.ctx().content_rect().height() / 2.0);
    area.auto_shrink([false, true]).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (side, line) in difference.iter().take(MOST_LINES) {
            let (mark, tint) = match side {
                Some(Side::Mine) => ("mine", Color32::from_rgb(110, 185, 120)),
                Some(Side::Theirs) => ("theirs", Color32::from_rgb(95, 160, 225)),
                None => ("", Color32::TRANSPARENT),
            };
            let line = format!("{mark:7}{}", printable(&line.replace('\t', "    ")));
            let text = RichText::new(line).monospace().background_color(tint.gamma_multiply(0.25));
            ui.add(Label::new(if side.is_some() { text.strong() } else { text.weak() }).wrap());
        }
        if difference.len() > MOST_LINES {
            ui.weak(format!("and {} more", counted(difference.len() - MOST_LINES, "line")));
        }
    });
}

fn unsaved(draft: &Draft) -> String {
    match draft.documents.modified_files().as_slice() {
        [] => "What you typed last is not saved.".into(),
        files => format!("Not saved: {}.", list_paths(files)),
    }
}
