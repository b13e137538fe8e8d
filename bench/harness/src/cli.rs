//! The command line.

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use regex::Regex;

use crate::{
    Row, measure,
    row::{Entrant, Probe},
    table::{self, Unit},
};

/// Compares our speed with other libraries', and prints a Markdown table.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Options {
    /// A row's whole name, or a regular expression for the rows to run
    filter: Option<String>,
    /// Name the rows and their cases
    #[arg(long)]
    list: bool,
    /// Only check the result of a few steps of each case
    #[arg(long)]
    check: bool,
    /// How many times to measure each case; its best round counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Count instructions with valgrind instead of timing
    #[arg(long)]
    instructions: bool,
    /// Run only this case of one row, in this process: `ours` or a peer's name
    #[arg(long)]
    case: Option<String>,
    /// Make exactly this many steps of the case, untimed, for a profiler
    #[arg(long, requires = "case")]
    steps: Option<u64>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

/// Does what the command line asks with `rows`.
pub fn main(rows: Vec<Row>) -> Result<()> {
    let options = Options::parse();
    let rows = select(rows, options.filter.as_deref().unwrap_or_default())?;
    if let Some(name) = &options.case {
        let [row] = &rows[..] else { bail!("--case needs one row, but {} match", rows.len()) };
        let entrant = row.entrants.iter().find(|entrant| entrant.name == name);
        let entrant = entrant.with_context(|| format!("no case `{name}` among {}", cases(row)))?;
        return run_here(entrant, options.steps);
    }
    if !options.list && !options.check {
        return print_table(&rows, &options);
    }
    for row in &rows {
        println!("{}: {}", row.name, cases(row));
        for entrant in row.entrants.iter().filter(|_| options.check) {
            run_here(entrant, Some(3)).context(entrant.name)?;
        }
    }
    Ok(())
}

fn select(mut rows: Vec<Row>, filter: &str) -> Result<Vec<Row>> {
    if let Some(exact) = rows.iter().position(|row| row.name == filter) {
        return Ok(vec![rows.swap_remove(exact)]);
    }
    let pattern = Regex::new(filter)?;
    rows.retain(|row| pattern.is_match(&row.name));
    ensure!(!rows.is_empty(), "no row matches `{filter}`; see --list");
    Ok(rows)
}

fn cases(row: &Row) -> String {
    row.entrants.iter().map(|entrant| entrant.name).collect::<Vec<_>>().join(", ")
}

fn run_here(entrant: &Entrant, steps: Option<u64>) -> Result<()> {
    let mut case = match &entrant.probe {
        Probe::Time(build) => build(),
        Probe::Count(unit, count) => {
            println!("{}", unit.show(count()));
            return Ok(());
        }
    };
    match steps {
        Some(steps) => case.run(steps),
        None => measure::sample(&mut case),
    }
    case.check()
}

fn print_table(rows: &[Row], options: &Options) -> Result<()> {
    let mut lines = Vec::new();
    for row in rows {
        let unit = match row.entrants[0].probe {
            Probe::Count(unit, _) => unit,
            Probe::Time(_) if options.instructions => Unit::Instructions,
            Probe::Time(_) => Unit::Nanos,
        };
        lines.extend(table::lines(row, unit, &measure::figures(row, unit, options.rounds)?));
    }
    println!("\n{}", table::HEADER);
    lines.iter().for_each(|line| println!("{}", line.text));
    let count = |is_met| lines.iter().filter(|line| line.is_met == Some(is_met)).count();
    println!("\nTargets: {} met, {} missed.", count(true), count(false));
    Ok(())
}
