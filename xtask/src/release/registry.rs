//! Asking the registry and uploading to it, both through cargo.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fmt, fs, thread};

use anyhow::{Context, Result, bail, ensure};

use crate::workspace::{Workspace, select};

/// Everything that a release does to the outside world, so that tests can stand in for it.
pub trait Cargo {
    /// Runs cargo, and gives its stderr if it fails.
    fn run(&mut self, args: &[&str], should_echo: bool) -> Result<Result<(), String>>;

    fn wait(&mut self, time: Duration);
}

pub struct RealCargo<'a>(pub &'a Workspace);

impl Cargo for RealCargo<'_> {
    fn run(&mut self, args: &[&str], should_echo: bool) -> Result<Result<(), String>> {
        // Cargo keeps each unpublished version that it verified against, keyed by the build folder.
        // In the same folder, a second run would verify against the first run's code.
        let fresh = tempfile::tempdir_in(self.0.sh.create_dir(&self.0.target_dir)?)?;
        let mut cargo = Command::from(self.0.sh.cmd("cargo").args(args))
            .env("CARGO_BUILD_BUILD_DIR", fresh.path())
            .env("CARGO_TARGET_DIR", fresh.path())
            .env("CARGO_TERM_COLOR", "never")
            // Offline, cargo would answer from its cache.
            .env("CARGO_NET_OFFLINE", "false")
            .stdout(if should_echo { Stdio::inherit() } else { Stdio::null() })
            .stderr(Stdio::piped())
            .spawn()?;
        let mut stderr = String::new();
        for line in BufReader::new(cargo.stderr.take().context("no stderr")?).lines() {
            let line = line? + "\n";
            if should_echo {
                eprint!("{line}");
            }
            stderr += &line;
        }
        Ok(if cargo.wait()?.success() { Ok(()) } else { Err(stderr) })
    }

    fn wait(&mut self, time: Duration) {
        thread::sleep(time);
    }
}

/// What the registry knows of one version of a crate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    New,
    Published,
    Yanked,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::New => "new",
            Self::Published => "already published",
            Self::Yanked => "published and yanked; it needs a new version to be released again",
        })
    }
}

pub fn state(cargo: &mut impl Cargo, name: &str, version: &str) -> Result<State> {
    let spec = format!("{name}@{version}");
    // Without `--registry` cargo would describe our own copy.
    let Err(mut stderr) = cargo.run(&["info", &spec, "--registry", "crates-io"], false)? else {
        return Ok(State::Published);
    };
    if stderr.contains(&format!("could not find `{spec}`")) {
        // `cargo info` does not see yanked versions. The resolver does, and names them.
        let folder = tempfile::tempdir()?;
        let manifest = write_dependent(folder.path(), name, version)?;
        let Err(answer) = cargo.run(&["generate-lockfile", "--manifest-path", &manifest], false)?
        else {
            return Ok(State::Published);
        };
        if answer.contains(&format!("version {version} is yanked")) {
            return Ok(State::Yanked);
        }
        let unknown_crate = format!("no matching package named `{name}`");
        let unknown_version = format!("for the requirement `{name} = \"={version}\"`");
        if answer.contains(&unknown_crate) || answer.contains(&unknown_version) {
            return Ok(State::New);
        }
        stderr = answer;
    }
    bail!("could not ask the registry about {spec}:\n{stderr}")
}

/// Makes a package that needs exactly this version, and gives the path of its manifest.
fn write_dependent(folder: &Path, name: &str, version: &str) -> Result<String> {
    let manifest = folder.join("Cargo.toml");
    let package = "[package]\nname = \"dependent\"\n[lib]\npath = \"lib.rs\"\n[workspace]";
    fs::write(&manifest, format!("{package}\n[dependencies]\n{name} = \"={version}\"\n"))?;
    Ok(manifest.display().to_string())
}

#[derive(PartialEq)]
pub enum Upload {
    Finished,
    /// The registry refused a crate for coming too soon after the others.
    RateLimited,
}

/// In one call, cargo verifies each crate against the others before it uploads any. Separate dry
/// runs would fail on dependencies that are not in the registry yet.
pub fn publish(cargo: &mut impl Cargo, names: &[&str], is_dry_run: bool) -> Result<Upload> {
    let mut args = vec!["publish", "--locked", "--registry", "crates-io"];
    args.extend(is_dry_run.then_some("--dry-run"));
    args.extend(select(names.iter().copied()));
    let Err(stderr) = cargo.run(&args, true)? else { return Ok(Upload::Finished) };
    ensure!(stderr.contains("status 429"), "`cargo publish` failed; its reason is above");
    Ok(Upload::RateLimited)
}
