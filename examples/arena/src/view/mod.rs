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

use anyhow::anyhow;
use corekit_game::{assets::Kind, prelude::*};
use eframe::egui::{self, Key, Panel, Ui};

use crate::{Arena, world::World};
use keys::Keys;
use reload::Reload;
use sprites::Sprites;

const INSPECTOR_WIDTH: f32 = 780.0;
const NARROWEST_GAME: f32 = 440.0;

/// Plays in a window until it is closed, reloads the folder `signals` whenever it changes, and lets
/// the `carrot` tools attach.
///
/// # Errors
/// If there is no display, it lacks OpenGL, or the folder cannot be watched.
pub fn run(arena: Arena, signals: &Path) -> anyhow::Result<()> {
    let reload = Reload::new(&arena.world.signals.library, signals)?;
    let mut inspector = Inspector::new(&arena.world.signals.library);
    inspector.select(Kind::Signal, "score_changed");
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size([1440.0, 860.0])
        .with_min_inner_size([1180.0, 680.0]);
    let options = eframe::NativeOptions {
        viewport,
        // The menu's Quit would end the game without asking about the inspector's edits.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..Default::default()
    };
    let open: eframe::AppCreator = Box::new(|creation| {
        palette::apply(&creation.egui_ctx);
        let sprites = Sprites::new(&creation.egui_ctx);
        Ok(Box::new(Window { arena, reload, inspector, sprites, keys: Keys::default() }))
    });
    eframe::run_native("Arena", options, open)
        .map_err(|error| anyhow!("cannot open a window (--headless needs none): {error}"))
}

struct Window {
    arena: Arena,
    reload: Reload,
    sprites: Sprites,
    keys: Keys,
    inspector: Inspector<World>,
}

impl Window {
    /// The tools are docked, since a window would hide the HUD that they act on. The inspector
    /// takes the whole height on the right, and the field keeps its shape on the left.
    fn show_tools(&mut self, ui: &mut Ui) {
        let (inspector, world) = (&mut self.inspector, &mut self.arena.world);
        if keys::is_pressed(ui, Key::F1) {
            inspector.toggle();
        }
        if inspector.is_open() {
            let dock = Panel::right("inspector").resizable(true).default_size(INSPECTOR_WIDTH);
            let dock = dock.max_size(ui.available_width() - NARROWEST_GAME);
            dock.show(ui, |ui| inspector.ui(ui, world));
            internals::show(ui, world);
        } else {
            world.gameplay.unlock(internals::LOCK_REASON);
        }
    }
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show_tools(ui);
        let screen = ui.available_rect_before_wrap();
        let camera = field::camera(screen);

        self.reload.poll(&mut self.arena.world);
        let controls = self.keys.read(ui, &mut self.arena, camera);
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

    fn logic(&mut self, egui: &egui::Context, _: &mut eframe::Frame) {
        self.inspector.guard_exit(egui);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        palette::VOID.to_normalized_gamma_f32()
    }
}
