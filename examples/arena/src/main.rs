//! The command line: a window, or a scripted run without one.

#[cfg(feature = "window")]
mod window;

use std::{path::PathBuf, process::ExitCode};

use arena::{Arena, script};
use clap::Parser;
use corekit_game::assets::Catalogue;

/// A small top-down game in which every module does its job.
#[derive(Parser)]
struct Options {
    /// Play a scripted run with no display, and print its checksum
    #[arg(long)]
    headless: bool,
    /// How many frames the scripted run lasts, at 60 a second
    #[arg(long, value_name = "N", default_value_t = 3000, requires = "headless")]
    frames: u64,
    /// The same seed and the same input give the same game
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// The folder of *.signals.ron files that wire the HUD
    #[arg(long, value_name = "DIR", default_value = arena::SIGNALS_FOLDER, hide_default_value = true)]
    signals: PathBuf,
    /// Write the game's actions and payload types into that folder, for `carrot check`, and exit
    #[arg(long, conflicts_with = "headless")]
    export_catalogue: bool,
}

fn main() -> ExitCode {
    let Err(error) = run(Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("{}", error.to_string().trim_end());
    ExitCode::FAILURE
}

fn run(options: Options) -> anyhow::Result<()> {
    let mut arena = Arena::new(options.seed, &options.signals)?;
    if options.export_catalogue {
        arena.signals().catalogue().save(options.signals.join(Catalogue::FILE_NAME))?;
    } else if options.headless {
        script::play(&mut arena, options.frames);
        println!("{}", arena.summary());
    } else {
        arena.report_faults();
        #[cfg(feature = "window")]
        window::run(arena, &options.signals)?;
        anyhow::ensure!(cfg!(feature = "window"), "this build has no window; use --headless");
    }
    Ok(())
}
