//! `carrot edit`

use std::{
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow};
use carrot_signals_assets::{SignalLibrary, printable};
use carrot_signals_inspector::Inspector;
use eframe::egui::{Context, Ui, ViewportBuilder};

use crate::folder::Folder;

/// How often to look for changes that other programs have made.
const DISK_CHECK: Duration = Duration::from_secs(1);

pub fn run(folder: &Folder) -> Result<ExitCode> {
    let library = SignalLibrary::dry_run(folder.catalogue()?);
    library.set_playing(false);
    let inspector = Inspector::for_folder(&library, &folder.dir)?;
    let editor = Editor { inspector, last_disk_check: Instant::now() };

    let viewport = ViewportBuilder::default()
        .with_title(format!("{} - carrot", printable(&folder.dir.to_string_lossy())))
        .with_inner_size([1000.0, 720.0])
        .with_min_inner_size([780.0, 520.0]);
    let options = eframe::NativeOptions {
        viewport,
        // The menu's Quit ends the process unasked. Without it Cmd+Q reaches egui, and so the editor.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..Default::default()
    };
    eframe::run_native("carrot", options, Box::new(|_| Ok(Box::new(editor))))
        .map_err(|error| anyhow!("cannot open a window: {error}"))?;
    Ok(ExitCode::SUCCESS)
}

struct Editor {
    inspector: Inspector,
    last_disk_check: Instant,
}

impl eframe::App for Editor {
    fn logic(&mut self, egui: &Context, _: &mut eframe::Frame) {
        self.inspector.guard_exit(egui);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if self.last_disk_check.elapsed() >= DISK_CHECK {
            self.inspector.check_disk();
            self.last_disk_check = Instant::now();
        }
        ui.ctx().request_repaint_after(DISK_CHECK);
        self.inspector.ui(ui, &mut ());
    }
}
