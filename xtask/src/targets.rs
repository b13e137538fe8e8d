//! Runs the crates where the tests do not: without `std` or unwinding, as wasm, in other engines.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use xshell::cmd;

use crate::workspace::Workspace;

/// Links the core crates into a program with its own panic handler, which fails if any needs `std`.
pub fn no_std(workspace: &Workspace) -> Result<()> {
    if !cfg!(target_os = "linux") {
        println!("Skipped: this program's start-up code is written for Linux.");
        return Ok(());
    }
    for features in ["bare", "bare,diagnostics"] {
        let folder = build_smoke(workspace, "bare", features, &["--release"])?;
        let program = folder.join("release/bare");
        cmd!(workspace.sh, "{program}").run()?;
    }
    Ok(())
}

pub fn panic_abort(workspace: &Workspace) -> Result<()> {
    let sh = &workspace.sh;
    let folder = build_smoke(workspace, "hosted", "std", &[])?;
    let program = folder.join(format!("debug/hosted{EXE_SUFFIX}"));
    cmd!(sh, "{program}").run()?;

    // Where a core dump would do no harm.
    let _in_target = sh.push_dir(&folder);
    let output = cmd!(sh, "{program} panic").ignore_status().output()?;
    let (stdout, stderr) = (str::from_utf8(&output.stdout)?, str::from_utf8(&output.stderr)?);
    ensure!(
        !output.status.success() && stdout.trim() == "first" && stderr.contains("second fails"),
        "a panicking handler should end the program at once, but it gave {output:?}"
    );
    Ok(())
}

pub fn wasm(workspace: &Workspace) -> Result<()> {
    let target = "wasm32-unknown-unknown";
    let folder = build_smoke(workspace, "hosted", "std", &["--target", target])?;
    let module = folder.join(target).join("debug/hosted.wasm");
    Ok(cmd!(workspace.sh, "node engines/smoke/run-wasm.mjs {module}").run()?)
}

/// Returns the target folder.
fn build_smoke(
    workspace: &Workspace,
    bin: &str,
    features: &str,
    options: &[&str],
) -> Result<PathBuf> {
    let (sh, folder) = (&workspace.sh, workspace.target_dir.join("engines"));
    let _in_crate = sh.push_dir("engines/smoke");
    // The same versions of outside libraries as the tests use.
    sh.copy_file(workspace.root.join("Cargo.lock"), "Cargo.lock")?;
    cmd!(sh, "cargo build --quiet --bin {bin} --features {features} {options...}")
        .env("CARGO_TARGET_DIR", &folder)
        .run()?;
    Ok(folder)
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Engine {
    /// Headless
    Bevy,
    /// In a window; on Linux, under xvfb-run
    Macroquad,
}

/// Each example plays a few frames by itself and fails unless its signal assets took effect.
pub fn engines(workspace: &Workspace, named: &[Engine]) -> Result<()> {
    let sh = &workspace.sh;
    let _target = sh.push_env("CARGO_TARGET_DIR", workspace.target_dir.join("engines"));
    for engine in if named.is_empty() { Engine::value_variants() } else { named } {
        let (folder, command) = match engine {
            Engine::Bevy => ("engines/bevy", cmd!(sh, "cargo run")),
            Engine::Macroquad if cfg!(target_os = "linux") => {
                ("engines/macroquad", cmd!(sh, "xvfb-run --auto-servernum cargo run -- --demo"))
            }
            Engine::Macroquad => ("engines/macroquad", cmd!(sh, "cargo run -- --demo")),
        };
        let _in_example = sh.push_dir(folder);
        command.run()?;
    }
    Ok(())
}
