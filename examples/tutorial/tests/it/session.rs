//! The last step, played against the real program, which links only in a debug build.
#![cfg(debug_assertions)]

use std::{
    fs,
    io::{BufRead, BufReader, Write, pipe},
    process::{Command, Stdio},
};

#[test]
fn a_save_rewires_the_running_game_and_keeps_the_count() {
    let project = tempfile::tempdir().unwrap();
    let door = "signals/door.signals.ron";
    fs::create_dir(project.path().join("signals")).unwrap();
    for file in [door, "signals/hero.signals.ron"] {
        fs::copy(file, project.path().join(file)).unwrap();
    }
    let (screen, output) = pipe().unwrap();
    let mut game = Command::new(env!("CARGO_BIN_EXE_vault"))
        .current_dir(&project)
        .stdin(Stdio::piped())
        .stdout(output.try_clone().unwrap())
        .stderr(output)
        .spawn()
        .unwrap();
    let (mut keyboard, mut screen) = (game.stdin.take().unwrap(), BufReader::new(screen).lines());
    // Should a line never come, the goblins end the game, and so the wait.
    let mut expect = |line: &str| assert!(screen.any(|it| it.unwrap() == line), "no {line:?}");

    writeln!(keyboard, "pull").unwrap();
    expect("Clunk.");
    let edited = fs::read_to_string(door).unwrap().replace("Clunk.", "Creak.");
    fs::write(project.path().join(door), edited).unwrap();
    expect("The wiring is reloaded.");
    writeln!(keyboard, "pull\npull").unwrap();
    expect("Creak.");
    expect("Daylight!");
    assert!(game.wait().unwrap().success());
    assert!(project.path().join("signals/signals.catalogue.ron").exists());
}
