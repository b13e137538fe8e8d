//! Each test here runs itself again in a child process, which saves as an editor does.

use std::{
    env, fs,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use carrot_signals_assets::{Code, Documents, Error, Field, Kind, finish_save};
use tempfile::TempDir;

use crate::support::{assert_says, entry_count, folder, read, write};

const FOLDER_VARIABLE: &str = "CARROT_TEST_FOLDER";
const FILES: usize = 12;

fn name(n: usize) -> String {
    format!("{n:02}.signals.ron")
}

/// Later files are longer, so that a size limit lets the first few through.
fn text(n: usize, round: usize) -> String {
    format!("// {}\n(signals: [(name: \"s{n}\", description: \"{round}\")])", "x".repeat(n * 1000))
}

fn first_round() -> TempDir {
    let folder = folder(&[]);
    (0..FILES).for_each(|n| write(folder.path(), &name(n), text(n, 0)));
    folder
}

/// The round of each file, all of which must be whole.
fn rounds(folder: &Path) -> Vec<usize> {
    let round = |n| {
        let found = read(folder, &name(n));
        let round = found.rsplit('"').nth(1).unwrap().parse().unwrap();
        assert_eq!(found, text(n, round));
        round
    };
    (0..FILES).map(round).collect()
}

fn save_round(documents: &mut Documents, round: usize) -> Result<(), Error> {
    for n in 0..FILES {
        documents.set(Kind::Signal, &format!("s{n}"), Field::Description(&round.to_string()))?;
    }
    documents.save().map(drop)
}

fn as_child(mut command: Command, folder: &Path) -> Command {
    let test = thread::current().name().unwrap().to_owned();
    command.args(["--exact", &test]).env(FOLDER_VARIABLE, folder).stdout(Stdio::null());
    command
}

#[test]
fn a_save_killed_at_any_point_leaves_whole_files_and_says_what_is_left() {
    if let Some(folder) = env::var_os(FOLDER_VARIABLE) {
        let mut documents = Documents::open(folder).unwrap();
        return (1..1000).for_each(|round| save_round(&mut documents, round).unwrap());
    }
    let (mut random, mut half_done) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..500 {
        let folder = first_round();
        let root = folder.path();
        let mut child = as_child(Command::new(env::current_exe().unwrap()), root).spawn().unwrap();
        // Aims at one step of the save, and misses by a random amount.
        let n = random.usize(..FILES);
        let (copy, waits_for_rename) = (root.join(format!(".{}.saving", name(n))), random.bool());
        let has_come = || {
            if waits_for_rename {
                fs::read_to_string(root.join(name(n))).is_ok_and(|it| it != text(n, 0))
            } else {
                copy.exists()
            }
        };
        while !has_come() {
            assert_eq!(child.try_wait().unwrap(), None);
        }
        thread::sleep(Duration::from_micros(random.u64(..300)));
        child.kill().unwrap();
        child.wait().unwrap();

        let found = rounds(root);
        let report = Documents::open(root).unwrap().check(None);
        if found[0] != found[FILES - 1] {
            half_done += 1;
            let problem = report.errors().find(|it| it.code == Code::InterruptedSave).unwrap();
            let behind: Vec<_> = (0..FILES).filter(|n| found[*n] < found[0]).map(name).collect();
            assert_says(&problem.message, &format!("replaced {}", behind.join(", ")));
        }
        finish_save(root).unwrap();
        let finished = rounds(root);
        assert!(finished.iter().all(|round| *round == finished[0] && *round >= found[0]));
        assert_eq!(entry_count(root), FILES);
        if half_done == 5 {
            return;
        }
    }
    assert!(half_done > 0, "no kill came between two renames");
}

/// A limit on file size fails a write halfway, as a full disk does, and needs no privileges.
#[cfg(unix)]
#[test]
fn a_save_that_runs_out_of_room_changes_nothing_and_keeps_the_edits() {
    if let Some(folder) = env::var_os(FOLDER_VARIABLE) {
        let mut documents = Documents::open(folder).unwrap();
        assert!(matches!(save_round(&mut documents, 1), Err(Error::Io(..))));
        assert_eq!(documents.modified_files().len(), FILES);
        std::process::exit(42);
    }
    for blocks in [0, 1, 8] {
        let folder = first_round();
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\"")])
            .arg(env::current_exe().unwrap());
        assert_eq!(as_child(shell, folder.path()).status().unwrap().code(), Some(42));
        assert_eq!((rounds(folder.path()), entry_count(folder.path())), (vec![0; FILES], FILES));
    }
}
