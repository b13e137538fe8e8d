//! The questions asked before anyone's work is lost.

use egui::{Context, Frame, Id, Modal, RichText};

use super::widgets::list_paths;
use crate::command::Command;
use crate::draft::Draft;
use crate::state::{Question, State};

pub(crate) fn ask(egui: &Context, state: &mut State, draft: &Draft) -> Option<Command> {
    let (title, detail, answers) = match state.question.as_ref()? {
        Question::Quit => {
            let save = draft.documents.root().map(|_| ("Save and quit", Command::SaveAndQuit));
            let answers = save.into_iter().chain([("Discard and quit", Command::DiscardAndQuit)]);
            ("Quit with unsaved edits?", unsaved(draft), answers.collect())
        }
        Question::Reload => {
            ("Discard your edits?", unsaved(draft), vec![("Discard and reload", Command::Reload)])
        }
        Question::Overwrite(paths) => (
            "Files changed on disk",
            format!("Something else changed {}.\n{}", list_paths(paths), unsaved(draft)),
            vec![
                ("Overwrite theirs", Command::Overwrite(paths.clone())),
                ("Discard mine", Command::Reload),
            ],
        ),
    };
    let mut chosen = None;
    let frame = Frame::popup(&egui.global_style()).inner_margin(16);
    let modal = Modal::new(Id::unique("carrot-signals-question")).frame(frame).show(egui, |ui| {
        ui.set_width(360.0);
        ui.heading(RichText::new(title).strong());
        ui.add_space(4.0);
        ui.label(detail);
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            for (label, command) in answers {
                if ui.button(label).clicked() {
                    chosen = Some(command);
                }
            }
            ui.button("Cancel").clicked()
        })
        .inner
    });
    if modal.inner || modal.should_close() || chosen.is_some() {
        state.question = None;
    }
    chosen
}

fn unsaved(draft: &Draft) -> String {
    match draft.documents.modified_files().as_slice() {
        [] => "What you typed last is not saved.".into(),
        files => format!("Not saved: {}.", list_paths(files)),
    }
}
