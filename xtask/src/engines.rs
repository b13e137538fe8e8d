//! Runs the examples for other engines, and attaches to each as a designer would.

use std::env::consts::EXE_SUFFIX;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::workspace::Workspace;

const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, ValueEnum)]
pub enum Engine {
    /// Headless
    Bevy,
    /// In a window; on Linux, under xvfb-run
    Macroquad,
}

/// What to do to an example, and what its log must then say.
struct Script {
    name: &'static str,
    needs_display: bool,
    /// A dispatch that the game makes by itself.
    own_dispatch: &'static str,
    /// The folder that it links, and the file there to edit.
    folder: &'static str,
    file: &'static str,
    edit: (&'static str, &'static str),
    after_edit: &'static str,
    quit_signal: &'static str,
}

impl Engine {
    fn script(self) -> Script {
        match self {
            Self::Bevy => Script {
                name: "bevy",
                needs_display: false,
                own_dispatch: "died(Skeleton) from ",
                folder: "assets/signals",
                file: "story.signals.ron",
                edit: ("bones rattle", "bones clatter"),
                after_edit: "log.say(\"bones clatter\") called by count",
                quit_signal: "party_left",
            },
            Self::Macroquad => Script {
                name: "macroquad",
                needs_display: true,
                own_dispatch: ")) from src",
                folder: "assets",
                file: "ball.signals.ron",
                edit: ("with: 10", "with: 77"),
                after_edit: "score.add(77) called by wall",
                quit_signal: "gave_up",
            },
        }
    }
}

pub fn run(workspace: &Workspace, named: &[Engine]) -> Result<()> {
    let (sh, _shared) = (&workspace.sh, workspace.share_builds());
    let program = |name: &str| workspace.target_dir.join(format!("debug/{name}{EXE_SUFFIX}"));
    cmd!(sh, "cargo build --locked -p carrot-signals-cli --no-default-features").run()?;
    for engine in if named.is_empty() { Engine::value_variants() } else { named } {
        let script = engine.script();
        let example = workspace.root.join("examples/engines").join(script.name);
        cmd!(sh, "cargo build --manifest-path {example}/Cargo.toml").run()?;

        // Elsewhere, which spares the example's file and shows that no build path is baked in.
        let scratch = sh.create_temp_dir()?;
        let _in_scratch =
            (sh.push_dir(scratch.path()), sh.push_env("BEVY_ASSET_ROOT", scratch.path()));
        for file in sh.read_dir(example.join(script.folder))? {
            sh.copy_file(file, sh.create_dir(script.folder)?)?;
        }
        let game = program(&format!("{}-example", script.name));
        attach(sh, &script, &game, &program("carrot")).context(script.name)?;
    }
    Ok(())
}

fn attach(sh: &Shell, script: &Script, game: &Path, carrot: &Path) -> Result<()> {
    let game = match script.needs_display && cfg!(target_os = "linux") {
        // Killing xvfb-run would leave the game running.
        true => cmd!(sh, "xvfb-run --auto-servernum timeout 120 {game}"),
        false => cmd!(sh, "{game}"),
    };
    let mut game = Running(Command::from(game).spawn()?);
    let mut trace = Command::from(cmd!(sh, "{carrot} trace").arg(script.folder));
    let mut trace = Running(trace.stdout(Stdio::piped()).spawn()?);
    let (sender, log) = channel();
    let lines = BufReader::new(trace.0.stdout.take().context("no pipe")?).lines();
    thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));

    wait_for_line(&log, script.own_dispatch)?;
    let (file, (old, new)) = (Path::new(script.folder).join(script.file), script.edit);
    sh.write_file(&file, sh.read_file(&file)?.replace(old, new))?;
    wait_for_line(&log, script.after_edit)?;

    cmd!(sh, "{carrot} send").args([script.folder, script.quit_signal]).run()?;
    let deadline = Instant::now() + PATIENCE;
    while game.0.try_wait()?.is_none() {
        ensure!(Instant::now() < deadline, "the game did not quit on `{}`", script.quit_signal);
        thread::sleep(Duration::from_millis(50));
    }
    ensure!(game.0.wait()?.success(), "the game failed");
    Ok(())
}

fn wait_for_line(log: &Receiver<String>, text: &str) -> Result<()> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        let line = log.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        let line = line.with_context(|| format!("the log never said `{text}`"))?;
        println!("{line}");
        if line.contains(text) {
            return Ok(());
        }
    }
}

/// Ends its process when a check fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
