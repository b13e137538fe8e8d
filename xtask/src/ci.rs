//! The checks that a change must pass.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use xshell::cmd;

use crate::architecture::{self, Layer, layer};
use crate::workspace::{Workspace, select};
use crate::{bevy, consumers, metadata, rustdoc, targets};

/// In the order that they run, quickest to fail first.
#[derive(Clone, Copy, ValueEnum)]
pub enum Step {
    /// rustfmt, on the crates outside the workspace too
    Fmt,
    /// The dependency table, forbid(unsafe_code), no unasked tracing
    Architecture,
    /// Each published crate's manifest, licence, README and changelog
    Metadata,
    /// clippy on all targets, with default features and with all
    Clippy,
    /// clippy on the crates outside the workspace
    ClippyOutside,
    /// Each library with no features, and with each feature alone
    Features,
    /// rustdoc, and no link from a library's front page to a file
    Doc,
    /// The README's test command, which builds no native window
    Test,
    /// The tests of the command with its window
    TestWindow,
    /// The core crates' tests with default features, then with call-sites and tracing
    TestFeatures,
    /// The tests and rustdoc of corekit-bevy and its example
    Bevy,
    /// A short seeded soak
    Soak,
    /// The headless demo game, twice with one seed
    Arena,
    /// Link and run the core crates in a no_std program
    NoStd,
    /// Run the libraries with panic = "abort"
    PanicAbort,
    /// Package every crate, use each from a new project, install the command
    Packages,
    /// The same from a git URL
    Git,
}

pub fn run(workspace: &Workspace, named: &[Step]) -> Result<()> {
    let steps = if named.is_empty() { Step::value_variants() } else { named };
    cmd!(workspace.sh, "rustc --version").quiet().run()?;
    let (start, mut summary, mut failed) = (Instant::now(), String::new(), Vec::new());
    for step in steps {
        let name = step.to_possible_value().context("a step without a name")?.get_name().to_owned();
        println!("\n== {name}");
        let step_start = Instant::now();
        let outcome = step.run(workspace);
        let seconds = step_start.elapsed().as_secs_f32();
        let verdict = if outcome.is_ok() { "ok" } else { "FAILED" };
        summary += &format!("{name:<18}{seconds:>7.1} s  {verdict}\n");
        if let Err(error) = outcome {
            eprintln!("error: {error:#}");
            failed.push(name);
        }
    }
    println!("\n{summary}{:<18}{:>7.1} s", "total", start.elapsed().as_secs_f32());
    ensure!(failed.is_empty(), "run the failed steps with `cargo xtask ci {}`", failed.join(" "));
    Ok(())
}

impl Step {
    fn run(self, workspace: &Workspace) -> Result<()> {
        let sh = &workspace.sh;
        match self {
            Self::Fmt => fmt(workspace)?,
            Self::Architecture => architecture::check(workspace)?,
            Self::Metadata => metadata::check(workspace)?,
            Self::Clippy => {
                clippy(workspace, &["--workspace", "--all-targets"])?;
                clippy(workspace, &["--workspace", "--all-targets", "--all-features"])?;
            }
            Self::ClippyOutside => clippy_outside(workspace)?,
            Self::Features => each_feature_alone(workspace)?,
            Self::Doc => rustdoc::check(workspace)?,
            Self::Test => {
                cmd!(sh, "cargo test --workspace --no-default-features --locked --no-fail-fast")
                    .run()?
            }
            Self::TestWindow => cmd!(sh, "cargo test --locked -p carrot-signals-cli").run()?,
            Self::TestFeatures => {
                let core = workspace.published().filter(|p| layer(p) == Some(Layer::Core));
                let packages = select(core.map(|it| it.name.as_str()).chain(["corekit-game"]));
                // Across the workspace, the inspector switches `call-sites` on for everyone.
                for features in ["--features=", "--features=call-sites,tracing"] {
                    let packages = &packages;
                    cmd!(sh, "cargo test --locked --all-targets {packages...} {features}").run()?;
                }
            }
            Self::Bevy => bevy::check(workspace)?,
            Self::Soak => {
                let soak = build_like_tests(workspace, "soak")?;
                cmd!(sh, "{soak} --seed 2 --operations 400000").run()?;
            }
            Self::Arena => arena_repeats(workspace)?,
            Self::NoStd => targets::no_std(workspace)?,
            Self::PanicAbort => targets::panic_abort(workspace)?,
            Self::Packages => consumers::from_packages(workspace)?,
            Self::Git => consumers::from_git(workspace)?,
        }
        Ok(())
    }
}

