//! Keyboard shortcuts.

use egui::{Key, KeyboardShortcut, Modifiers, Ui};

use super::Panels;
use crate::command::Command;

impl Panels<'_> {
    pub(super) fn shortcuts(&mut self, ui: &Ui) {
        if !self.state.has_keyboard || self.state.question.is_some() {
            return;
        }
        let pressed = |modifiers, key| {
            ui.input_mut(|input| input.consume_shortcut(&KeyboardShortcut::new(modifiers, key)))
        };
        if pressed(Modifiers::COMMAND, Key::S) {
            self.commands.push(Command::Save);
        }
        // A text field has an undo of its own.
        if ui.ctx().text_edit_focused() {
            return;
        }
        // Redo goes first, because egui lets a shortcut match with Shift held as well.
        if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) && self.draft.can_redo() {
            self.commands.push(Command::Redo);
        } else if pressed(Modifiers::COMMAND, Key::Z) && self.draft.can_undo() {
            self.commands.push(Command::Undo);
        }
    }
}
