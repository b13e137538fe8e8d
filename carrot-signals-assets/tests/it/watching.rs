use std::{
    fs,
    path::{Path, PathBuf},
    thread::sleep,
    time::{Duration, Instant},
};

use carrot_signals_assets::{Code, Report, Watcher};
use tempfile::TempDir;

use crate::support::{Game, Log, MAIN, WIRING, codes, folder, write};

struct Rig {
    game: Game,
    watcher: Watcher<Log>,
    assets: PathBuf,
    parent: TempDir,
}

fn with_value(value: i32) -> String {
    WIRING.replace("25", &value.to_string())
}

impl Rig {
    fn watching(prepare: impl FnOnce(&Path)) -> Self {
        let (game, parent) = (Game::empty(), folder(&[]));
        let assets = parent.path().join("assets");
        prepare(&assets);
        Self { watcher: game.library.watch(&assets).unwrap(), game, assets, parent }
    }

    fn new() -> Self {
        let mut rig = Self::watching(|assets| write(assets, MAIN, WIRING));
        rig.watcher.poll().unwrap().unwrap();
        rig
    }

    fn poll_for(&mut self, patience: Duration) -> Option<Result<Report, Report>> {
        let start = Instant::now();
        while start.elapsed() < patience {
            if let Some(outcome) = self.watcher.poll() {
                return Some(outcome);
            }
            sleep(Duration::from_millis(5));
        }
        None
    }

    #[track_caller]
    fn next(&mut self) -> Result<Report, Report> {
        self.poll_for(Duration::from_secs(20)).expect("nothing was reloaded")
    }

    /// The very next reload must be the one that brings `value`.
    #[track_caller]
    fn expect(&mut self, value: i32) {
        self.next().unwrap();
        assert_eq!(self.game.emit("spikes"), value.to_string());
    }
}

#[test]
fn every_way_of_saving_reloads_once_with_the_finished_file() {
    let mut rig = Rig::new();
    let (assets, file) = (rig.assets.clone(), rig.assets.join(MAIN));
    write(&assets, MAIN, with_value(1));
    assert_eq!(rig.game.emit("spikes"), "25", "nothing changes between polls");
    rig.expect(1);

    write(&assets, "main.tmp", with_value(2));
    fs::rename(assets.join("main.tmp"), &file).unwrap();
    rig.expect(2);

    fs::remove_file(&file).unwrap();
    assert!(rig.watcher.poll().is_none());
    write(&assets, MAIN, with_value(3));
    rig.expect(3);

    write(&assets, MAIN, "");
    assert!(rig.watcher.poll().is_none());
    write(&assets, MAIN, with_value(4));
    rig.expect(4);
}

#[test]
fn a_file_that_stays_empty_is_taken_at_its_word() {
    let mut rig = Rig::new();
    write(&rig.assets, MAIN, "");
    rig.next().unwrap();
    assert!(rig.game.library.signals().is_empty());
}

#[test]
fn a_bad_edit_is_reported_and_mending_it_recovers() {
    let mut rig = Rig::new();
    write(&rig.assets, MAIN, "(signals: [");
    assert_eq!(
        (codes(&rig.next().unwrap_err()), rig.game.emit("spikes")),
        (vec![Code::Syntax], "25".into())
    );
    write(&rig.assets, MAIN, WIRING);
    rig.expect(25);
}

#[test]
fn a_folder_that_is_missing_or_broken_at_start_up_recovers() {
    let mut rig = Rig::watching(|_| {});
    assert_eq!(codes(&rig.next().unwrap_err()), [Code::Unreadable]);
    write(rig.parent.path(), "new/deep/a.signals.ron", "(signals: [");
    fs::rename(rig.parent.path().join("new"), &rig.assets).unwrap();
    assert_eq!(codes(&rig.next().unwrap_err()), [Code::Syntax]);
    write(&rig.assets, "deep/a.signals.ron", WIRING);
    rig.expect(25);
}

