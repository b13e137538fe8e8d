//! What a game makes of a save that is not over. It needs no `edit` feature for that.

use std::{fs, thread, time::Duration};

use carrot_signals_assets::Code;
use tempfile::TempDir;

use crate::support::{Game, MAIN, WIRING, assert_says, codes, folder};

const COPY: &str = ".main.signals.ron.saving";

fn half_saved() -> (TempDir, fs::File) {
    let journal = "[(path:\"main.signals.ron\",replaces:Some(1))]\n// ready\n";
    let folder =
        folder(&[(MAIN, WIRING), (".carrot-save", journal), (COPY, &WIRING.replace("25", "7"))]);
    let journal = fs::File::open(folder.path().join(".carrot-save")).unwrap();
    journal.lock().unwrap();
    (folder, journal)
}

#[test]
fn a_running_save_is_waited_for() {
    let ((folder, journal), game) = (half_saved(), Game::empty());
    thread::scope(|scope| {
        scope.spawn(|| {
            thread::sleep(Duration::from_millis(100));
            fs::rename(folder.path().join(COPY), folder.path().join(MAIN)).unwrap();
            drop(journal);
        });
        game.library.load_dir(folder.path()).unwrap();
    });
    assert_eq!(game.emit("spikes"), "7");
}

#[test]
fn a_save_is_called_interrupted_only_once_its_program_is_gone() {
    let ((folder, journal), game) = (half_saved(), Game::empty());
    assert_says(game.library.load_dir(folder.path()).unwrap_err(), "is still saving");
    drop(journal);
    assert_eq!(codes(&game.library.load_dir(folder.path()).unwrap_err())[0], Code::InterruptedSave);
}
