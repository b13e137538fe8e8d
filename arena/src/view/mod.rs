//! The window. It feeds the game its input, and draws the world.

mod field;
mod hud;
mod internals;
mod keys;
mod palette;
mod reload;
mod screens;
mod sprites;

use std::{path::Path, time::Duration};

use eframe::egui::{self, Ui};

use crate::Arena;
use reload::Reload;
use sprites::Sprites;

/// Plays in a window until it is closed, and reloads the folder `signals` whenever it changes.
///
/// # Errors
/// If there is no display, it lacks OpenGL, or the folder cannot be watched.
pub fn run(arena: Arena, signals: &Path) -> anyhow::Result<()> {
    let reload = Reload::new(&arena.world.signals.library, signals)?;
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([800.0, 500.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let open: eframe::AppCreator = Box::new(|creation| {
        palette::apply(&creation.egui_ctx);
        Ok(Box::new(Window {
            arena,
            reload,
            is_inspecting: false,
            sprites: Sprites::new(&creation.egui_ctx),
        }))
    });
    eframe::run_native("Arena", options, open).map_err(|error| anyhow::anyhow!("{error}"))
}

struct Window {
    arena: Arena,
    reload: Reload,
    sprites: Sprites,
    is_inspecting: bool,
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.is_inspecting ^= keys::is_pressed(ui, egui::Key::F1);
        if self.is_inspecting {
            internals::show(ui, &self.arena.world);
        }
        let screen = ui.available_rect_before_wrap();
        let camera = field::camera(screen);

        self.reload.poll(&mut self.arena.world);
        let controls = keys::read(ui, &mut self.arena, camera);
        let delta = Duration::from_secs_f32(ui.input(|input| input.unstable_dt));
        self.arena.advance(delta, controls);

        let (world, painter) = (&self.arena.world, ui.painter_at(screen));
        field::draw(&painter, camera, &self.sprites, world);
        screens::draw_cutscene(&painter, world);
        hud::draw(&painter, world);
        self.reload.draw_problems(&painter);
        if let Some(command) = screens::show_menu(&painter, world) {
            self.arena.command(command);
        }
        ui.request_repaint();
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        palette::VOID.to_normalized_gamma_f32()
    }
}
