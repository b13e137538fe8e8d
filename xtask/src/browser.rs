//! Plays the macroquad example in a browser.

use std::env;

use anyhow::{Context, Result};
use cargo_metadata::MetadataCommand;
use xshell::cmd;

use crate::workspace::Workspace;

/// Bevy's example is left out for its build time.
pub fn play(workspace: &Workspace, target: &str) -> Result<()> {
    let (sh, _shared) = (&workspace.sh, workspace.share_builds());
    let example = workspace.root.join("examples/engines/macroquad");
    let manifest = example.join("Cargo.toml");
    let browser = env::var("CHROMIUM").unwrap_or("chromium".into());
    if cmd!(sh, "{browser} --version").quiet().ignore_stderr().run().is_err() {
        cmd!(sh, "cargo check --quiet --manifest-path {manifest} --target {target}").run()?;
        println!(
            "Skipped playing in a browser: `{browser}` does not run. CHROMIUM can name another."
        );
        return Ok(());
    }
    cmd!(sh, "cargo build --quiet --manifest-path {manifest} --target {target}").run()?;

    let packages = MetadataCommand::new().manifest_path(manifest).exec()?.packages;
    let engine = packages.iter().find(|it| it.name == "macroquad").context("no macroquad")?;
    let loader = engine.manifest_path.with_file_name("js/mq_js_bundle.js");
    let module = workspace.target_dir.join(target).join("debug/macroquad-example.wasm");
    let site = workspace.target_dir.join("browser");
    sh.remove_path(&site)?;
    sh.copy_file(example.join("assets/ball.signals.ron"), sh.create_dir(site.join("assets"))?)?;
    for file in [example.join("index.html"), loader.into(), module] {
        sh.copy_file(file, &site)?;
    }
    let profile = sh.create_temp_dir()?;
    let script = cmd!(sh, "node xtask/src/play-in-browser.mjs {browser} {site}");
    Ok(script.arg(profile.path()).run()?)
}
