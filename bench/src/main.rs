//! Measures our crates against their peers, and prints a Markdown table. See `README.md`.

mod measure;
mod row;
mod rows;
mod table;

use std::env;

use anyhow::{Context, Result, bail, ensure};

use crate::row::{Probe, Row};

const USAGE: &str = "usage: cargo xtask bench [FILTER]... | --list | --case ROW CASE [STEPS]";

fn main() -> Result<()> {
    let args: Vec<_> = env::args().skip(1).collect();
    let args: Vec<_> = args.iter().map(String::as_str).collect();
    let rows = rows::all();
    match args[..] {
        ["--list"] => rows.iter().for_each(|row| println!("{}: {}", row.name, case_names(row))),
        ["--case", row, case] => println!("{}", measure::median_nanos(set_up(&rows, row, case)?)),
        ["--case", row, case, steps] => set_up(&rows, row, case)?.warmed(steps.parse()?).check(),
        _ if args.iter().any(|arg| arg.starts_with('-')) => bail!(USAGE),
        _ => print_table(&select(&rows, &args)?)?,
    }
    Ok(())
}

fn case_names(row: &Row) -> String {
    row.entrants.iter().map(|entrant| entrant.name).collect::<Vec<_>>().join("; ")
}

fn set_up(rows: &[Row], row: &str, case: &str) -> Result<peers::Case> {
    let row = rows.iter().find(|it| it.name == row).context("no such row; see --list")?;
    match row.entrants.iter().find(|it| it.name == case).map(|it| &it.probe) {
        Some(Probe::Timed(set_up)) => Ok(set_up()),
        _ => bail!("no timed case `{case}` among: {}", case_names(row)),
    }
}

/// The rows whose names contain one of `filters`. With none, all but the slow build rows.
fn select<'a>(rows: &'a [Row], filters: &[&str]) -> Result<Vec<&'a Row>> {
    for filter in filters {
        let is_known = rows.iter().any(|row| row.name.contains(filter));
        ensure!(is_known, "no row's name contains `{filter}`; see --list");
    }
    let is_wanted = |row: &&Row| match filters {
        [] => !row.name.starts_with("build"),
        _ => filters.iter().any(|filter| row.name.contains(filter)),
    };
    Ok(rows.iter().filter(is_wanted).collect())
}

fn print_table(rows: &[&Row]) -> Result<()> {
    println!("{}", table::HEADER);
    let mut results = Vec::new();
    for row in rows {
        for line in table::lines(row, &measure::figures(row)?) {
            println!("{}", line.text);
            results.extend(line.is_met);
        }
    }
    let met = results.iter().filter(|&&is_met| is_met).count();
    println!("\nTargets: {met} met, {} missed.", results.len() - met);
    Ok(())
}
