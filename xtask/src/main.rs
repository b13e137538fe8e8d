//! The workspace's checks and chores. See `docs/contributing.md`.

mod architecture;
mod bevy;
mod browser;
mod ci;
mod consumers;
mod engines;
mod metadata;
mod release;
mod rustdoc;
mod targets;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser};
use xshell::cmd;

use crate::workspace::Workspace;

/// The workspace's checks and chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every check that a change must pass, or only the named ones
    Ci { steps: Vec<ci::Step> },
    /// Run the core crates and the assets library as wasm under Node, and an example in Chromium
    Wasm,
    /// Run the examples for other engines and attach to them, or only the named ones
    Engines { engines: Vec<engines::Engine> },
    /// Compare our speed and build cost with other libraries'; takes filters
    Bench(Forwarded),
    /// Run random operations across all modules against their models
    Soak(Forwarded),
    /// Publish the crates whose version is new; a dry run without --execute
    Release(release::Options),
}

#[derive(Args)]
#[command(disable_help_flag = true)]
struct Forwarded {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    args: Vec<String>,
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    let workspace = Workspace::load()?;
    let sh = &workspace.sh;
    let (command, Forwarded { args }) = match task {
        Task::Ci { steps } => return ci::run(&workspace, &steps),
        Task::Wasm => return targets::wasm(&workspace),
        Task::Engines { engines } => return engines::run(&workspace, &engines),
        Task::Release(options) => return release::run(&workspace, &options),
        Task::Bench(args) => {
            // The suite runs a second program, which `cargo run` would not build.
            let suite = ["--release", "--features=bevy", "--manifest-path=bench/Cargo.toml"];
            cmd!(sh, "cargo build {suite...}").run()?;
            (cmd!(sh, "cargo run --quiet {suite...}"), args)
        }
        Task::Soak(args) => (cmd!(sh, "cargo run --release -p soak"), args),
    };
    Ok(command.arg("--").args(args).run()?)
}
