use std::{fs, process::Stdio, thread, time::Duration};

use crate::support::{CARROT, Project};

const FILES: usize = 24;
const RENAME: &[&str] = &["rename", ".", "old", "new"];

fn name(n: usize) -> String {
    format!("{n:02}.signals.ron")
}

fn text(n: usize, signal: &str) -> String {
    let signals = if n == 0 { format!("(name: {signal:?})") } else { String::new() };
    let padding = "x".repeat(n * 500);
    format!(
        "// {padding}\n(signals: [{signals}], emitters: [(name: \"e{n}\", signal: {signal:?})])"
    )
}

fn project() -> Project {
    let project = Project::new("");
    (0..FILES).for_each(|n| project.write(&name(n), &text(n, "old")));
    project
}

/// The files that have their old text. The others must have the new, whole.
fn not_renamed(project: &Project) -> Vec<String> {
    let is_old = |n: &usize| {
        let found = project.read(&name(*n));
        assert!(found == text(*n, "old") || found == text(*n, "new"), "torn: {found}");
        found == text(*n, "old")
    };
    (0..FILES).filter(is_old).map(name).collect()
}

fn stray_files(project: &Project) -> usize {
    fs::read_dir(&project.0).unwrap().count() - FILES - 1
}

#[test]
fn after_a_kill_at_any_point_the_next_run_says_what_is_left() {
    let (mut random, mut half_done, mut untouched) = (fastrand::Rng::with_seed(3), 0, 0);
    for _ in 0..300 {
        let project = project();
        let mut child = project.command(CARROT, RENAME).stdout(Stdio::null()).spawn().unwrap();
        // Aims at the writing or the replacing of one file, and misses by a random amount.
        let (n, aims_at_writing) = (random.usize(..FILES), random.bool());
        let copy = project.0.path().join(format!(".{}.saving", name(n)));
        let is_replaced = || {
            fs::read_to_string(project.0.path().join(name(n))).is_ok_and(|it| it.contains("new"))
        };
        while !(aims_at_writing && copy.exists() || is_replaced())
            && child.try_wait().unwrap().is_none()
        {}
        thread::sleep(Duration::from_micros(random.u64(..200)));
        child.kill().unwrap();
        child.wait().unwrap();

        let left = not_renamed(&project);
        let check = project.carrot(&["check", "."]);
        if check.code == 0 && !left.is_empty() {
            untouched += 1;
            assert_eq!(left.len(), FILES);
            project.carrot(RENAME).expect(0, &[]);
        } else {
            if !left.is_empty() {
                half_done += 1;
                let advice =
                    [&*format!("before it replaced {}", left.join(", ")), "`carrot finish .`"];
                check.expect(1, &advice);
                project.carrot(RENAME).expect(1, &advice);
            }
            project.carrot(&["finish", "."]).expect(0, &[]);
        }
        assert_eq!((not_renamed(&project).len(), stray_files(&project)), (0, 0));
        if half_done.min(untouched) >= 4 {
            return;
        }
    }
    assert!(half_done > 0 && untouched > 0, "the kills missed a stage");
}

/// A limit on file size fails a write halfway, as a full disk does, and needs no privileges.
#[cfg(unix)]
#[test]
fn a_rename_that_runs_out_of_room_changes_nothing() {
    let project = project();
    for blocks in [0, 1, 8] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" rename . old new");
        crate::support::Run::of(project.command("sh", &["-c", &script, CARROT]))
            .expect(1, &["nothing was renamed"]);
        assert_eq!((not_renamed(&project).len(), stray_files(&project)), (FILES, 0));
    }
    project.carrot(RENAME).expect(0, &[]);
}