fn fmt(workspace: &Workspace) -> Result<()> {
    cmd!(workspace.sh, "cargo fmt --all --check").run()?;
    for manifest in workspace.outside_manifests()? {
        // Not `--all`, which would follow path dependencies back into the workspace.
        cmd!(workspace.sh, "cargo fmt --check --manifest-path {manifest}").run()?;
    }
    Ok(())
}

fn clippy(workspace: &Workspace, options: &[&str]) -> Result<()> {
    Ok(cmd!(workspace.sh, "cargo clippy --locked --quiet {options...} -- -D warnings").run()?)
}

/// Without `--locked`, so that a new dependency in a library need not touch every lock file.
fn clippy_outside(workspace: &Workspace) -> Result<()> {
    let (sh, _shared) = (&workspace.sh, workspace.share_builds());
    targets::lock_smoke(workspace)?;
    for manifest in workspace.outside_manifests()? {
        let is_root = sh.read_file(&manifest)?.lines().any(|line| line == "[workspace]");
        let passes: &[&str] = match manifest.as_str() {
            // Its programs with and without `std` exclude each other.
            targets::SMOKE => &["--features inspector", "--features bare --profile abort"],
            bevy::MANIFEST => &[
                "--workspace --all-targets --no-default-features",
                "--workspace --all-targets --all-features",
            ],
            // Its one feature would check Bevy again, for the sake of one short file.
            "bench/Cargo.toml" => &["--workspace --all-targets"],
            _ if is_root => &["--workspace --all-targets --all-features"],
            _ => &[],
        };
        for options in passes.iter().map(|pass| pass.split(' ')) {
            cmd!(sh, "cargo clippy --quiet --manifest-path {manifest} {options...} -- -D warnings")
                .run()?;
        }
    }
    Ok(())
}

/// One crate a call, since cargo merges the features of all the crates that it is given.
fn each_feature_alone(workspace: &Workspace) -> Result<()> {
    for package in workspace.published() {
        let features = package.features.keys().map(String::as_str);
        // The default is linted with the workspace, and for the command would check its window twice.
        let is_default =
            |feature: &str| package.features.get("default").is_some_and(|it| it == &[feature]);
        let is_linted = |feature: &str| {
            feature == "default" || layer(package) == Some(Layer::Gui) && is_default(feature)
        };
        for feature in [""].into_iter().chain(features.filter(|feature| !is_linted(feature))) {
            let feature = format!("--features={feature}");
            clippy(workspace, &["-p", &package.name, "--no-default-features", &feature])?;
        }
    }
    Ok(())
}

/// `cargo run -p` would resolve other features than the tests did, and build the GUI stack again.
fn build_like_tests(workspace: &Workspace, program: &str) -> Result<PathBuf> {
    cmd!(
        workspace.sh,
        "cargo build --locked --quiet --workspace --no-default-features --tests --bin {program}"
    )
    .run()?;
    Ok(workspace.target_dir.join(format!("debug/{program}{EXE_SUFFIX}")))
}

fn arena_repeats(workspace: &Workspace) -> Result<()> {
    let arena = build_like_tests(workspace, "arena")?;
    let play = |seed| cmd!(workspace.sh, "{arena} --headless --frames 600 --seed {seed}").read();
    let (first, second) = (play("7")?, play("7")?);
    println!("{first}");
    ensure!(first == second, "the same seed gave another game:\n{second}");
    ensure!(first != play("8")?, "another seed gave the same output, so this check shows nothing");
    Ok(())
}
