//! Takes the figures. Each comes from a process of its own, so that the heap which one case leaves
//! behind cannot slow the next, and a filtered run agrees with a full one.

use std::{
    env,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use criterion::{Criterion, SamplingMode};
use xshell::{Cmd, Shell, cmd};

use crate::{
    Case, Row,
    row::{Entrant, Probe},
    table::Unit,
};

/// A case that has taken this long sits out the remaining rounds.
const CASE_BUDGET: Duration = Duration::from_secs(3);

/// Instructions are counted over about this many nanoseconds of steps.
const COUNTED_NANOS: f64 = 2e6;

/// Runs criterion on `case` in this process.
pub fn sample(case: &mut Case) {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .nresamples(1001)
        .warm_up_time(Duration::from_millis(15))
        .measurement_time(Duration::from_millis(50));
    criterion.benchmark_group("row").sampling_mode(SamplingMode::Flat).bench_function(
        "case",
        |bencher| {
            bencher.iter_custom(|steps| {
                let start = Instant::now();
                case.run(steps);
                start.elapsed()
            });
        },
    );
}

/// One figure for each entrant: its best round. They take turns, so that a busy spell on the
/// machine spoils a round and not an entrant.
pub fn figures(row: &Row, unit: Unit, rounds: u32) -> Result<Vec<f64>> {
    let sh = Shell::new()?;
    let mut results = vec![(Vec::new(), Duration::ZERO); row.entrants.len()];
    for _ in 0..if unit == Unit::Nanos { rounds } else { 1 } {
        for (entrant, (figures, spent)) in row.entrants.iter().zip(&mut results) {
            if *spent < CASE_BUDGET {
                let start = Instant::now();
                let figure = match &entrant.probe {
                    Probe::Count(_, count) => Ok(count()),
                    Probe::Time(_) if unit == Unit::Nanos => median_nanos(&sh, row, entrant),
                    Probe::Time(_) => instructions(&sh, row, entrant),
                };
                figures.push(figure.with_context(|| format!("{}: {}", row.name, entrant.name))?);
                *spent += start.elapsed();
            }
        }
    }
    eprintln!("{}", row.name);
    let best = row.entrants.iter().zip(results).map(|(entrant, (mut figures, _))| {
        figures.sort_by(f64::total_cmp);
        let (best, worst) = (figures[0], figures[figures.len() - 1]);
        eprintln!("    {:<24}{:>12}  to {}", entrant.name, unit.show(best), unit.show(worst));
        best
    });
    Ok(best.collect())
}

fn median_nanos(sh: &Shell, row: &Row, entrant: &Entrant) -> Result<f64> {
    let (suite, home) = (env::current_exe()?, sh.create_temp_dir()?);
    run_case(cmd!(sh, "{suite}").env("CRITERION_HOME", home.path()), row, entrant)?;
    let estimates = sh.read_file(home.path().join("row/case/new/estimates.json"))?;
    let estimates: serde_json::Value = serde_json::from_str(&estimates)?;
    estimates["median"]["point_estimate"].as_f64().context("criterion gave no median")
}

/// The difference between a run and one twice as long, which leaves out setup and first calls.
fn instructions(sh: &Shell, row: &Row, entrant: &Entrant) -> Result<f64> {
    let steps = (COUNTED_NANOS / median_nanos(sh, row, entrant)?).ceil();
    let (suite, folder) = (env::current_exe()?, sh.create_temp_dir()?);
    let file = folder.path().join("counts");
    let count = |steps: f64| -> Result<f64> {
        let steps = steps.to_string();
        let valgrind = cmd!(sh, "valgrind --tool=cachegrind --cache-sim=no")
            .arg(format!("--cachegrind-out-file={}", file.display()));
        run_case(valgrind.arg(&suite).args(["--steps", &steps]), row, entrant)?;
        let counts = sh.read_file(&file)?;
        let summary = counts.lines().find_map(|line| line.strip_prefix("summary: "));
        Ok(summary.context("cachegrind gave no summary")?.trim().parse()?)
    };
    Ok((count(2.0 * steps)? - count(steps)?) / steps)
}

fn run_case(suite: Cmd<'_>, row: &Row, entrant: &Entrant) -> Result<()> {
    let output = suite.args(["--case", entrant.name, &row.name]).ignore_status().output()?;
    anyhow::ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}
