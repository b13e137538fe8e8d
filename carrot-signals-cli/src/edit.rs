//! `carrot edit`

use std::{
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow};
use carrot_signals_assets::{Catalogue, SignalLibrary, printable};
use carrot_signals_inspector::Inspector;
use eframe::egui::{Context, Panel, Ui, ViewportBuilder};

use crate::folder::Folder;

/// How often to look for changes that other programs have made.
const DISK_CHECK: Duration = Duration::from_secs(1);

pub fn run(folder: &Folder) -> Result<ExitCode> {
    let editor = Editor::open(folder)?;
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

struct Editor<'a> {
    folder: &'a Folder,
    library: SignalLibrary,
    inspector: Inspector,
    catalogue: Option<Catalogue>,
    catalogue_problem: Option<String>,
    last_disk_check: Instant,
}

impl<'a> Editor<'a> {
    fn open(folder: &'a Folder) -> Result<Self> {
        let catalogue = folder.catalogue()?;
        let library = SignalLibrary::dry_run(catalogue.clone());
        library.set_playing(false);
        Ok(Self {
            folder,
            inspector: Inspector::for_folder(&library, &folder.dir)?,
            library,
            catalogue,
            catalogue_problem: None,
            last_disk_check: Instant::now(),
        })
    }

    fn check_disk(&mut self) {
        self.last_disk_check = Instant::now();
        self.inspector.check_disk();
        let found = self.folder.catalogue();
        let describe = |error| format!("The last good catalogue stays in use. {error}");
        self.catalogue_problem = found.as_ref().err().map(describe);
        if let Ok(catalogue) = found
            && catalogue != self.catalogue
        {
            let library = SignalLibrary::dry_run(catalogue.clone());
            library.set_playing(self.library.is_playing());
            self.inspector.move_to(&library);
            (self.library, self.catalogue) = (library, catalogue);
        }
    }
}

impl eframe::App for Editor<'_> {
    fn logic(&mut self, egui: &Context, _: &mut eframe::Frame) {
        self.inspector.guard_exit(egui);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if self.last_disk_check.elapsed() >= DISK_CHECK {
            self.check_disk();
        }
        ui.ctx().request_repaint_after(DISK_CHECK);
        if let Some(problem) = &self.catalogue_problem {
            let color = ui.visuals().warn_fg_color;
            Panel::bottom("catalogue").show(ui, |ui| ui.colored_label(color, problem));
        }
        self.inspector.ui(ui, &mut ());
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use clap::{Args, FromArgMatches};

    use super::*;

    #[test]
    fn a_new_catalogue_is_taken_up_and_a_broken_one_is_not() {
        let dir = tempfile::tempdir().unwrap();
        let write = |name, text| fs::write(dir.path().join(name), text).unwrap();
        write("a.signals.ron", r#"(listeners: [(name: "fanfare", signal: "won")])"#);
        let command = Folder::augment_args(clap::Command::new("edit"));
        let arguments = command.get_matches_from(["edit".as_ref(), dir.path()]);
        let folder = Folder::from_arg_matches(&arguments).unwrap();
        let mut editor = Editor::open(&folder).unwrap();
        assert!(editor.library.listener("fanfare").is_err());

        let good = r#"(signals: [(name: "won", payload: "none")])"#;
        for (text, is_broken) in [(good, false), ("(oops", true), (good, false)] {
            write(Catalogue::FILE_NAME, text);
            editor.check_disk();
            assert!(editor.library.listener("fanfare").is_ok() && !editor.library.is_playing());
            assert_eq!(editor.catalogue_problem.is_some(), is_broken);
        }
    }
}