#[test]
fn a_replaced_folder_is_followed() {
    let mut rig = Rig::new();
    let parent = rig.parent.path().to_owned();
    write(&parent.join("new"), MAIN, with_value(1));
    fs::rename(&rig.assets, parent.join("old")).unwrap();
    fs::rename(parent.join("new"), &rig.assets).unwrap();
    rig.expect(1);
    write(&rig.assets, MAIN, with_value(2));
    rig.expect(2);

    fs::remove_dir_all(&rig.assets).unwrap();
    // On Windows, a deleted folder may still be listed while it is watched.
    let problems = codes(&rig.next().unwrap_err());
    assert!(problems == [Code::Unreadable] || cfg!(windows) && problems == [Code::NoFiles]);
    assert_eq!(rig.game.emit("spikes"), "2");
    write(&rig.assets, MAIN, with_value(3));
    rig.expect(3);
}

#[test]
fn other_files_and_unchanged_text_reload_nothing() {
    let mut rig = Rig::new();
    write(&rig.assets, "items.ron", "(");
    write(&rig.assets, MAIN, WIRING);
    assert!(rig.poll_for(Duration::from_millis(400)).is_none());
    write(&rig.assets, "level/b.signals.ron", r#"(signals: [(name: "won")])"#);
    rig.next().unwrap();
    assert!(rig.game.library.any_signal("won").is_some());
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_watched_where_it_lies() {
    let shared = folder(&[("shared.txt", WIRING)]);
    let mut rig = Rig::watching(|assets| {
        fs::create_dir(assets).unwrap();
        std::os::unix::fs::symlink(shared.path().join("shared.txt"), assets.join(MAIN)).unwrap();
    });
    rig.expect(25);
    for value in [1, 2] {
        write(shared.path(), "shared.txt", with_value(value));
        rig.expect(value);
    }
}

#[cfg(unix)]
#[test]
fn a_folder_that_is_linked_in_later_is_watched() {
    let (mut rig, shared) = (Rig::new(), folder(&[]));
    std::os::unix::fs::symlink(shared.path(), rig.assets.join("shared")).unwrap();
    assert!(rig.poll_for(Duration::from_millis(600)).is_none());
    write(shared.path(), "b.signals.ron", r#"(signals: [(name: "won")])"#);
    rig.next().unwrap();
    assert!(rig.game.library.any_signal("won").is_some());
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_followed_when_its_target_is_made_again() {
    let mut rig = Rig::watching(|assets| {
        write(assets, "empty.signals.ron", "");
        write(assets, "../shared/a.signals.ron", WIRING);
        std::os::unix::fs::symlink("../shared", assets.join("link")).unwrap();
    });
    rig.expect(25);
    let shared = rig.parent.path().join("shared");
    for (value, stays_away) in [(1, false), (3, true)] {
        fs::remove_dir_all(&shared).unwrap();
        if stays_away {
            rig.next().unwrap();
        }
        for value in [value, value + 1] {
            write(&shared, "a.signals.ron", with_value(value));
            rig.expect(value);
        }
    }
}

#[test]
fn a_folder_that_is_moved_out_takes_its_files_along() {
    let mut rig = Rig::new();
    write(&rig.assets, "level/b.signals.ron", r#"(signals: [(name: "won")])"#);
    rig.next().unwrap();
    fs::rename(rig.assets.join("level"), rig.parent.path().join("level")).unwrap();
    rig.next().unwrap();
    assert!(rig.game.library.any_signal("won").is_none());
}

/// Reading a folder allocates much, so this shows that the game's thread reads none.
#[test]
fn polling_does_no_work_for_files_that_are_not_ours() {
    let mut rig = Rig::new();
    write(&rig.assets, MAIN, with_value(1));
    rig.expect(1);
    write(&rig.assets, "wall.tmp", "");
    fs::rename(rig.assets.join("wall.tmp"), rig.assets.join("wall.png")).unwrap();
    let cost =
        allocation_counter::measure(|| assert!(rig.poll_for(Duration::from_millis(600)).is_none()));
    assert!(cost.count_total < 10, "{cost:?}");
}
