//! What users pay besides run time in a release build. Each figure comes from a new project.

mod build_time;
mod code_size;
mod debug_frame;
mod project;

use anyhow::Result;
use clap::{Parser, ValueEnum};

/// Measures build time, code size and debug speed, and prints Markdown tables.
#[derive(Parser)]
#[command(bin_name = "cargo xtask costs")]
struct Options {
    /// What to measure; all three by default
    costs: Vec<Cost>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Cost {
    /// A clean build of each core crate, evenio and bevy_ecs
    Build,
    /// The machine code for 500 distinct closure types, and the time to build them
    Size,
    /// A frame of a debug build
    Debug,
}

fn main() -> Result<()> {
    let Options { costs } = Options::parse();
    for cost in if costs.is_empty() { Cost::value_variants() } else { &costs } {
        let table = match cost {
            Cost::Build => build_time::table()?,
            Cost::Size => code_size::table()?,
            Cost::Debug => debug_frame::table()?,
        };
        println!("{table}");
    }
    Ok(())
}
