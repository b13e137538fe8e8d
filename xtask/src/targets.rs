//! Runs the crates where the tests do not: without `std` or unwinding, and as wasm.

use std::env::consts::EXE_SUFFIX;

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::browser;
use crate::workspace::Workspace;

pub const SMOKE: &str = "tests/smoke/Cargo.toml";

/// Links the core crates into a program with its own panic handler, which fails if any needs `std`.
pub fn no_std(workspace: &Workspace) -> Result<()> {
    if !cfg!(target_os = "linux") {
        println!("Skipped: this program's start-up code is written for Linux.");
        return Ok(());
    }
    for features in ["bare", "bare,diagnostics"] {
        build_smoke(workspace, "bare", features, &[])?;
        let program = workspace.target_dir.join("abort/bare");
        cmd!(workspace.sh, "{program}").run()?;
    }
    Ok(())
}

pub fn panic_abort(workspace: &Workspace) -> Result<()> {
    let sh = &workspace.sh;
    build_smoke(workspace, "hosted", "std", &[])?;
    let program = workspace.target_dir.join(format!("abort/hosted{EXE_SUFFIX}"));
    cmd!(sh, "{program}").run()?;

    // Where a core dump would do no harm.
    let _in_target = sh.push_dir(&workspace.target_dir);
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
    let module = workspace.target_dir.join(target).join("abort/hosted.wasm");
    for features in ["std", "std,diagnostics"] {
        build_smoke(workspace, "hosted", features, &["--target", target])?;
        cmd!(workspace.sh, "node tests/smoke/run-wasm.mjs {module}").run()?;
    }
    browser::play(workspace, target)
}

/// Gives the smoke programs the same versions of outside libraries as the tests use.
pub fn lock_smoke(workspace: &Workspace) -> Result<()> {
    Ok(workspace.sh.copy_file("Cargo.lock", "tests/smoke/Cargo.lock")?)
}

fn build_smoke(workspace: &Workspace, bin: &str, features: &str, options: &[&str]) -> Result<()> {
    lock_smoke(workspace)?;
    let _shared = workspace.share_builds();
    cmd!(workspace.sh, "cargo build --quiet --manifest-path {SMOKE}")
        .args(["--profile", "abort", "--bin", bin, "--features", features])
        .args(options)
        .run()?;
    Ok(())
}
