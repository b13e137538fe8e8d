//! The native window, which takes longer to build than all the rest.

use std::path::Path;

use anyhow::anyhow;
use arena::{Arena, view::View};

/// Plays until the window is closed.
pub fn run(arena: Arena, signals: &Path) -> anyhow::Result<()> {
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
    let open: eframe::AppCreator =
        Box::new(|creation| Ok(Box::new(Window(View::new(arena, signals, &creation.egui_ctx)?))));
    eframe::run_native("Arena", options, open)
        .map_err(|error| anyhow!("cannot open a window (--headless needs none): {error}"))
}

struct Window(View);

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.0.show(ui);
    }

    fn logic(&mut self, egui: &egui::Context, _: &mut eframe::Frame) {
        self.0.guard_exit(egui);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        View::BACKGROUND.to_normalized_gamma_f32()
    }
}
