use std::{fs, process::Stdio};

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
fn after_a_kill_at_any_point_each_file_is_whole_and_the_next_run_completes_it() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..20 {
        let project = project();
        let mut child = project.command(CARROT, RENAME).stdout(Stdio::null()).spawn().unwrap();
        // Aims at the replacing of one file, and misses by a random amount.
        let file = project.0.path().join(name(random.usize(..FILES / 2)));
        let is_replaced = || fs::read_to_string(&file).is_ok_and(|it| it.contains("new"));
        while !is_replaced() && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        child.wait().unwrap();

        let is_done = not_renamed(&project).is_empty();
        project.carrot(RENAME).expect(is_done.into(), &[]);
        assert_eq!(not_renamed(&project).len(), 0);
    }
}

#[test]
fn a_rename_that_stopped_after_the_declaration_is_completed() {
    let project = project();
    project.write(&name(0), &text(0, "new"));
    project.carrot(RENAME).expect(0, &["23 references"]);
    assert_eq!((not_renamed(&project).len(), stray_files(&project)), (0, 0));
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
