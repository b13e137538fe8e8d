//! What the window shows. It feeds the game its input, and draws the world.

mod field;
mod hud;
mod internals;
mod keys;
mod palette;
mod reload;
mod screens;
mod sprites;

use std::{fmt, path::Path, time::Duration};

use corekit_game::{assets::Kind, prelude::*};
use egui::{Context, Key, Panel, Ui};

use crate::{Arena, world::World};
use keys::Keys;
use reload::Reload;
use sprites::Sprites;

const INSPECTOR_WIDTH: f32 = 780.0;
const NARROWEST_GAME: f32 = 440.0;

/// The game on screen, with its tools.
pub struct View {
    arena: Arena,
    reload: Reload,
    sprites: Sprites,
    keys: Keys,
    inspector: Inspector<World>,
}

impl View {
    /// The colour behind everything.
    pub const BACKGROUND: egui::Color32 = palette::VOID;

    /// Also reloads the folder `signals` whenever it changes, and lets the `carrot` tools attach.
    ///
    /// # Errors
    /// If the folder cannot be watched.
    pub fn new(arena: Arena, signals: &Path, egui: &Context) -> anyhow::Result<Self> {
        let reload = Reload::new(&arena.world.signals.library, signals)?;
        let mut inspector = Inspector::new(&arena.world.signals.library);
        inspector.select(Kind::Signal, "score_changed");
        palette::apply(egui);
        Ok(Self { arena, reload, inspector, sprites: Sprites::new(egui), keys: Keys::default() })
    }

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

    /// Plays and draws one frame.
    pub fn show(&mut self, ui: &mut Ui) {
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

    /// Asks before a quit loses the inspector's edits.
    pub fn guard_exit(&mut self, egui: &Context) {
        self.inspector.guard_exit(egui);
    }
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("View")
    }
}
