//! The keyboard and the mouse.

use std::mem;

use egui::{Event, Key, Popup, Ui, emath::RectTransform, vec2};

use crate::{Arena, Command, Controls};

#[derive(Default)]
pub struct Keys {
    /// Whether the tools had the keyboard last frame. The Esc that leaves a field is not the game's.
    was_taken: bool,
}

impl Keys {
    /// Sends `arena` the commands that were pressed, and returns what is held down.
    pub fn read(&mut self, ui: &Ui, arena: &mut Arena, camera: RectTransform) -> Controls {
        let pointer = ui.pointer_latest_pos().filter(|_| !ui.is_pointer_over_egui());
        let aim = pointer.map_or(arena.world.controls.aim, |it| camera.inverse() * it);
        let is_taken = ui.egui_wants_keyboard_input()
            || Popup::is_any_open(ui)
            || ui.memory(|memory| memory.top_modal_layer().is_some());
        if mem::replace(&mut self.was_taken, is_taken) || is_taken {
            return Controls { aim, ..Controls::default() };
        }
        for (key, command) in [(Key::Space, Command::Nova), (Key::Escape, Command::ToggleMenu)] {
            if is_pressed(ui, key) {
                arena.command(command);
            }
        }
        ui.input(|input| {
            let held = |letter, arrow| f32::from(input.key_down(letter) || input.key_down(arrow));
            let movement = vec2(
                held(Key::D, Key::ArrowRight) - held(Key::A, Key::ArrowLeft),
                held(Key::S, Key::ArrowDown) - held(Key::W, Key::ArrowUp),
            );
            Controls { movement, aim, slow_motion: input.modifiers.shift }
        })
    }
}

/// Unlike egui's own test, this ignores the repeats of a key that is held down.
pub fn is_pressed(ui: &Ui, wanted: Key) -> bool {
    let is_press = |event: &Event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if *key == wanted);
    ui.input(|input| input.events.iter().any(is_press))
}

#[cfg(test)]
mod tests {
    use egui::{Context, Modifiers, RawInput};

    use super::*;
    use crate::{SIGNALS_FOLDER, view::field::camera};

    #[test]
    fn the_escape_that_leaves_a_field_does_not_open_the_menu() {
        let (egui, mut keys) = (Context::default(), Keys::default());
        let mut arena = Arena::new(1, SIGNALS_FOLDER).unwrap();
        let escape = |pressed| Event::Key {
            key: Key::Escape,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        let is_menu_open = [false, true, true].map(|escapes| {
            let events = if escapes { vec![escape(true), escape(false)] } else { Vec::new() };
            let mut output = egui.run_ui(RawInput { events, ..RawInput::default() }, |ui| {
                let field = ui.text_edit_singleline(&mut String::new());
                if !escapes {
                    field.request_focus();
                }
                keys.read(ui, &mut arena, camera(ui.max_rect()));
            });
            output.textures_delta.clear();
            arena.world.pauses.menu.is_some()
        });
        assert_eq!(is_menu_open, [false, false, true]);
    }
}
