//! Keyboard shortcuts.

use carrot_signals_assets::Kind;
use egui::{Key, KeyboardShortcut, Modifiers, Popup, Ui};

use super::Panels;
use crate::command::Command;
use crate::state::{AfterSave, Focus};

impl Panels<'_> {
    pub(super) fn shortcuts(&mut self, ui: &Ui) {
        if !self.state.has_keyboard || self.state.question.is_some() {
            return;
        }
        let pressed = |modifiers, key| {
            ui.input_mut(|input| input.consume_shortcut(&KeyboardShortcut::new(modifiers, key)))
        };
        if pressed(Modifiers::COMMAND, Key::S) {
            self.commands.push(Command::Save(AfterSave::Stay));
        }
        // The rest work on the list and the page, which these cover.
        if Popup::is_any_open(ui.ctx()) || self.state.log.is_expanded {
            return;
        }
        if pressed(Modifiers::COMMAND, Key::F) {
            self.commands.push(Command::Focus(Focus::Search));
        }
        // Otherwise the arrows move egui's focus.
        let is_unfocused = ui.memory(|memory| memory.focused().is_none());
        if (is_unfocused || self.state.is_searching) && self.state.new_asset.is_none() {
            for (key, is_down) in [(Key::ArrowUp, false), (Key::ArrowDown, true)] {
                if pressed(Modifiers::NONE, key) {
                    self.select_neighbour(is_down);
                }
            }
        }
        // A text field has its own undo, and its own use for the rest.
        if ui.ctx().text_edit_focused() {
            return;
        }
        for (key, step) in [(Key::ArrowLeft, Kind::ALL.len() - 1), (Key::ArrowRight, 1)] {
            if is_unfocused && pressed(Modifiers::NONE, key) {
                let kind = &mut self.state.listed_kind;
                *kind = Kind::ALL[(*kind as usize + step) % Kind::ALL.len()];
                ui.ctx().request_repaint();
            }
        }
        // Redo goes first, because egui lets a shortcut match with Shift held as well.
        if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) && self.draft.can_redo() {
            self.commands.push(Command::Redo);
        } else if pressed(Modifiers::COMMAND, Key::Z) && self.draft.can_undo() {
            self.commands.push(Command::Undo);
        }
        let selected = self.state.selection.as_ref().and_then(|id| self.index.get(id));
        if self.state.new_asset.is_some() || !selected.is_some_and(|it| it.is_editable()) {
            return;
        }
        if pressed(Modifiers::NONE, Key::F2) {
            self.commands.push(Command::Focus(Focus::Name));
        } else if pressed(Modifiers::COMMAND, Key::D) {
            self.commands.push(Command::Duplicate);
        } else if pressed(Modifiers::NONE, Key::Delete)
            || pressed(Modifiers::MAC_CMD, Key::Backspace)
        {
            self.commands.push(Command::AskToDelete);
        }
    }

    fn select_neighbour(&mut self, is_down: bool) {
        let listed: Vec<_> = self.index.listed(self.state.listed_kind).collect();
        let next = match listed.iter().position(|it| Some(*it) == self.state.selection.as_ref()) {
            Some(at) if is_down => at + 1,
            Some(at) => at.saturating_sub(1),
            None => 0,
        };
        self.commands.extend(listed.get(next).map(|&id| Command::Select(id.clone())));
    }
}
