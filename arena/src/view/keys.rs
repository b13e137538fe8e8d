//! The keyboard and the mouse.

use eframe::{
    egui::{Event, Key, Ui},
    emath::{RectTransform, vec2},
};

use crate::{Arena, Command, Controls};

/// Sends `arena` the commands that were pressed, and returns what is held down.
pub fn read(ui: &Ui, arena: &mut Arena, camera: RectTransform) -> Controls {
    let pointer = ui.pointer_latest_pos().filter(|_| !ui.is_pointer_over_egui());
    let aim = pointer.map_or(arena.world.controls.aim, |it| camera.inverse() * it);
    if ui.egui_wants_keyboard_input() {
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

/// Unlike egui's own test, this ignores the repeats of a key that is held down.
pub fn is_pressed(ui: &Ui, wanted: Key) -> bool {
    let is_press = |event: &Event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if *key == wanted);
    ui.input(|input| input.events.iter().any(is_press))
}
