//! The long soak, run by `cargo xtask soak`.

use clap::Parser;
use soak::{Report, Variety, soak};

/// Checks random operations on all modules against plain models
#[derive(Parser)]
struct Options {
    /// The same seed repeats the same run
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Under five million, lists stay short and simple, so that memory levels off in time
    #[arg(long, default_value_t = 10_000_000, value_parser = clap::value_parser!(u64).range(200_000..))]
    operations: u64,
}

fn main() {
    let Options { seed, operations } = Options::parse();
    println!("soaking with seed {seed}");
    let variety = if operations < 5_000_000 { Variety::Narrow } else { Variety::Wide };
    let Report { tally, bytes_held } = soak(seed, operations, variety);
    println!("the models agree on {tally:#?}");
    println!("bytes held after each tenth: {bytes_held:?}");
}
