//! `carrot edit`

use std::{
    mem,
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::Result;
use carrot_signals_assets::printable;
use carrot_signals_inspector::Inspector;
use eframe::egui::{Context, Panel, Ui, ViewportCommand};

use crate::{folder::Folder, interrupt::Interrupt, window};

/// How often to look for changes that other programs have made.
const DISK_CHECK: Duration = Duration::from_secs(1);
/// How often to draw while a game or the clock runs, and while only looking for a game.
const RUNNING_FRAME: Duration = Duration::from_millis(50);
const IDLE_FRAME: Duration = Duration::from_millis(300);

pub fn run(folder: &Folder) -> Result<ExitCode> {
    let title = format!("{} - carrot", printable(&folder.dir.to_string_lossy()));
    window::show(title, Editor::open(folder, Interrupt::catch()?)?)?;
    Ok(ExitCode::SUCCESS)
}

struct Editor<'a> {
    folder: &'a Folder,
    interrupt: Interrupt,
    inspector: Inspector,
    catalogue_problem: Option<String>,
    last_disk_check: Instant,
    last_frame: Instant,
}

impl<'a> Editor<'a> {
    fn open(folder: &'a Folder, interrupt: Interrupt) -> Result<Self> {
        let mut inspector = Inspector::dry_run(&folder.dir, folder.catalogue()?)?;
        inspector.library().set_playing(false);
        inspector.attach(&folder.dir)?;
        Ok(Self {
            folder,
            interrupt,
            inspector,
            catalogue_problem: None,
            last_disk_check: Instant::now(),
            last_frame: Instant::now(),
        })
    }

    fn check_disk(&mut self) {
        self.last_disk_check = Instant::now();
        self.inspector.check_disk();
        let found = self.folder.catalogue();
        let describe = |error| format!("The last good catalogue stays in use. {error}");
        self.catalogue_problem = found.as_ref().err().map(describe);
        if let Ok(file) = found {
            let catalogue = file.or_else(|| self.inspector.attached_catalogue().cloned());
            self.inspector.set_catalogue(catalogue);
        }
    }

    /// Like the close button, Ctrl+C asks about unsaved edits.
    fn heed_interrupt(&mut self, egui: &Context) {
        if self.interrupt.take() {
            egui.send_viewport_cmd(ViewportCommand::Close);
        }
        self.inspector.guard_exit(egui);
        // Ctrl+C wakes no window, and `ui` does not run for a minimised one.
        egui.request_repaint_after(IDLE_FRAME);
    }

    /// Returns whether anything is running.
    fn advance(&mut self, delta: Duration) -> bool {
        if self.inspector.is_attached() {
            return true;
        }
        self.inspector.library().clock().advance(delta);
        self.inspector.library().is_playing() && !self.inspector.library().is_suspended()
    }
}

impl eframe::App for Editor<'_> {
    fn logic(&mut self, egui: &Context, _: &mut eframe::Frame) {
        self.heed_interrupt(egui);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if self.last_disk_check.elapsed() >= DISK_CHECK {
            self.check_disk();
        }
        let delta = mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        if self.advance(delta) {
            ui.ctx().request_repaint_after(RUNNING_FRAME);
        }
        if let Some(problem) = &self.catalogue_problem {
            let color = ui.visuals().warn_fg_color;
            Panel::bottom("catalogue").show(ui, |ui| ui.colored_label(color, problem));
        }
        self.inspector.ui(ui, &mut ());
    }
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use carrot_signals_assets::Catalogue;
    use clap::{Args, FromArgMatches};

    use super::*;

    fn folder(dir: &Path) -> Folder {
        let command = Folder::augment_args(clap::Command::new("edit"));
        Folder::from_arg_matches(&command.get_matches_from(["edit".as_ref(), dir])).unwrap()
    }

    #[test]
    fn the_clock_runs_while_the_dry_run_plays() {
        let dir = tempfile::tempdir().unwrap();
        let wiring = r#"(
            signals: [(name: "plate"), (name: "shots", payload: "int", initial: 0)],
            listeners: [(name: "trap", signal: "plate", responses: [
                (action: "carrot.emit", with: "shoot", delay: 2.0),
            ])],
            emitters: [(name: "shoot", signal: "shots", add: 1)],
        )"#;
        fs::write(dir.path().join("a.signals.ron"), wiring).unwrap();
        let folder = folder(dir.path());
        let mut editor = Editor::open(&folder, Interrupt::default()).unwrap();
        assert!(!editor.advance(Duration::ZERO));
        editor.inspector.library().set_playing(true);
        editor.inspector.library().any_signal("plate").unwrap().dispatch_text("", &mut ()).unwrap();
        for expected in ["0", "1"] {
            assert!(editor.advance(Duration::from_secs(1)));
            assert_eq!(
                editor.inspector.library().any_signal("shots").unwrap().value_text().unwrap(),
                expected
            );
        }
    }

    #[test]
    fn a_window_that_is_not_drawn_keeps_waking_to_look_for_an_interrupt() {
        let dir = tempfile::tempdir().unwrap();
        let (folder, egui) = (folder(dir.path()), Context::default());
        let mut editor = Editor::open(&folder, Interrupt::default()).unwrap();
        // egui asks for the first few frames itself.
        for _ in 0..5 {
            let mut output = egui.run_ui(Default::default(), |ui| editor.heed_interrupt(ui.ctx()));
            output.textures_delta.clear();
            assert!(output.viewport_output[&egui.viewport_id()].repaint_delay <= IDLE_FRAME);
        }
    }

    #[test]
    fn a_new_catalogue_is_taken_up_and_a_broken_one_is_not() {
        let dir = tempfile::tempdir().unwrap();
        let write = |name, text| fs::write(dir.path().join(name), text).unwrap();
        write("a.signals.ron", r#"(listeners: [(name: "fanfare", signal: "won")])"#);
        let folder = folder(dir.path());
        let mut editor = Editor::open(&folder, Interrupt::default()).unwrap();
        assert!(editor.inspector.library().listener("fanfare").is_err());

        let good = r#"(signals: [(name: "won", payload: "none")])"#;
        for (text, is_broken) in [(good, false), ("(oops", true), (good, false)] {
            write(Catalogue::FILE_NAME, text);
            editor.check_disk();
            assert!(
                editor.inspector.library().listener("fanfare").is_ok()
                    && !editor.inspector.library().is_playing()
            );
            assert_eq!(editor.catalogue_problem.is_some(), is_broken);
        }
    }
}
